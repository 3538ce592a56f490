"""Which verdict is right in each scenario, and whether a test could ever reach it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools
from prereg.base.errors import quoted
from prereg.engine.decide import Trace
from prereg.evidence.verdicts import Verdict
from prereg.plan.hypotheses.test import Test
from prereg.plan.plan import Plan
from prereg.results.design import Chances, ScenarioResult
from prereg.results.findings import Role
from prereg.results.notices import Notice
from prereg.simulation.sampler import Sampler

_HARDLY_EVER, _OFTEN = 0.2, 0.1


class Expected(NamedTuple):
    """The right verdict, and the n at which the scenario's own values give it (Dienes 2014)."""

    verdict: Verdict
    quick_n: int | None


def first_size(sizes: Sequence[int], reached: Bools) -> int | None:
    """Return the first of the sizes at which something is reached, if it ever is."""
    return sizes[int(reached.argmax())] if reached.any() else None


def _is_true(trace: Trace, test: Test) -> bool:
    """Return whether the scenario's own effect is as the test predicts."""

    def value(key: str) -> float:
        return float(np.ravel(trace.sheet[key])[0])

    effect = value(test.effect)
    size = test.sign * effect if test.predict.is_one_sided else abs(effect)
    if test.h0 and test.h0.model.is_flat:
        low, high = value(f"{test.h0.key}.lower"), value(f"{test.h0.key}.upper")
        if low <= effect <= high:
            return False
    return size > 1e-12


def expectations(sampler: Sampler) -> dict[str, Expected]:
    """Return what each test should give. One that requires a wrong verdict shouldn't be run."""
    plan, least = sampler.plan, sampler.least_size
    sizes = np.unique(np.r_[least : least + 500, np.geomspace(least + 500, 1e6, 700).round()])
    trace = sampler.trace(sampler.ideal(sizes), sizes.size)
    found: dict[str, Expected] = {}
    for key in plan.sequence:
        test = plan.tests[key]
        if any(found[other].verdict not in wanted for other, wanted in test.requires.items()):
            found[key] = Expected(Verdict.NOT_RUN, None)
        else:
            right = Verdict.H1 if _is_true(trace, test) else Verdict.H0
            quick_n = first_size(sizes.astype(int).tolist(), trace.meets(key, [right]))
            found[key] = Expected(right, quick_n)
    return {key: found[key] for key in plan.tests}


def _weaknesses(by_scenario: Mapping[str, Chances]) -> Iterator[str]:
    is_always_run = all(each.right is not Verdict.NOT_RUN for each in by_scenario.values())
    for verdict, side, state in ((Verdict.H1, "for", "true"), (Verdict.H0, "against", "false")):
        chances = [each.shares[verdict] for each in by_scenario.values() if each.right is verdict]
        if not chances and is_always_run:
            yield (
                f"No scenario makes the hypothesis {state}, so the chance of evidence {side} it is "
                "unknown. Add one."
            )
        elif chances and max(chances) < _HARDLY_EVER:
            yield (
                f"This test could hardly ever give evidence {side} its hypothesis: at most "
                f"{max(chances):.0%} of studies do, even when that is the right verdict. Plan a "
                "larger sample or a more precise measure."
            )
    for scenario, each in by_scenario.items():
        if (unresolved := each.shares[Verdict.UNRESOLVED]) > _OFTEN:
            yield (
                f"This test is unresolved in {unresolved:.0%} of studies under "
                f'{quoted(scenario)}. Add a fallback rule for H1, or "requires".'
            )


def severity_warnings(plan: Plan, scenarios: Mapping[str, ScenarioResult]) -> list[Notice]:
    """Return a warning wherever a crucial test could hardly give the right verdict."""
    notices = []
    for key, test in plan.tests.items():
        if test.role is Role.CRUCIAL:
            own = {scenario: result.tests[key] for scenario, result in scenarios.items()}
            notices += [Notice(message, test.place.brief, key) for message in _weaknesses(own)]
    return notices
