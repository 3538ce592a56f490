"""The stopping rule, for a real study and a simulated one alike."""

import numpy as np

from prereg.base.arrays import Bools
from prereg.engine.decide import Trace
from prereg.evidence import intervals
from prereg.evidence.verdicts import INCONCLUSIVE, UNRESOLVED
from prereg.plan.hypotheses.test import Test
from prereg.plan.plan import Sampling, Until


def _past_threshold(trace: Trace, sampling: Sampling, test: Test) -> Bools:
    decision, threshold = trace.tests[test.name], sampling.threshold or test.threshold
    strict = threshold.verdict(decision.log_bf)
    passed: Bools = (decision.verdict < INCONCLUSIVE) & (strict == decision.verdict)
    if sampling.until is Until.ROBUST and test.name in sampling.stop_on and passed.any():
        for rule in test.also:
            passed &= trace.also(test, rule).verdict == decision.verdict
    return passed


def _interval_settles(trace: Trace, test: Test) -> Bools:
    """Return where the interval is no wider than the null region, and wholly in or out of it.

    That is the rule of Dienes (2014), Table 3.
    """
    ran = trace.tests[test.name].verdict <= UNRESOLVED
    if not ran.any():
        return ran
    lower, upper, low, high = trace.interval(test)
    sided = np.isin(trace.conclusion(test), (intervals.ACCEPT_NULL, intervals.REJECT_NULL))
    return ran & sided & (upper - lower <= high - low)


def finished(trace: Trace, sampling: Sampling) -> dict[str, Bools]:
    """Return, for each test that sampling waits on, where it is settled or on a closed branch."""
    settled: dict[str, Bools] = {}
    closed: dict[str, Bools] = {}
    for key in trace.plan.sequence:
        test = trace.plan.tests[key]
        if sampling.until is Until.INTERVAL and key in sampling.stop_on:
            settled[key] = _interval_settles(trace, test)
        else:
            settled[key] = _past_threshold(trace, sampling, test)
        closed[key] = np.zeros(trace.size, bool)
        for other, wanted in test.requires.items():
            closed[key] |= (settled[other] | closed[other]) & ~trace.meets(other, wanted)
    return {key: settled[key] | closed[key] for key in sampling.stop_on}


def all_finished(trace: Trace, sampling: Sampling) -> Bools:
    """Return where sampling may stop."""
    done: Bools = np.logical_and.reduce(list(finished(trace, sampling).values()))
    return done
