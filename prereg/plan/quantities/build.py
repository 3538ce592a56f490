"""Builds quantities, and fixes where each one's standard error comes from."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations

from prereg.base.errors import listing, quoted
from prereg.formula.linear import Algebra, Form, constant, variable
from prereg.formula.parse import KEYWORDS, fill
from prereg.formula.sheet import Step
from prereg.formula.tree import Expr, number, total
from prereg.plan.model import Quantity, RawPlan
from prereg.plan.quantities import estimators, propagation
from prereg.plan.scope import Scope, Skip
from prereg.plan.units import same_unit
from prereg.source.node import Node

_COMMON = ("label", "unit")
# The key that marks a kind of quantity, the kind, and the other keys that it may have.
_KINDS = {
    "value": ("known", ("source", "se", "df", "measure")),
    "is": ("derived", ("independent", "pooled")),
    "combine": ("combined", ()),
    "model": ("measured", ("coefficient", "at")),
    "from": ("measured", ("mean", "between", "pooled", "correlation", "slope", "where")),
}


def _known(scope: Scope, quantity: Quantity, node: Node) -> Quantity:
    if not quantity.source:
        scope.problems.error(
            node.start,
            f"the known value {quoted(quantity.name)} needs a source.",
            'Say where it comes from, as in source: "Raz et al. (2002)".',
        )
    steps = [
        Step(quantity.name + suffix, number(field.value), field.place, quantity.source)
        for key, suffix in (("value", ""), ("se", ".se"), ("df", ".df"))
        if (field := node.fields.get(key))
    ]
    scope.forms[quantity.name] = constant(node.get("value"))
    return quantity._replace(steps=tuple(steps), precision="own" if "se" in node.fields else "none")


def _samples(scope: Scope, quantity: Quantity) -> set[tuple[str, Expr | None]]:
    """Whose data a quantity rests on: a summary's name, or a table and a selection from it."""
    roots = [scope.quantities[root] for root in quantity.roots] or [quantity]
    return {
        (q.estimator.table, q.estimator.where) if q.estimator else (f"={q.name}", None)
        for q in roots
    }


def _independent_parts(scope: Scope, node: Node, names: list[str]) -> list[Quantity]:
    parts = [scope.quantities[each] for each in names]
    samples = [_samples(scope, part) for part in parts]
    for (a, first), (b, second) in combinations(zip(names, samples, strict=True), 2):
        if first & second or any(
            (source, None) in other
            for one, other in ((first, second), (second, first))
            for source, _ in one
        ):
            raise scope.fail(
                node,
                f"{quoted(a)} and {quoted(b)} rest on the same data, so they aren't independent.",
                "Give the SE of the result in the observations, or measure it from the raw table.",
            )
    return parts


def _derived(scope: Scope, quantity: Quantity, node: Node, formula: Expr) -> Quantity:
    def term(key: str) -> Form:
        if "." in key:
            return named.atom(key)
        fixed = scope.quantities[key].precision == "none"
        return scope.forms[key] if fixed else variable(key)

    key, at = quantity.name, node.fields["is"]
    scope.forms[key] = scope.algebra.form(formula)
    named = Algebra(term)
    form = named.form(formula)
    if not abs(sum(form.terms.values()) + form.constant) < float("inf"):
        raise scope.fail(at, f"{quoted(at.text)} has no value.", "Look for a division by zero.")
    terms = dict(form.terms) if form.linear else {}
    steps = [Step(key, formula, at.place)]
    precision = "given" if form.terms else "none"
    if quantity.pooled and not node.get("independent"):
        raise scope.fail(node, '"pooled" is for independent groups.', "Add independent: true.")
    if len(terms) == 1:
        ((part, weight),) = terms.items()
        precision = "inherited"
        for field in ("se", "sd", "df", "n"):
            expr = propagation.scaled(weight if field in ("se", "sd") else 1, f"{part}.{field}")
            steps.append(Step(f"{key}.{field}", expr, at.place))
    elif node.get("independent"):
        if not terms:
            raise scope.fail(
                at,
                f"the SE of {quoted(key)} can't be derived, as it isn't a weighted sum "
                f"of estimates.",
                'Remove "independent", and give its SE in the observations.',
            )
        precision = "propagated"
        parts = _independent_parts(scope, at, list(terms))
        if quantity.pooled:
            cells = [x for x in formula.names() if term(x).terms and "." not in x]
            steps += propagation.pooled(key, {x: terms.get(x, 0.0) for x in cells}, at.place)
        else:
            steps += propagation.welch(key, terms, at.place, [x.name for x in parts if x.exact])
    exact = precision in ("inherited", "propagated") and all(
        scope.quantities[part].exact for part in terms
    )
    return quantity._replace(
        formula=formula, precision=precision, terms=terms, exact=exact, steps=tuple(steps)
    )


def _combined(scope: Scope, quantity: Quantity, node: Node, names: list[str]) -> Quantity:
    key, at = quantity.name, node.fields["combine"]
    parts = _independent_parts(scope, at, names)
    if bare := [part.name for part in parts if part.precision == "none"]:
        raise scope.fail(at, f"{listing(map(quoted, bare))} has no SE to weigh by.", "Give one.")
    units = [part.unit for part in parts if part.unit]
    measures = {part.measure for part in parts} - {""}
    if len(measures) > 1 or not all(same_unit(units[0], unit) for unit in units):
        raise scope.fail(at, "these estimates are on different scales.", "Convert them first.")
    basis = "precision-weighted mean of independent estimates (fixed effect)"
    precision = total([fill("1 / se^2", se=f"{x}.se") for x in names])
    shares = {x: fill("w", w=f"{key}.weights.{x}") for x in names}
    steps = [Step(f"{key}.se", fill("1 / sqrt(x)", x=precision), at.place, basis)]
    steps += [
        Step(share.value, fill("(whole / se)^2", whole=f"{key}.se", se=f"{x}.se"), at.place, basis)
        for x, share in shares.items()
    ]
    mean = total([fill("w * x", w=share, x=x) for x, share in shares.items()])
    exact = [part.name for part in parts if part.exact]
    steps += [
        Step(key, mean, at.place, basis),
        *propagation.satterthwaite(key, shares, exact, at.place),
        *propagation.cochran(key, names, at.place),
    ]
    scope.forms[key] = scope.algebra.atom("combine", [scope.forms[x] for x in sorted(names)])
    return quantity._replace(
        precision="propagated",
        terms=dict.fromkeys(names, 1.0),
        exact=len(exact) == len(parts),
        steps=tuple(steps),
    )


def _marker(scope: Scope, key: str, node: Node) -> str:
    if key.lower() in KEYWORDS:
        raise scope.fail(node, f"{quoted(key)} has a meaning in formulas.", "Choose another name.")
    marker = next((each for each in _KINDS if each in node.fields), "")
    if marker:
        kind, keys = _KINDS[marker]
        scope.only(node, (*_COMMON, marker, *keys), f'a {kind} quantity (one with "{marker}")')
    else:
        scope.only(
            node,
            (*_COMMON, "measure"),
            "an observed quantity, whose figures go in the observations file",
        )
    return marker


def build_quantities(scope: Scope, nodes: Mapping[str, Node], raw: RawPlan) -> None:
    markers: dict[str, str] = {}
    formulas: dict[str, Expr] = {}
    uses: dict[str, list[str]] = {}
    for key, node in nodes.items():
        with suppress(Skip):
            markers[key] = _marker(scope, key, node)
            if "is" in node.fields:
                formulas[key] = scope.formula(node.fields["is"], tests=False)
                uses[key] = [each.partition(".")[0] for each in formulas[key].names()]
            else:
                uses[key] = [scope.known(part, "quantities") for part in node.each("combine")]
    for key in scope.ordered(uses, nodes):
        if any(used not in scope.quantities for used in uses[key]):
            continue
        node, kind = nodes[key], _KINDS[markers[key]][0] if markers[key] else "observed"
        below = frozenset().union(*(scope.quantities[used].roots for used in uses[key]))
        combines = frozenset([key] if kind == "combined" else []).union(
            *(scope.quantities[used].combines for used in uses[key])
        )
        quantity = Quantity(
            key,
            kind,
            node.start,
            node.get("label", key),
            node.get("unit", ""),
            node.get("source", ""),
            node.get("measure", ""),
            exact="measure" in node.fields,
            pooled=node.get("pooled", False),
            roots=frozenset([key]) if kind in ("observed", "measured") else below,
            combines=combines,
        )
        with suppress(Skip):
            if kind == "known":
                quantity = _known(scope, quantity, node)
            elif kind == "derived":
                quantity = _derived(scope, quantity, node, formulas[key])
            elif kind == "combined":
                quantity = _combined(scope, quantity, node, uses[key])
            elif kind == "measured":
                quantity = estimators.measured(scope, quantity, node, raw)
            else:
                scope.forms[key] = variable(key)
            scope.quantities[key] = quantity
