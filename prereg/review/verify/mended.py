"""The results that 0.1.0 got wrong, and so that an honest report of its making may not repeat."""

from collections.abc import Iterator
from typing import NamedTuple

from prereg.plan.plan import Plan
from prereg.results.stages import Protocol, Results

_ANALYSIS = r"(/registered|/(analysis|registered)_sets/\w+)?"


class Mended(NamedTuple):
    """A pattern for the pointers that a fault reached. If it was `decisive`, they still fail."""

    pointers: str
    explanation: str
    decisive: bool = False


def mended_faults(plan: Plan, fresh: Protocol | Results) -> Iterator[Mended]:
    """Yield each fault that could have touched this plan's results."""
    for key in (key for key, test in plan.tests.items() if test.h0):
        yield Mended(
            rf"{_ANALYSIS}/tests/{key}(/also/\d+)?/(region|scale_region|plausible/covered)\b",
            f"The robustness region of {key}. prereg 0.1.0 let it take in sizes at which H1 lies "
            "mostly inside H0, so read the one above.",
        )
    if plan.sampling and plan.sampling.in_total:
        explanation = "The total number of people, which prereg 0.1.0 sometimes miscounted."
        yield Mended(rf"{_ANALYSIS}/sampling/", explanation)
    has_views = any(
        plan.quantities[x].estimator for group in plan.groups.values() for x in group.sd
    )
    combines = any(quantity.combines for quantity in plan.quantities.values())
    if has_views or combines or any(group.is_pilot for group in plan.groups.values()):
        explanation = "The simulated shares. prereg 0.1.0 dealt people among groups in another way."
        yield Mended("/design/", explanation)
    for key, quantity in plan.quantities.items():
        if quantity.estimator and 0 in quantity.estimator.weights.values():
            explanation = f"The means of the groups that have no weight in {key}."
            yield Mended(rf"/data/.*/values/{key}\.groups\..* is (extra|missing)", explanation)
    estimates = fresh.quantities if isinstance(fresh, Results) else {}
    for key, estimate in estimates.items():
        if estimate.heterogeneity and estimate.heterogeneity.disagree:
            explanation = f"the parts of {key} disagree, which prereg 0.1.0 didn't test"
            yield Mended(rf"{_ANALYSIS}/(tests|mediations)/", explanation, decisive=True)
