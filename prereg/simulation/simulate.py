"""Simulates whole studies, with SEs estimated and rules resolved afresh at every look."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from prereg.engine.decide import MEDIATIONS
from prereg.engine.stopping import finished
from prereg.evidence.densities import Real
from prereg.evidence.verdicts import VERDICTS
from prereg.simulation.people import Cell
from prereg.simulation.sampler import World

# How many values may be held at once, which bounds memory whatever the number of runs.
_BUDGET = 5_000_000
_MOST_AT_ONCE = 20_000


class Tally(NamedTuple):
    """`verdicts[look, test, verdict]` counts studies, were that look the last."""

    verdicts: Real
    stopped: Real
    mediations: Real
    computed: list[int]


def _counts(verdicts: Real, rows: Real = slice(None)) -> Real:
    return np.array([np.bincount(each[rows], minlength=len(VERDICTS)) for each in verdicts])


def _batch(
    world: World,
    looks: Sequence[int],
    size: int,
    rng: np.random.Generator,
    tally: Tally,
    stops: bool,
    advance: Callable[[int], object],
) -> None:
    plan, active = world.plan, size
    cells = {cell: Cell(plan.groups[cell[0]], size) for cell in world.cells}
    for index, n in enumerate(looks):
        advance(size)
        if not active:
            continue
        trace = world.trace(
            {cell: cells[cell].grow(own, rng) for cell, own in world.sizes(n)}, active
        )
        verdicts = [trace.tests[key].verdict for key in plan.tests]
        tally.verdicts[index] += _counts(verdicts)
        done = np.full(active, n == looks[-1])
        if stops and n < looks[-1]:
            done = np.logical_and.reduce(list(finished(trace, world.sampling).values()))
        tally.computed[0] += trace.computed
        if done.any():
            tally.verdicts[index + 1 :] += _counts(verdicts, done)
            tally.stopped[index] += done.sum()
            for row, mediation in zip(tally.mediations, plan.mediations.values(), strict=True):
                row += np.bincount(trace.mediation(mediation)[done], minlength=len(MEDIATIONS))
            going = (~done).nonzero()[0]
            for cell in cells.values():
                cell.keep(going)
            active = going.size


def simulate(
    world: World,
    looks: Sequence[int],
    runs: int,
    seed: int,
    advance: Callable[[int], object],
    stops: bool = True,
) -> Tally:
    plan = world.plan
    tally = Tally(
        np.zeros((len(looks), len(plan.tests), len(VERDICTS)), int),
        np.zeros(len(looks), int),
        np.zeros((len(plan.mediations), len(MEDIATIONS)), int),
        [0],
    )
    per_study = len(plan.steps) + 10 * len(plan.tests)
    per_study += sum(3 * len(plan.groups[group].sd) ** 2 for group, _ in world.cells)
    size = max(1, min(_MOST_AT_ONCE, _BUDGET // per_study))
    # Seeded by name, so that adding or moving a scenario leaves the others as they were.
    rng = np.random.default_rng([seed, *world.name.encode()])
    for start in range(0, runs, size):
        _batch(world, looks, min(size, runs - start), rng, tally, stops, advance)
    return tally
