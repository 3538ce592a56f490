"""Says what the data lack, for the tests that are run."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from prereg.base.errors import Problem, listing, quoted
from prereg.data.summaries.blanks import blank_lines
from prereg.data.summaries.forms import precision_forms
from prereg.data.summaries.observations import Observations
from prereg.engine.blueprint import Blueprint
from prereg.engine.decide import Status, Trace
from prereg.plan.hypotheses.test import Test
from prereg.plan.plan import Plan
from prereg.plan.quantities.quantity import Precision, QuantityKind


def _owner(key: str) -> str:
    return key.partition(".")[0]


def _quantities_used(plan: Plan, tests: Iterable[Test]) -> set[str]:
    """Return the quantities that these tests rest on, directly or through others."""
    used = {test.effect for test in tests}
    own = {step.gives for test in plan.tests.values() for step in test.steps}
    keys = {key for test in tests for step in test.steps for key in step.inputs()} - own
    used |= {_owner(key) for key in keys if not key.endswith((".bf", ".verdict"))}
    for quantity in reversed(plan.in_order):
        if quantity.name in used:
            used |= {_owner(key) for step in quantity.steps for key in step.inputs()}
    return used


def _gap(plan: Plan, observations: Observations, key: str) -> Problem:
    owner, _, field = key.partition(".")
    quantity, entry = plan.quantities[owner], observations.entries.get(owner)
    needed = f"the {field} of {quoted(owner)}" if field else quoted(owner)
    message = f"the analysis needs {needed}."
    remedy = f"Add {quoted(field)}."
    if field == "se":
        remedy = precision_forms(quantity)
    elif field == "df":
        remedy = (
            'The plan\'s likelihood uses it. Add "df", or give "sd" and "n". If the SE is '
            'known, as for a z, the plan should say "likelihood: normal" or give a "measure".'
        )
    elif field == "sd":
        remedy = 'Give "mean", "sd" and "n".'
    if quantity.kind is not QuantityKind.OBSERVED and quantity.precision is not Precision.GIVEN:
        entry = None
        advice = remedy if quantity.kind is QuantityKind.KNOWN else ""
        remedy = f"As the plan defines it, it has none. {advice}"
    return Problem(entry.start if entry else quantity.place, message, remedy.strip())


def problems(
    trace: Trace,
    observations: Observations,
    failures: Mapping[str, Sequence[Problem]],
    reported: Collection[str],
) -> list[Problem]:
    """Return an error for each figure that is lacking, unless only tests that aren't run use it.

    `failures` say why a quantity wasn't measured. Those in `reported` have their errors already.
    """
    plan, blueprint = trace.plan, trace.blueprint
    skipped = [
        x for x in plan.tests.values() if trace.tests[x.name].status[0] == Status.NOT_REQUIRED
    ]
    run = [test for test in plan.tests.values() if test not in skipped]
    spared = _quantities_used(plan, skipped) - _quantities_used(plan, run)
    wanted = [
        key for key, x in plan.quantities.items() if key not in spared and not x.roots & spared
    ]
    keys = {
        *blueprint.lacking(wanted),
        *(key for test in run for key in blueprint.test_lacks(test)),
    }
    owners = set(map(_owner, keys)) - set(reported)
    form = {
        x: line for x, line in blank_lines(plan).items() if x in plan.quantities and x in owners
    }
    absent = {x: line for x, line in form.items() if x not in observations.entries}
    found = [problem for owner in owners & failures.keys() for problem in failures[owner]]
    if absent:
        message = f"there are no figures for {listing(map(quoted, absent))}."
        found.append(Problem(observations.place, message, "\n".join(["Add:", *absent.values()])))
    others = owners - failures.keys() - absent.keys()
    return found + [_gap(plan, observations, key) for key in keys if _owner(key) in others]


def _in_words(plan: Plan, keys: list[str]) -> Iterator[str]:
    for owner in dict.fromkeys(map(_owner, keys)):
        whole = owner in keys or plan.quantities[owner].estimator
        fields = [key.partition(".")[2] for key in keys if key.startswith(f"{owner}.")]
        yield quoted(owner) if whole else f"the {listing(fields)} of {quoted(owner)}"


def _flaw_of(plan: Plan, test: Test) -> Problem | None:
    """Return the first of the plan's flaws that a test rests on."""
    if not plan.flaws:
        return None
    owners = {("tests", test.name)}
    for key in _quantities_used(plan, [test]):
        owners.add(("quantities", key))
        if estimator := plan.quantities[key].estimator:
            owners |= {("tables", ""), ("models", estimator.model)}
    return next((flaw.problem for flaw in plan.flaws if flaw.owner in owners), None)


def reasons(blueprint: Blueprint, excuse: str) -> dict[str, str]:
    """Return why each test that can't be run can't, for an analysis that mustn't stop."""
    plan, found = blueprint.plan, {}
    for key, test in plan.tests.items():
        if flaw := _flaw_of(plan, test):
            found[key] = f"It can't be run as written: {flaw.message}"
        elif keys := blueprint.test_lacks(test):
            needs = listing(_in_words(plan, keys))
            found[key] = f"It needs {needs}, which the data don't give. {excuse}".strip()
    return found
