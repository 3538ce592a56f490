"""The stopping rule, for a real study and a simulated one alike."""

import numpy as np

from prereg.engine.decide import Trace
from prereg.evidence import intervals
from prereg.evidence.densities import Real
from prereg.evidence.verdicts import INCONCLUSIVE, UNRESOLVED
from prereg.plan.model import Plan, Quantity, Sampling, Test
from prereg.results import SamplingResult


def _past_threshold(trace: Trace, sampling: Sampling, test: Test) -> Real:
    decision, threshold = trace.tests[test.name], sampling.threshold or test.threshold
    strict = threshold.verdict(decision.log_bf)
    passed = (decision.verdict < INCONCLUSIVE) & (strict == decision.verdict)
    if sampling.until == "robust" and test.name in sampling.stop_on and passed.any():
        for rule in test.also:
            passed &= trace.also(test, rule).verdict == decision.verdict
    return passed


def _interval_settles(trace: Trace, test: Test) -> Real:
    """No wider than the null region, and wholly in or out of it (Dienes 2014, Table 3)."""
    ran = trace.tests[test.name].verdict <= UNRESOLVED
    if not ran.any():
        return ran
    lower, upper, low, high = trace.interval(test)
    sided = intervals.conclusion(lower, upper, low, high) <= intervals.REJECT_NULL
    return ran & sided & (upper - lower <= high - low)


def finished(trace: Trace, sampling: Sampling) -> dict[str, Real]:
    """For each test that sampling waits on: whether it is settled, or on a closed branch."""
    settled: dict[str, Real] = {}
    closed: dict[str, Real] = {}
    for key in trace.plan.sequence:
        test = trace.plan.tests[key]
        if sampling.until == "interval" and key in sampling.stop_on:
            settled[key] = _interval_settles(trace, test)
        else:
            settled[key] = _past_threshold(trace, sampling, test)
        closed[key] = np.zeros(trace.size, bool)
        for other, wanted in test.requires.items():
            closed[key] |= (settled[other] | closed[other]) & ~trace.meets(other, wanted)
    return {key: settled[key] | closed[key] for key in sampling.stop_on}


def _people(plan: Plan, trace: Trace, quantity: Quantity, total: bool) -> list[float]:
    """The size of each group behind an effect, or the total."""

    def sizes(each: Quantity) -> list[float]:
        cells = each.estimator.weights if each.estimator and not total else {}
        keys = [f"{each.name}.groups.{level}.n" for level, weight in cells.items() if weight]
        return [
            float(trace.sheet[key]) for key in keys or [f"{each.name}.n"] if key in trace.layout
        ]

    beneath = [n for root in sorted(quantity.roots) for n in sizes(plan.quantities[root])]
    if not total:
        return beneath or sizes(quantity)
    by_group = [
        [n for root in quantity.roots & group.sd.keys() for n in sizes(plan.quantities[root])]
        for group in plan.groups.values()
    ]
    known = len(quantity.roots) == 1 or any(by_group)
    return sizes(quantity) or [sum(map(max, filter(None, by_group or [beneath])))] * bool(
        known and beneath
    )


def sampling_result(trace: Trace, sampling: Sampling) -> SamplingResult:
    plan = trace.plan
    effects = [plan.quantities[plan.tests[key].effect] for key in sampling.stop_on]
    sizes = [n for each in effects for n in _people(plan, trace, each, sampling.in_total)]
    n = (max if sampling.in_total else min)(sizes, default=None)
    waiting = [key for key, done in finished(trace, sampling).items() if not done[0]]
    waiting = [] if sampling.fixed else waiting
    if n is None:
        return SamplingResult(None, None, None, waiting)
    flag = None
    if n < sampling.minimum:
        flag = "below-minimum"
    elif n > sampling.maximum:
        flag = "past-maximum"
    elif waiting and n < sampling.maximum:
        flag = "stopped-early"
    return SamplingResult(flag is None, n, flag, waiting)
