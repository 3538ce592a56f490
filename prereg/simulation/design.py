"""The chance of each verdict, the sample size that a wanted chance takes, and severity."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from prereg.base import limits
from prereg.base.errors import ArgumentError, Place, quoted, refuse
from prereg.base.progress import progress
from prereg.engine.decide import MEDIATIONS
from prereg.evidence.densities import Real
from prereg.evidence.verdicts import H0, H1, NOT_RUN, VERDICTS
from prereg.plan.model import Plan, Sampling, Test
from prereg.results.found import Design, Json, Notice, SampleSize, ScenarioResult
from prereg.simulation.sampler import World
from prereg.simulation.simulate import Tally, simulate
from prereg.simulation.trial import worlds

RUNS, SEED, TARGET = 10_000, 1, 0.8
_HARDLY_EVER, _OFTEN = 0.2, 0.1
Expectations = dict[str, tuple[int, int | None]]


def _least(world: World) -> int:
    return min(world.sampling.minimum, 4 * world.parts)


def _expectations(world: World) -> Expectations:
    """For each test: the verdict that is right in this scenario, and the n at which the
    scenario's own values would give it (Dienes 2014). It is right not to run a test that requires
    another to be wrong.
    """
    least = _least(world)
    sizes = np.unique(np.r_[least : least + 500, np.geomspace(least + 500, 1e6, 700).round()])
    trace = world.trace(world.ideal(sizes), sizes.size)
    found: Expectations = {}
    for key in world.plan.sequence:
        test = world.plan.tests[key]
        if any(VERDICTS[found[other][0]] not in wanted for other, wanted in test.requires.items()):
            found[key] = NOT_RUN, None
            continue
        effect = float(np.ravel(trace.sheet[test.effect])[0])
        there = abs(effect) > 1e-12 if test.predict == "either" else test.sign * effect > 1e-12
        if test.h0 and test.h0.distribution == "uniform":
            low, high = (np.ravel(trace.sheet[f"{key}.h0.{end}"])[0] for end in ("lower", "upper"))
            there = there and not low <= effect <= high
        right = H1 if there else H0
        found[key] = right, _first(sizes, trace.tests[key].verdict == right)
    return {key: found[key] for key in world.plan.tests}


def _first(sizes: Real, reached: Real) -> int | None:
    return int(sizes[reached.argmax()]) if reached.any() else None


def _wider_looks(world: World) -> list[int]:
    """Sizes up to ten times the plan's, among which to seek the target."""
    sampling = world.sampling
    start = max(_least(world), sampling.maximum // 10) if sampling.fixed else sampling.maximum
    step = 1 if sampling.fixed else sampling.step
    sizes = np.geomspace(start, 10 * sampling.maximum, 100 if sampling.fixed else 500)
    more = start + step * np.round((sizes - start) / step).astype(int)
    return sorted({*sampling.looks, *more.tolist()})


def _scenario(
    world: World,
    expected: Expectations,
    tally: Tally,
    wide: tuple[Sequence[int], Tally],
    target: float,
) -> ScenarioResult:
    looks, runs = np.array(world.sampling.looks), int(tally.stopped.sum())
    share = tally.stopped.cumsum() / runs
    median, low, high = (int(looks[np.searchsorted(share, p)]) for p in (0.5, 0.1, 0.9))
    n = SampleSize(float(looks @ tally.stopped / runs), median, low, high, tally.stopped[-1] / runs)
    tests: dict[str, Json] = {}
    for index, (key, (right, quick)) in enumerate(expected.items()):
        shares, further = tally.verdicts[:, index] / runs, wide[1].verdicts[:, index] / runs
        final = dict(zip(VERDICTS, shares[-1].tolist(), strict=True))
        either = further[:, H1] + further[:, H0]
        sizes = [_first(wide[0], chance >= target) for chance in (further[:, right], either)]
        target_n, target_n_either = [None, None] if right == NOT_RUN else sizes
        tests[key] = final | {
            "error": {verdict: math.sqrt(p * (1 - p) / runs) for verdict, p in final.items()},
            "right": VERDICTS[right],
            "by_n": {VERDICTS[each]: shares[:, each].tolist() for each in (H1, H0)},
            "target_n": target_n,
            "target_n_either": target_n_either,
            "quick_n": quick,
        }
    mediations = {
        key: dict(zip(MEDIATIONS, (row / runs).tolist(), strict=True))
        for key, row in zip(world.plan.mediations, tally.mediations, strict=True)
    }
    return ScenarioResult(n, tests, mediations)


def _severity(test: Test, scenarios: Mapping[str, ScenarioResult]) -> Iterator[str]:
    own = {name: scenario.tests[test.name] for name, scenario in scenarios.items()}
    always_run = all(shares["right"] != "not-run" for shares in own.values())
    for verdict, side in (("h1", "for"), ("h0", "against")):
        chances = [shares[verdict] for shares in own.values() if shares["right"] == verdict]
        if not chances and always_run:
            state = "true" if verdict == "h1" else "false"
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
    for name, shares in own.items():
        if shares["unresolved"] > _OFTEN:
            yield (
                f"This test is unresolved in {shares['unresolved']:.0%} of studies under "
                f'{quoted(name)}. Add a fallback rule for H1, or "requires".'
            )


def _check_size(plan: Plan, sampling: Sampling, runs: int, looks: int) -> None:
    models = sum(1 + len(test.also) * (sampling.until == "robust") for test in plan.tests.values())
    spread = sum(len(group.cells) * len(group.sd) ** 2 for group in plan.groups.values())
    # A look has a fixed cost, about that of 300 studies.
    work = (runs + 300) * looks * len(plan.scenarios) * (models + spread // 50)
    if work > limits.SIMULATED_TESTS:
        raise refuse(
            sampling.place,
            f"runs x looks x scenarios x tests comes to more than {limits.SIMULATED_TESTS:,}.",
            "Use fewer runs or scenarios, or a larger step.",
        )


def design(plan: Plan, runs: int = RUNS, seed: int = SEED, target: float | None = None) -> Design:
    """With a `target`, sizes outside the plan's are searched too."""
    if not (
        isinstance(runs, int)
        and isinstance(seed, int)
        and 0 < runs <= limits.RUNS
        and 0 <= seed < 2**53
    ):
        raise ArgumentError(
            f"runs must be a whole number from 1 to {limits.RUNS:,}, and seed 0 or more."
        )
    if target is not None and not 0 < target < 1:
        raise ArgumentError("target must be between 0 and 1, such as 0.8.")
    found, sampling = worlds(plan), plan.sampling
    if not found or sampling is None:
        raise refuse(
            Place(plan.file, 1, 1),
            'the plan has no "design" to simulate.',
            'Add "sampling" and "design". "prereg init --example sample-size" shows how.',
        )
    looks = sampling.looks
    wider = _wider_looks(found[0]) if target else []
    _check_size(plan, sampling, runs, len(looks) + len(wider))
    scenarios, computed = {}, 0
    with progress("Simulating", runs * (len(looks) + len(wider)) * len(found)) as advance:
        for world in found:
            tally = simulate(world, looks, runs, seed, advance)
            expected = _expectations(world)
            result = _scenario(world, expected, tally, (looks, tally), target or TARGET)
            computed += tally.computed[0]
            reached = all(x["target_n"] or x["right"] == "not-run" for x in result.tests.values())
            if wider and (sampling.fixed or not reached):
                further = simulate(world, wider, runs, seed, advance, not sampling.fixed)
                result = _scenario(world, expected, tally, (wider, further), target or TARGET)
                computed += further.computed[0]
            else:
                advance(runs * len(wider))
            scenarios[world.name] = result
    notices = [
        Notice(message, test.place.brief, test.name)
        for test in plan.tests.values()
        if test.role == "crucial"
        for message in _severity(test, scenarios)
    ]
    return Design(
        runs, seed, target or TARGET, (wider or looks)[-1], computed, looks, scenarios, notices
    )
