"""Builds the tests, and what relates them: requirements, mediations and untested differences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from prereg.base.errors import Place, quoted
from prereg.formula.sheet import Step
from prereg.formula.tree import Expr, number
from prereg.plan.hypotheses import rules
from prereg.plan.hypotheses.double_counting import without_double_counting
from prereg.plan.model import Mediation, Rule, Test
from prereg.plan.scope import Scope, Skip
from prereg.source.node import Node


def _extras(scope: Scope, key: str, node: Node) -> dict[str, Step]:
    found: dict[str, tuple[Expr, Place]] = {}
    for field, ends in (("null_region", ("lower", "upper")), ("plausible", ("low", "high"))):
        with suppress(Skip):
            if field in node.fields:
                limits = rules.span(scope, node.fields[field], field == "null_region")
                found |= {f"{field}.{end}": x for end, x in zip(ends, limits, strict=True)}
    with suppress(Skip):
        if at := node.fields.get("largest"):
            found["largest"] = scope.formula(at), at.place
    for field, (expr, place) in found.items():
        if not field.startswith("null") and not (scope.fixed_value(expr) or 0) >= 0:
            message = f"{quoted(field.partition('.')[0])} can't be negative."
            scope.problems.error(place, message, "It is a size, in the predicted direction.")
    return {field: Step(f"{key}.{field}", *entry) for field, entry in found.items()}


def _models(scope: Scope, key: str, node: Node) -> tuple[list[Rule], list[Rule]]:
    entries, predict = node.each("h1"), node.get("predict")
    registered, also = [], []
    for index, entry in enumerate(entries):
        if "because" not in entry.fields:
            scope.problems.warn(
                entry.start,
                f"H1 for {quoted(key)} has no reason.",
                'Reviewers will ask why the theory predicts this size: add "because".',
            )
        with suppress(Skip):
            prefix = f"{key}.h1" if len(entries) == 1 else f"{key}.rule{index + 1}"
            registered.append(rules.h1_rule(scope, prefix, entry, predict))
    for index, entry in enumerate(node.each("also")):
        prefix = f"{key}.also.{index}.h1"
        with suppress(Skip):
            if entry.get("distribution", entry.value) == "jzs":
                also.append(rules.jzs_rule(scope, prefix, entry))
            else:
                also.append(rules.h1_rule(scope, prefix, entry, predict))
    return registered, also


def _test(scope: Scope, key: str, node: Node, root: Node) -> Test:
    registered, also = _models(scope, key, node)
    requires, h0 = {}, None
    for other, verdicts in node.under("requires").items():
        with suppress(Skip):
            wanted = node.fields["requires"].each(scope.known(verdicts, "tests", other))
            requires[other] = tuple(each.value for each in wanted)
    with suppress(Skip):
        if "h0" in node.fields:
            h0 = rules.h0_rule(scope, f"{key}.h0", node.fields["h0"])
    extras = _extras(scope, key, node)
    stated = node.fields.get("threshold") or root.fields.get("threshold") or Node(3, node.place)
    threshold = scope.threshold(stated)
    for side, value in threshold._asdict().items():
        extras[f"threshold.{side}"] = Step(f"{key}.threshold.{side}", number(value), stated.place)
    effect = scope.quantities.get(scope.known(node.fields["effect"], "quantities"))
    if effect is None:
        raise Skip
    if effect.precision == "none":
        raise scope.fail(
            node.fields["effect"],
            f"{quoted(effect.name)} is fixed by the plan, so there is nothing to test.",
            "Test an observed or derived quantity.",
        )
    for setting in ("passes_if", "covers") if node.get("role") != "check" else ():
        if setting in node.fields:
            scope.fail(node.fields[setting], f'"{setting}" is for checks.', "Add role: check.")
    test = Test(
        name=key,
        place=node.start,
        role=node.get("role", "crucial"),
        hypothesis=node.get("hypothesis"),
        effect=effect.name,
        predict=node.get("predict"),
        likelihood=node.get("likelihood") or root.get("likelihood"),
        threshold=threshold,
        rules=tuple(registered),
        also=tuple(also),
        h0=h0,
        extras=extras,
        requires=requires,
        passes_if=node.get("passes_if", "h1"),
        question=node.get("question", ""),
        interpretation=node.get("interpretation", {}),
        theory_at_risk=node.get("theory_at_risk", ""),
        covers=tuple(scope.known(each, "tests") for each in node.each("covers")),
    )
    return without_double_counting(scope, test)


def tests_used(test: Test) -> list[str]:
    keys = [key.rpartition(".") for step in test.steps for key in step.inputs()]
    return [*test.requires, *(other for other, _, field in keys if field in ("bf", "verdict"))]


def build_tests(scope: Scope, root: Node) -> tuple[dict[str, Test], list[str]]:
    """The tests, and an order in which to run them."""
    nodes = root.under("tests")
    scope.effects = {key: node.get("effect") for key, node in nodes.items()}
    tests = {}
    for key, node in nodes.items():
        with suppress(Skip):
            tests[key] = _test(scope, key, node, root)
    sequence = scope.ordered({key: tests_used(test) for key, test in tests.items()}, nodes)
    for key, test in tests.items():
        if test.role == "check" and "covers" not in nodes[key].fields:
            others = [other for other, each in tests.items() if each.role != "check"]
            tests[key] = test._replace(covers=tuple(others))
    return tests, sequence


def run_on_failure(tests: Mapping[str, Test], check: str, verdict: str) -> set[str]:
    """Return the tests that the plan runs just because a check gave this verdict."""
    found = {key for key, test in tests.items() if verdict in test.requires.get(check, ())}
    while later := {key for key, x in tests.items() if x.requires.keys() & found} - found:
        found |= later
    return found


def build_mediations(scope: Scope, nodes: Mapping[str, Node]) -> dict[str, Mediation]:
    found = {}
    for key, node in nodes.items():
        with suppress(Skip):
            roles = [role for role in ("first", "second", "direct") if role in node.fields]
            paths: dict[str, str] = {
                role: scope.known(node.fields[role], "tests") for role in roles
            }
            if len(set(paths.values())) < len(paths):
                raise scope.fail(node, "two paths name one test.", "Give each path its own.")
            found[key] = Mediation(node.start, paths)
    return found


def untested_differences(scope: Scope, tests: Mapping[str, Test]) -> Iterator[tuple[str, str, str]]:
    by_effect = defaultdict(list)
    for test in tests.values():
        by_effect[test.effect].append(test.name)
    tested = {scope.forms[effect].direction for effect in by_effect}
    for key, quantity in scope.quantities.items():
        difference = len(quantity.terms) == 2 and sum(quantity.terms.values()) == 0
        if difference and scope.forms[key].direction not in tested:
            first, second = quantity.terms
            yield from ((key, a, b) for a in by_effect[first] for b in by_effect[second])
