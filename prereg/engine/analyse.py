"""One plan on one set of data: check that the data suffice, decide, then explain."""

from collections.abc import Collection, Iterator

import numpy as np

from prereg.engine.cautions import about_rounding
from prereg.engine.decide import Trace
from prereg.engine.estimates import Layout
from prereg.engine.explain import explain
from prereg.engine.log import Log
from prereg.engine.stopping import sampling_result
from prereg.errors import Problem, Problems, listing, quoted
from prereg.evidence.densities import Real
from prereg.formula.sheet import Step
from prereg.formula.tree import number
from prereg.observe.agreement import Rounding, check_agreement
from prereg.observe.forms import STATISTICS, Summary, precision_forms
from prereg.observe.observations import Observations, blank_form
from prereg.observe.summaries import missing_names, summaries_for
from prereg.plan.model import Plan
from prereg.results import Analysis, Course, Derivation, Json


def _measured_steps(plan: Plan, measured: Json | None) -> Iterator[Step]:
    for key, summary in (measured["quantities"] if measured else {}).items():
        if (quantity := plan.quantities.get(key)) and quantity.estimator:
            basis = f"measured from {quantity.estimator.table}: {summary['method']}"
            derived = {step.gives for step in quantity.steps}
            for gives, value in summary["values"].items():
                if gives.partition(".")[0] == key and gives not in derived:
                    yield Step(gives, number(value), quantity.place, basis)


def _laid_out(plan: Plan, summaries: list[Summary], measured: Json | None) -> Layout:
    steps = [step for summary in summaries if summary.sound for step in summary.steps]
    return Layout(plan, [*steps, *_measured_steps(plan, measured)])


def _gap(plan: Plan, observations: Observations, key: str) -> Problem:
    owner, _, field = key.partition(".")
    quantity, entry = plan.quantities[owner], observations.entries.get(owner)
    message = f"the analysis needs {f'the {field} of ' if field else ''}{quoted(owner)}."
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
    if quantity.kind != "observed" and quantity.precision != "given":
        entry = None
        remedy = f"As the plan defines it, it has none. {remedy * (quantity.kind == 'known')}"
    return Problem(entry.start if entry else quantity.place, message, remedy.strip())


def _wanting(plan: Plan, keys: list[str]) -> Iterator[str]:
    for owner in dict.fromkeys(key.partition(".")[0] for key in keys):
        whole = owner in keys or plan.quantities[owner].estimator
        fields = [key.partition(".")[2] for key in keys if key.startswith(f"{owner}.")]
        yield quoted(owner) if whole else f"the {listing(fields)} of {quoted(owner)}"


def _rounding_corners(summaries: list[Summary], rounding: Rounding) -> dict[str, Real]:
    """Four studies: each estimate and the statistic that gives its SE, rounded up and down."""
    nudges = {}
    for summary in summaries:
        if summary.ses and summary.ses[0].key in STATISTICS and summary.name in rounding.sheet:
            statistic = f"{summary.name}.given_{summary.ses[0].key}"
            half = min(rounding.half(summary.name), 0.9 * abs(float(rounding.sheet[summary.name])))
            nudges[summary.name] = half * np.array([-1, -1, 1, 1])
            nudges[statistic] = rounding.half(statistic) * np.array([-1, 1, -1, 1])
    return nudges


def _courses(plan: Plan, looks: Json) -> dict[str, Course]:
    """B at each planned look, for the tests that rest on raw tables alone."""
    given = {key: np.array(values, float) for key, values in looks["values"].items()}
    if any(values.size != len(looks["n"]) for values in given.values()):
        return {}
    layout = Layout(plan, (), given)
    blocked = {key for key, test in plan.tests.items() if layout.test_lacks(test)}
    trace = Trace(layout, layout.sheet(given), len(looks["n"]), blocked)
    courses = {}
    for key, decision in trace.tests.items():
        known = ~np.isnan(decision.log_bf)
        if known.sum() > 1:
            sizes = np.array(looks["n"])[known].tolist()
            courses[key] = Course(sizes, decision.log_bf[known].tolist())
    return courses


def analyse(
    plan: Plan,
    observations: Observations,
    measured: Json | None,
    entries: list[Derivation],
    *,
    prefix: str = "",
    others: Collection[str] = (),
    excuse: str | None = None,
) -> Analysis:
    """The main analysis has no `prefix`. With an `excuse`, a test that lacks its data isn't run,
    where otherwise that is an error.
    """
    problems = Problems()
    summaries = summaries_for(
        plan, observations, problems, others if excuse is None else observations.entries
    )
    if excuse is None:
        if missing := missing_names(plan, observations):
            form = [line for line in blank_form(plan).split("\n") if line.split(":")[0] in missing]
            message = f"there are no figures for {listing(map(quoted, missing))}."
            problems.error(observations.place, message, "\n".join(["Add:", *form]))
        problems.raise_errors()
    layout = _laid_out(plan, summaries, measured)
    rounding = Rounding(
        layout.sheet(), {k: h for each in summaries for k, h in each.halves.items()}
    )
    for summary in (summary for summary in summaries if summary.sound):
        check_agreement(summary, rounding)
    if excuse is not None and problems:
        layout = _laid_out(plan, summaries, measured)
    gaps = {key: layout.test_lacks(test) for key, test in plan.tests.items()}
    if excuse is None:
        lacking = {*layout.lacking(plan.quantities), *(key for gap in gaps.values() for key in gap)}
        problems += [_gap(plan, observations, key) for key in lacking]
        problems.raise_errors()
    blocked = {
        key: f"It needs {listing(_wanting(plan, gap))}, which the data don't give. {excuse}".strip()
        for key, gap in gaps.items()
        if gap
    }
    trace = Trace(layout, layout.sheet(), 1, blocked)
    analysis = explain(trace, Log(trace.sheet, entries, prefix), blocked, not prefix)
    analysis = analysis._replace(sampling=plan.sampling and sampling_result(trace, plan.sampling))
    if prefix:
        return analysis
    if nudges := _rounding_corners(summaries, rounding):
        rounded = Trace(layout, layout.sheet(nudges=nudges), 4)
        analysis = analysis._replace(warnings=[*analysis.warnings, *about_rounding(trace, rounded)])
    if measured and measured["looks"]:
        courses = _courses(plan, measured["looks"])
        tests = {
            key: test._replace(course=courses.get(key)) for key, test in analysis.tests.items()
        }
        analysis = analysis._replace(tests=tests)
    return analysis
