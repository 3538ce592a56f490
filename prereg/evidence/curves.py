"""What the figures and the slider show. Everything is for one study, in standard errors."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Floats, Integers, Values
from prereg.evidence import roots
from prereg.evidence.marginal import log_bf, log_likelihood
from prereg.evidence.regions import Family, log_distinct
from prereg.evidence.shape import Shape
from prereg.evidence.verdicts import Threshold


class Stretch(NamedTuple):
    """The estimates from `low` to `high`, and the code of the verdict that they give."""

    low: float
    high: float
    verdict: int


def _relative_heights(logs: Values) -> Floats:
    values = np.asarray(logs)
    if values.max() == -np.inf:
        return np.zeros_like(values)
    heights: Floats = np.exp(values - values.max())
    return heights


def densities(
    z: float, df: float | None, h1: Shape, h0: Shape | None
) -> tuple[Floats, list[Floats]]:
    """Return effects, and at each the heights of the likelihood, H1 and H0. The highest is 1."""
    models = [h1] if h0 is None else [h1, h0]
    spans = [(z - 4, z + 4)]
    edges = [0.0]
    for model in models:
        low, high = map(float, model.bulk())
        margin = (high - low) * (0.05 if model.flat else 0.2)
        spans.append((low if model.cut else low - margin, high + margin))
        if model.flat:
            edges += [low, high]
    left, right = min(-1, *(span[0] for span in spans)), max(1, *(span[1] for span in spans))
    # A point on each side of an edge draws it upright.
    sides = [edge + (right - left) * side for edge in edges for side in (-1e-5, 1e-5)]
    parts = [np.linspace(low, high, 41) for low, high in [(left, right), *spans]]
    effects = np.unique(np.concatenate([*parts, sides]))
    logs = [log_likelihood(z - effects, df), *(model.log_density(effects) for model in models)]
    return effects, [_relative_heights(values) for values in logs]


def bf_by_size(
    z: float, df: float | None, models: Family, h0: Shape | None, log_limits: Floats
) -> tuple[Floats, Floats]:
    """Return sizes of H1 and ln B at each. The size used and the region's limits are among them."""
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        knots = np.log((np.exp(log_limits) - models.base) / models.unit)
    knots = knots[np.abs(knots) < 16]
    low, high = min([-4.7, *(knots - 0.7)]), max([4.7, *(knots + 0.7)])
    grid = np.concatenate([np.arange(-47, 48, 0.625) / 10, np.linspace(low, high, 41)])
    marked = np.append(knots, 0.0)
    clear = np.abs(grid[:, None] - marked).min(axis=1) > 0.005
    logs = np.union1d(np.round(grid[clear], 2), marked)
    if h0 is not None:
        # Where H1 is mostly inside H0 there is no verdict, so the curve ends.
        least, most = log_distinct(models, h0, 1)[:, 0]
        logs = logs[(logs >= least - 1e-6) & (logs <= most + 1e-6)]
    k = np.exp(logs)
    return models.base + k * models.unit, np.asarray(log_bf(z, df, models.at(k), h0))


def stretches(
    z: float, df: float | None, h1: Shape, h0: Shape | None, threshold: Threshold
) -> list[Stretch]:
    """Return the verdict for each stretch of estimates, to 8 SEs beyond H1, H0 and the estimate."""

    def log_bf_at(estimates: Floats, _rows: Integers | None = None) -> Floats:
        return np.asarray(log_bf(estimates, df, h1, h0))

    marks = np.clip(np.array([0.0, z, *h1.bulk(), *(h0.bulk() if h0 else ())]), -1e5, 1e5)
    left, right = marks.min() - 8, marks.max() + 8
    x = np.unique(np.concatenate([np.linspace(left, right, 41), np.linspace(-8, 8, 65), marks]))
    y = log_bf_at(x)
    above, below = threshold.logs
    before_crossing = [np.flatnonzero(np.diff(side)) for side in (y > above, y < below)]
    level = np.repeat([above, below], [len(found) for found in before_crossing])
    pair = np.concatenate(before_crossing) + np.array([[0], [1]])
    crossings = roots.crossing(log_bf_at, pair[0], level, x[pair], y[pair])
    edges = np.unique([left, right, 0.0, *crossings])
    verdicts = threshold.verdict(log_bf_at((edges[1:] + edges[:-1]) / 2))
    spans = zip(pairwise(edges.tolist()), verdicts.tolist(), strict=True)
    return [Stretch(low, high, verdict) for (low, high), verdict in spans]
