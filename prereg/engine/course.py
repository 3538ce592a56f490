"""B at each planned look. The running estimates behind it are never stored."""

from collections.abc import Sequence

import numpy as np

from prereg.base.arrays import Floats
from prereg.base.limits import FEWEST_PEOPLE
from prereg.data.raw.estimates.looks import Running
from prereg.engine.blueprint import Blueprint
from prereg.engine.decide import Trace
from prereg.engine.stopping import all_finished
from prereg.plan.plan import Plan
from prereg.results.measured import CourseRecord, Looks


def _spaced(running: Running) -> list[int]:
    """Return the looks to show: from one to the next, no group gains just one to four people."""
    sizes = np.array([x for key, x in running.values.items() if key.endswith(".n")])
    sizes, last = np.nan_to_num(sizes.T), len(running.n) - 1

    def apart(earlier: Floats, later: Floats) -> bool:
        gained = later - earlier
        return bool(gained.any() and ((gained == 0) | (gained >= FEWEST_PEOPLE)).all())

    shown: list[int] = []
    before = np.zeros_like(sizes[last])
    for look in range(last):
        if apart(before, sizes[look]) and apart(sizes[look], sizes[last]):
            shown.append(look)
            before = sizes[look]
    return [*shown, last]


def looks_record(plan: Plan, running: Running, plan_fingerprint: str) -> Looks:
    """Return the course of each test that rests on raw tables alone, and when the rule was met."""
    blueprint = Blueprint(plan, (), running.values)
    blocked = {key for key, test in plan.tests.items() if blueprint.test_lacks(test)}
    trace = Trace(blueprint, blueprint.sheet(running.values), len(running.n), blocked)
    shown = _spaced(running)
    courses = {}
    for key, decision in trace.tests.items():
        known = [look for look in shown if not np.isnan(decision.log_bf[look])]
        # A test's own people may run out before another's.
        while known[1:] and decision.log_bf[known[-1]] == decision.log_bf[known[-2]]:
            known.pop()
        if len(known) > 1:
            sizes = [running.n[look] for look in known]
            courses[key] = CourseRecord(n=sizes, log_bf=decision.log_bf[known].tolist())
    return Looks(
        plan_fingerprint=plan_fingerprint,
        courses=courses,
        first_met=None if blocked else _first_met(trace, running.n),
    )


def _first_met(trace: Trace, sizes: Sequence[int]) -> int | None:
    """Return the first planned look at which sampling could have stopped, if all were taken."""
    sampling = trace.plan.sampling
    assert sampling
    met = all_finished(trace, sampling)
    for planned, size, stops in zip(sampling.looks, sizes, met, strict=False):
        if planned != size:
            return None
        if stops:
            return size
    return None
