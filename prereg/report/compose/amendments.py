"""How the tests of an amended plan differ from those that were frozen."""

import math
from typing import NamedTuple

from prereg.base.errors import Place
from prereg.evidence.verdicts import Verdict
from prereg.plan.hypotheses.test import Test
from prereg.plan.plan import Plan
from prereg.report.blocks import Column, Field, Row, Table, row_of
from prereg.report.compose import findings, rules
from prereg.report.compose.context import Context
from prereg.report.compose.names import Names
from prereg.report.compose.pointers import Pointer
from prereg.report.inline import Own, Text, bold, capitalised, code, joined, say
from prereg.results.analysis import Analysis
from prereg.results.stages import Results


def _substance(test: Test, other_plan: Plan) -> object:
    """Return all that a test says, but for its place and the tests that the other plan lacks."""
    models = [(x.distribution, x.parameters, x.truncate, x.when, x.because) for x in test.all_rules]
    extras = {key: step.formula for key, step in test.extras.items()}
    covers = tuple(key for key in test.covers if key in other_plan.tests)
    rest = test._replace(place=Place(""), rules=(), also=(), h0=None, extras={}, covers=covers)
    return rest, models, extras


def frozen_test(context: Context[Results], key: str) -> Test | None:
    """Return a test as it was frozen, if it has been amended or an amendment has changed its B."""
    frozen, registered = context.report.frozen, context.results.registered
    if frozen is None or registered is None or key not in frozen.tests:
        return None
    plan = context.plan
    then, now = registered.tests[key], context.results.tests[key]
    same_test = _substance(frozen.tests[key], plan) == _substance(plan.tests[key], frozen)
    same_bf = then.log_bf == now.log_bf or math.isclose(
        then.log_bf or 0, now.log_bf or 0, rel_tol=1e-6
    )
    return None if same_test and same_bf and then.verdict is now.verdict else frozen.tests[key]


def as_frozen(context: Context[Results], key: str) -> Field | None:
    """Return the frozen hypothesis, rule and verdict of a test that has been amended."""
    test, frozen, registered = (
        frozen_test(context, key),
        context.report.frozen,
        context.results.registered,
    )
    if test is None or frozen is None or registered is None:
        return None
    names, result = Names(frozen, linked=False), registered.tests[key]
    paragraphs = [rules.prediction(names, test), *rules.rules(names, test)]
    now = context.plan.tests[key]
    if test.role is not now.role:
        paragraphs.insert(0, f"Its role was: {rules.ROLES[test.role].lower()}.")
    if test.hypothesis != now.hypothesis:
        paragraphs.insert(0, say("The hypothesis was: {}", rules.sentence_of(test.hypothesis)))
    if test.likelihood.label != now.likelihood.label:
        paragraphs.append(say("The Bayes factor has a {}.", rules.likelihood(test)))
    if test.threshold != now.threshold:
        paragraphs.append(rules.decision(test.threshold))
    verdict, *figures = findings.in_brief(result, context.root / "registered" / "tests" / key)
    paragraphs.append(joined([say("The verdict is {}.", verdict), *figures]))
    if result.verdict in test.interpretation and not (result.opposite or result.voided_by):
        paragraphs.append(
            say("*Planned interpretation:* {}", Own(test.interpretation[result.verdict]))
        )
    return Field("As frozen", paragraphs)


def interpretation_term(context: Context[Results], key: str, verdict: Verdict) -> str:
    """Return what to call a test's interpretation. Only what was frozen was planned."""
    if context.results.tests[key].registered is False:
        return "Interpretation, added after freezing:"
    frozen = frozen_test(context, key)
    if (
        frozen
        and frozen.interpretation.get(verdict) != context.plan.tests[key].interpretation[verdict]
    ):
        return "Interpretation, changed after freezing:"
    return "Planned interpretation:"


class Side(NamedTuple):
    """One analysis of two that are compared: its column's heading, and its place in the results."""

    heading: Text
    analysis: Analysis | Results | None
    at: Pointer


def _test_cell(side: Side, key: str, absent: str) -> list[Text]:
    if side.analysis is None or key not in side.analysis.tests:
        return [absent]
    return findings.in_brief(side.analysis.tests[key], side.at / "tests" / key)


def _mediation_cell(side: Side, key: str, absent: str) -> Text:
    if side.analysis is None or key not in side.analysis.mediations:
        return absent
    return (side.at / "mediations" / key).state(
        "conclusion", side.analysis.mediations[key].conclusion
    )


def comparison(
    context: Context[Results], name: str, caption: Text, left: Side, right: Side
) -> Table:
    """Return two analyses side by side, with each verdict that differs marked."""
    analyses = [side.analysis for side in (right, left) if side.analysis]
    rows = []
    for key in dict.fromkeys(key for each in analyses for key in each.tests):
        differs = len({each.tests[key].verdict for each in analyses if key in each.tests}) > 1
        called = [capitalised(context.names.test(key)) if key in context.plan.tests else code(key)]
        if differs:
            called.append(bold("Verdict differs"))
        cells = (
            _test_cell(left, key, "Not registered: added later."),
            _test_cell(right, key, "Removed from the plan."),
        )
        rows.append(Row([called, *cells], marked=differs))
    for key in dict.fromkeys(key for each in analyses for key in each.mediations):
        sides = (
            _mediation_cell(left, key, "Not registered."),
            _mediation_cell(right, key, "Removed."),
        )
        rows.append(row_of(say("Mediation {}", code(key)), *sides))
    columns = [Column("Test", 2), Column(left.heading, 3.5), Column(right.heading, 3.5)]
    return context.numbering.table(name, caption, columns, rows)
