"""Turns the trace of one study into results, entering each number in the derivation log."""

import math
from collections.abc import Mapping

from prereg.engine import cautions, models
from prereg.engine.decide import MEDIATIONS, Status, Trace
from prereg.engine.log import Log
from prereg.evidence import intervals
from prereg.evidence.verdicts import bf_from_log
from prereg.plan.hypotheses.build import run_on_failure
from prereg.plan.model import Plan, Quantity, Test
from prereg.results.found import (
    Analysis,
    Estimate,
    Heterogeneity,
    MediationResult,
    Notice,
    NullRegion,
    Plausible,
    TestResult,
)

_ORIGINS = {"observed": "supplied"}


def _estimate(trace: Trace, log: Log, quantity: Quantity, in_full: bool) -> Estimate:
    key, layout = quantity.name, trace.layout
    fields = ["se", "n"] + ["df"] * (key in layout.has_df)
    fields += ["sd", "lower", "upper", "t", "p", "r"] * in_full
    values = {"estimate": log.cite(key)} if key in layout else {}
    values |= {x: log.cite(f"{key}.{x}") for x in fields if f"{key}.{x}" in layout}
    weights = heterogeneity = None
    if quantity.kind == "combined" and math.isfinite(values.get("estimate", math.nan)):
        weights = {part: log.cite(f"{key}.weights.{part}") for part in quantity.terms}
        q, p = log.cite(f"{key}.heterogeneity.q"), log.cite(f"{key}.heterogeneity.p")
        heterogeneity = Heterogeneity(q, len(weights) - 1, p, bool(trace.disagrees(key)[0]))
    known = {field: value for field, value in values.items() if not math.isnan(value)}
    origin = _ORIGINS.get(quantity.kind, quantity.kind)
    return Estimate(origin, weights=weights, heterogeneity=heterogeneity, **known)


def _null_region(trace: Trace, log: Log, test: Test, study: models.Standardised) -> NullRegion:
    key, effect, place = (
        f"{test.name}.null_region",
        test.effect,
        test.extras["null_region.lower"].place,
    )
    lower, upper = log.cite(f"{key}.lower"), log.cite(f"{key}.upper")
    conclusion = intervals.CONCLUSIONS[trace.conclusion(test)[0]]
    span = f"[{{{key}.lower}}, {{{key}.upper}}]"
    how = f"[{{{effect}.lower}}, {{{effect}.upper}}] against {span}"
    log.words(f"{key}.conclusion", conclusion, how, place, "Dienes (2014), Figure 2")
    low, high = sorted((lower / study.unit, upper / study.unit))
    value = None
    if low <= 0 <= high and max(-low, high) < 1e6:
        value = intervals.log_bf_outside(study.z, study.df or math.inf, study.h1, low, high)
    if value is None or (value < 0 and trace.rests_on_disagreement(test)[0]):
        return NullRegion(lower, upper, conclusion, None, None)
    how = f"ln of posterior over prior odds outside {span}, under the H1 of {{{test.name}.bf}}"
    log.words(f"{key}.log_bf", value, how, place, "Dienes (2014), footnote 11")
    bf = log.words(f"{key}.bf", bf_from_log(value), f"exp({{{key}.log_bf}})", place)
    return NullRegion(lower, upper, conclusion, bf, value)


def _in_depth(trace: Trace, log: Log, test: Test, result: TestResult) -> TestResult:
    """What only the main analysis reports."""
    key = test.name
    also = [
        models.weighed(trace, log, test, (rule,), trace.also(test, rule), f"{key}.also.{index}")
        for index, rule in enumerate(test.also)
    ]
    result = result._replace(also=also)
    if result.rule is None or result.log_bf is None:
        return result
    rule = test.rules[result.rule]
    study = models.standardised(trace, test, rule)
    if "null_region.lower" in test.extras:
        result = result._replace(null_region=_null_region(trace, log, test, study))
    if result.region is None:
        return result
    found = result.region
    if study.h1.start and not study.h1.flat:
        alone = models.region(log, test, rule, study, f"{key}.scale_region")
        result = result._replace(scale_region=alone)
    if "plausible.low" in test.extras:
        low, high = log.cite(f"{key}.plausible.low"), log.cite(f"{key}.plausible.high")
        if 0 <= low <= high:
            result = result._replace(
                plausible=Plausible(low, high, found.low <= low and high <= found.high)
            )
    start, bands = models.bands(log, test, study, trace.rests_on_disagreement(test)[0])
    return result._replace(bands_from=start, bands=bands, curves=models.drawn(study, found))


def _test(trace: Trace, log: Log, test: Test, blocked: str | None) -> TestResult:
    key, decision = test.name, trace.tests[test.name]
    threshold = {side: log.cite(f"{key}.threshold.{side}") for side in ("above", "below")}
    result = TestResult(
        test.hypothesis, test.role, test.effect, test.predict, test.likelihood, threshold, "not-run"
    )
    if blocked:
        log.words(f"{key}.verdict", "not-run", "its data are lacking", test.place)
        return result._replace(reason=blocked)
    chosen = int(decision.rule[0])
    tried = test.rules if decision.status[0] == Status.NO_RULE else test.rules[: max(chosen, 0)]
    passed_over = [models.why_unusable(trace, log, test, x) for x in tried if len(test.rules) > 1]
    found = models.weighed(trace, log, test, test.rules, decision, key)
    result = result._replace(
        **found._asdict(),
        opposite=bool(trace.opposite(test)[0]),
        rule=chosen if chosen >= 0 else None,
        passed_over=passed_over,
        passed=found.verdict == test.passes_if if test.role == "check" else None,
    )
    if found.log_bf is None:
        return result
    largest = log.cite(f"{key}.largest") if "largest" in test.extras else math.nan
    return result._replace(
        bf01=log.words(f"{key}.bf01", bf_from_log(-found.log_bf), f"1 / {{{key}.bf}}", test.place),
        h0=test.h0 and models.parameters(log, test.h0, test.h0.key),
        largest=largest if largest > 0 else None,
    )


def _with_voided(plan: Plan, tests: Mapping[str, TestResult]) -> dict[str, TestResult]:
    """Return the results in the plan's order, each with the failed checks that cover it."""
    voided: dict[str, list[str]] = {key: [] for key in plan.tests}
    for key, check in plan.tests.items():
        result = tests[key]
        if result.passed is False and result.verdict != "not-run":
            spared = run_on_failure(plan.tests, key, result.verdict)
            for other in set(check.covers) - spared - {key}:
                if tests[other].verdict != "not-run":
                    voided[other].append(key)
    return {key: tests[key]._replace(voided_by=voided[key]) for key in plan.tests}


def explain(trace: Trace, log: Log, blocked: Mapping[str, str], in_depth: bool) -> Analysis:
    plan = trace.plan
    shown = {test.effect for test in plan.tests.values()}
    shown |= {
        x for q in plan.quantities.values() if q.kind == "combined" for x in (q.name, *q.terms)
    }
    quantities = {
        key: _estimate(trace, log, quantity, key in shown)
        for key, quantity in plan.quantities.items()
    }
    tests, notices = {}, []
    for key in plan.sequence:
        test = plan.tests[key]
        tests[key] = result = _test(trace, log, test, blocked.get(key))
        if in_depth and result.verdict != "not-run":
            tests[key] = _in_depth(trace, log, test, result)
        if in_depth and result.rule is not None and result.log_bf is not None:
            about = cautions.about_rule(trace, test, test.rules[result.rule])
            notices += [Notice(message, test.place.brief, key) for message in about]
    mediations = {}
    for key, mediation in plan.mediations.items():
        conclusion = MEDIATIONS[trace.mediation(mediation)[0]]
        how = ", ".join(f"{role} path {{{x}.verdict}}" for role, x in mediation.paths.items())
        log.words(f"{key}.conclusion", conclusion, how, mediation.place, "Dienes (2019), p. 373")
        mediations[key] = MediationResult(conclusion, mediation.paths)
    notices += cautions.about_study(trace, tests) if in_depth else ()
    return Analysis(quantities, _with_voided(plan, tests), mediations, notices)
