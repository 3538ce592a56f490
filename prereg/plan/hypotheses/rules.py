"""Builds one model of H1 or H0 from its rule, and holds it to the rules about signs."""

import math

from prereg.base import limits
from prereg.base.errors import Place, listing, quoted
from prereg.evidence.jzs import DEFAULT_SCALE
from prereg.evidence.models import PARAMETERS
from prereg.formula.linear import Algebra, Form, variable
from prereg.formula.parse import fill
from prereg.formula.sheet import Step
from prereg.formula.show import numeral, show
from prereg.formula.tree import Expr, name, number
from prereg.plan.hypotheses.heuristics import HEURISTICS, SIZINGS, citation
from prereg.plan.model import Rule
from prereg.plan.scope import Scope
from prereg.source.node import Node

_ALL_PARAMETERS = dict.fromkeys(key for keys in PARAMETERS.values() for key in keys)
_SIZES = ("expected", "maximum", *HEURISTICS)
_MIRRORED = (
    'Sizes are measured in the predicted direction, and "predict: negative" mirrors H1 for you. '
    "Write the size as a positive number."
)


def conditions(rule: Rule, directional: bool) -> list[tuple[str, str]]:
    """What a usable rule satisfies: formulas of its parameters, each with the one that it tests."""
    names = PARAMETERS.get(rule.distribution, ("scale",))
    if rule.distribution == "uniform":
        return [("lower", "lower >= 0")] * directional + [("upper", "upper > lower")]
    found = [(key, f"{key} > 0") for key in names if key in ("sd", "scale")]
    if "df" in names:
        found.append(("df", f"df >= {limits.SMALLEST_DF}"))
    if directional and len(names) > 1:
        found.append((names[0], f"{names[0]} {'>=' if rule.truncate else '>'} 0"))
    return found


def _need(scope: Scope, expr: Expr, strict: bool) -> str:
    """In words, what makes a formula positive."""
    form = Algebra(lambda key: _named(scope, key)).form(expr)
    if len(form.terms) != 1 or not form.linear:
        return f"{show(expr)} is {'positive' if strict else 'not negative'}"
    ((key, weight),) = form.terms.items()
    edge = -form.constant / weight
    if edge == 0 and strict:
        return f"{key} is {'positive' if weight > 0 else 'negative'}"
    words = ("above", "below") if strict else ("at least", "at most")
    return f"{key} is {words[weight < 0]} {numeral(edge)}"


def _named(scope: Scope, key: str) -> Form:
    form = scope.algebra.leaf(key)
    return variable(key) if form.terms else form


def _signs(scope: Scope, rule: Rule, node: Node, directional: bool) -> Rule:
    """Refuses a constant of the wrong sign, and words what is needed of the data."""
    needs = []
    for key, condition in conditions(rule, directional):
        test = fill(condition, **rule.parameters)
        left, right = test.args
        margin = left if right[:3] == number(0)[:3] else fill("a - b", a=left, b=right)
        fixed = scope.fixed_value(margin)
        if fixed is None:
            sized = margin if rule.size is None else rule.size
            needs.append(_need(scope, sized, test.value == (">",)))
            continue
        if fixed > 0 or (fixed == 0 and test.value == (">=",)):
            continue
        at = node.fields.get(rule.heuristic or rule.sized_by or key, node)
        value = scope.fixed_value(left if rule.size is None else rule.size)
        what = f"the {rule.sized_by} effect" if rule.size is not None else quoted(key)
        if math.isnan(fixed):
            raise scope.fail(at, f"{what} has no value.", "Look for a division by zero.")
        if rule.heuristic and HEURISTICS[rule.heuristic].signed:
            remedy = 'This heuristic keeps its sign, which must agree with "predict".'
        elif key in ("mean", "location") and value == 0:
            remedy = 'A model centred on zero has no direction. Use a half model, or "either".'
        elif key == "lower":
            remedy = f'{_MIRRORED} For limits on both sides of zero, use "predict: either".'
        else:
            negative = value is not None and value < 0 and key != "df"
            remedy = _MIRRORED if negative else f"It must satisfy {condition}."
        shown = "out of order" if value is None else numeral(value)
        raise scope.fail(at, f"{what} can't be {shown} here.", remedy)
    return rule._replace(needs=tuple(dict.fromkeys(needs)))


def _own(scope: Scope, rule: Rule, node: Node, directional: bool) -> Rule:
    names = PARAMETERS[rule.distribution]
    scope.only(
        node,
        ("distribution", "because", "when", "truncate", *names),
        f"a {rule.distribution} model",
    )
    optional = {"lower"} if directional else {"mean", "location"}
    optional |= {"mean", "location"} if rule.truncate else set()
    if missing := [key for key in names if key not in node.fields and key not in optional]:
        raise scope.fail(
            node,
            f"this {rule.distribution} model needs {listing(map(quoted, missing))}.",
            f"Give {listing(names)}. Or size it with one of {listing(_SIZES, 'or')}.",
        )
    given = {key: node.fields.get(key, Node(0, node.place)) for key in names}
    parameters = {key: scope.formula(field) for key, field in given.items()}
    steps = [Step(f"{rule.key}.{k}", expr, given[k].place) for k, expr in parameters.items()]
    return rule._replace(parameters=parameters, steps=tuple(steps))


def _sized(scope: Scope, rule: Rule, node: Node, predict: str) -> Rule:
    way = scope.one_of(node, (*_SIZES, *_ALL_PARAMETERS), "a model sized this way")
    at, heuristic = node.fields[way], HEURISTICS.get(way)
    sizing = SIZINGS.get((rule.distribution, predict != "either"))
    if sizing is None:
        other = "half-cauchy, or " if rule.distribution == "cauchy" else ""
        raise scope.fail(
            at,
            f"this {rule.distribution} model can't be sized by {quoted(way)}.",
            f"Use {other}its own parameters: {listing(PARAMETERS[rule.distribution])}.",
        )
    if way == "total_effect" and "distribution" not in node.fields:
        raise scope.fail(
            at, '"total_effect" needs a distribution.', "Dienes (2019) uses distribution: uniform."
        )
    size = heuristic.formula(scope, at) if heuristic else scope.formula(at)
    if heuristic and heuristic.signed and predict == "negative":
        size = fill("-x", x=size)
    sized_by = heuristic.gives if heuristic else way
    templates, source = sizing[sized_by]
    local = name(f"{rule.key}.{sized_by}", sized_by)
    steps = [Step(local.value, size, at.start, citation(way) if heuristic else "")]
    steps += [
        Step(f"{rule.key}.{key}", fill(template, x=local), at.start, source)
        for key, template in templates.items()
    ]
    return rule._replace(
        parameters={key: fill(template, x=size) for key, template in templates.items()},
        steps=tuple(steps),
        sized_by=sized_by,
        size=size,
        heuristic=way if heuristic else "",
    )


def jzs_rule(scope: Scope, key: str, node: Node) -> Rule:
    scope.only(node, ("distribution", "scale", "because"), "the JZS Bayes factor")
    at = node.fields.get("scale", Node(DEFAULT_SCALE, node.place))
    scale = scope.constant(at)
    if not 1e-6 <= scale <= 1e6:
        raise scope.fail(at, "the JZS scale must be positive.", "Use a Cohen's d, such as 0.707.")
    step = Step(f"{key}.scale", number(scale), at.place, "Rouder et al. (2009)")
    because = node.get("because", "")
    return Rule(key, node.start, "jzs", {"scale": number(scale)}, (step,), because=because)


def h1_rule(scope: Scope, key: str, node: Node, predict: str) -> Rule:
    directional = predict != "either"
    distribution = node.get("distribution", "half-normal" if directional else "normal")
    at = node.fields.get("distribution", node)
    if distribution == "jzs":
        raise scope.fail(at, "the JZS default can't be the registered H1.", "Write also: [jzs].")
    truncate, half = node.get("truncate", False), distribution.startswith("half")
    if (half or truncate) and not directional:
        raise scope.fail(
            at,
            f'a {"half" if half else "truncated"} model has a direction, but "predict" '
            f'is "either".',
            "Use a whole normal or cauchy, or predict a direction.",
        )
    if truncate and (half or distribution == "uniform"):
        raise scope.fail(at, f"a {distribution} model can't be truncated.", 'Remove "truncate".')
    rule = Rule(key, node.start, distribution, {}, (), truncate, because=node.get("because", ""))
    if any(way in node.fields for way in _SIZES):
        rule = _sized(scope, rule, node, predict)
    else:
        rule = _own(scope, rule, node, directional)
    if when := node.fields.get("when"):
        condition = scope.formula(when)
        step = Step(f"{key}.when", condition, when.place)
        rule = rule._replace(when=condition, steps=(step, *rule.steps))
    return _signs(scope, rule, node, directional)


def span(scope: Scope, node: Node, around_zero: bool) -> list[tuple[Expr, Place]]:
    """Two limits, the lower first."""
    low, high = map(scope.formula, node.value)
    least, most = scope.fixed_value(low), scope.fixed_value(high)
    if least is not None and most is not None and not least < most:
        raise scope.fail(node, "these limits aren't in order.", "Put the lower one first.")
    if around_zero and not (least or 0) <= 0 <= (most or 0):
        raise scope.fail(
            node,
            "these limits leave out zero.",
            "Subtract the null value from the effect, as in is: accuracy - 50.",
        )
    return [(low, node.place), (high, node.place)]


def h0_rule(scope: Scope, key: str, node: Node) -> Rule:
    if scope.one_of(node, ("interval", "sd"), '"h0"') == "sd":
        rule = _own(scope, Rule(key, node.start, "normal", {}, ()), node, False)
        return _signs(scope, rule, node, False)
    (low, place), (high, _) = span(scope, node.fields["interval"], around_zero=True)
    steps = Step(f"{key}.lower", low, place), Step(f"{key}.upper", high, place)
    return Rule(key, node.start, "uniform", {"lower": low, "upper": high}, steps)
