"""The stopping rule, for a real study and a simulated one alike."""

import numpy as np

from prereg.engine.decide import Trace
from prereg.evidence import intervals
from prereg.evidence.densities import Real
from prereg.evidence.verdicts import INCONCLUSIVE, UNRESOLVED
from prereg.plan.model import Quantity, Sampling, Test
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


def _own_size(trace: Trace, key: str, in_total: bool) -> list[float]:
    """A quantity's n, unless its df shows that n isn't counted as the plan counts."""
    if f"{key}.n" not in trace.layout:
        return []
    n, df = float(trace.sheet[f"{key}.n"]), trace.sheet.get(f"{key}.df")
    one_group = sum(len(group.cells) for group in trace.plan.groups.values()) == 1
    if df is None or trace.plan.quantities[key].estimator:
        return [n]
    return [n] if (df < n if in_total else df >= n - 1 or one_group) else []


def _group_sizes(trace: Trace, effects: list[Quantity]) -> list[float]:
    roots = [trace.plan.quantities[key] for effect in effects for key in sorted(effect.roots)]
    cells = [
        float(trace.sheet[key])
        for root in roots
        for level, weight in (root.estimator.weights if root.estimator else {}).items()
        if weight and (key := f"{root.name}.groups.{level}.n") in trace.layout
    ]
    beneath = [n for root in roots for n in _own_size(trace, root.name, False)]
    return cells or beneath or [n for each in effects for n in _own_size(trace, each.name, False)]


def _total(trace: Trace, effect: Quantity) -> list[float]:
    """An effect's own n, or else the sum over the design's groups."""
    groups = [effect.roots & group.sd.keys() for group in trace.plan.groups.values()]
    groups = [roots for roots in groups if roots] or [effect.roots] * (len(effect.roots) == 1)
    sizes = [[n for root in roots for n in _own_size(trace, root, True)] for roots in groups]
    summed = [sum(map(max, sizes))] if sizes and all(sizes) else []
    return _own_size(trace, effect.name, True) or summed


def sampling_result(trace: Trace, sampling: Sampling) -> SamplingResult:
    plan = trace.plan
    effects = [plan.quantities[plan.tests[key].effect] for key in sampling.stop_on]
    totals = sorted(n for each in effects for n in _total(trace, each))
    sizes = totals[-1:] if sampling.in_total else _group_sizes(trace, effects)
    waiting = [key for key, done in finished(trace, sampling).items() if not done[0]]
    waiting = [] if sampling.fixed else waiting
    if not sizes:
        return SamplingResult(None, None, None, None, waiting)
    least, most, flag = min(sizes), max(sizes), None
    if least < sampling.minimum:
        flag = "below-minimum"
    elif most > sampling.maximum:
        flag = "past-maximum"
    elif waiting and most < sampling.maximum:
        flag = "stopped-early"
    return SamplingResult(flag is None, least, most, flag, waiting)
