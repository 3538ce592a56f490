"""What the figures and the slider show. Everything is for one study, in standard errors."""

from itertools import pairwise

import numpy as np

from prereg.evidence import roots
from prereg.evidence.densities import Real
from prereg.evidence.marginal import log_bf, log_likelihood
from prereg.evidence.regions import Family, log_distinct
from prereg.evidence.shape import Shape
from prereg.evidence.verdicts import Threshold


def densities(z: float, df: float, h1: Shape, h0: Shape | None) -> tuple[Real, list[Real]]:
    """Effects, and at each the heights of the likelihood, H1 and H0, with 1 as the highest."""
    models = [h1] if h0 is None else [h1, h0]
    spans = [(z - 4, z + 4)]
    edges = [0.0]
    for model in models:
        low, high = model.bulk()
        margin = (high - low) * (0.05 if model.flat else 0.2)
        spans.append((low - margin * (not model.cut), high + margin))
        edges += [low, high] if model.flat else []
    left, right = min(-1, *(span[0] for span in spans)), max(1, *(span[1] for span in spans))
    # A point on each side of an edge draws it upright.
    sides = [edge + (right - left) * side for edge in edges for side in (-1e-5, 1e-5)]
    parts = [np.linspace(low, high, 41) for low, high in [(left, right), *spans]]
    x = np.unique(np.concatenate([*parts, sides]))
    logs = [log_likelihood(z - x, df), *(model.log_density(x) for model in models)]
    return x, [
        np.exp(values - values.max()) if values.max() > -np.inf else 0 * x for values in logs
    ]


def bf_by_size(
    z: float, df: float, models: Family, h0: Shape | None, log_limits: Real
) -> tuple[Real, Real]:
    """Sizes of H1 and ln B at each, with the registered size and the region's limits among them."""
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
    return models.base + k * models.unit, log_bf(z, df, models.at(k), h0)


def bands(
    z: float, df: float, h1: Shape, h0: Shape | None, threshold: Threshold
) -> list[tuple[float, float, int]]:
    """The verdict for each stretch of estimates, out to 8 SEs beyond H1, H0 and the estimate."""

    def f(x: Real, _: Real = None) -> Real:
        return log_bf(x, df, h1, h0)

    marks = [0.0, z, *h1.bulk(), *(h0.bulk() if h0 else ())]
    marks = list(np.clip(marks, -1e5, 1e5))
    left, right = min(marks) - 8, max(marks) + 8
    near = np.linspace(-8, 8, 65)
    x = np.unique(np.concatenate([np.linspace(left, right, 41), near, marks]))
    y = f(x)
    above, below = threshold.logs
    steps = [np.nonzero(np.diff(side))[0] for side in (y > above, y < below)]
    level = np.repeat([above, below], [len(found) for found in steps])
    pair = np.concatenate(steps) + np.array([[0], [1]])
    edges = np.sort([left, right, *roots.crossing(f, pair[0], level, x[pair], y[pair])])
    edges = np.unique(np.append(edges, 0.0))
    verdicts = threshold.verdict(f((edges[1:] + edges[:-1]) / 2))
    return [(*span, int(v)) for span, v in zip(pairwise(edges.tolist()), verdicts, strict=True)]
