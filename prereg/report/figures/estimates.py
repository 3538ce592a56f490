"""Estimates with their 95% intervals: against a null region, or as a forest plot."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prereg.plan.plan import Plan
from prereg.report.figures.plot import (
    BLUE,
    GREY,
    INK,
    PALE,
    Plot,
    shortened,
)
from prereg.results.analysis import Estimate
from prereg.results.findings import NullRegion


class _Interval(NamedTuple):
    """One row. A `weight` sizes its dot, and None draws a combination's diamond."""

    label: str
    lower: float
    estimate: float
    upper: float
    weight: float | None

    @classmethod
    def of(cls, label: str, found: Estimate, weight: float | None) -> "_Interval":
        assert found.lower is not None and found.estimate is not None and found.upper is not None
        return cls(label, found.lower, found.estimate, found.upper, weight)


def _canvas(
    rows: Sequence[_Interval], also: Sequence[float], margins: tuple[int, int, int, int], spare: int
) -> Plot:
    """Return a plot that takes in zero, the intervals and other values, with `spare` height."""
    ends = [0, *also, *(end for row in rows for end in (row.lower, row.upper))]
    low, high = min(ends), max(ends)
    span = (low - (high - low) / 12, high + (high - low) / 12)
    size = (340, margins[1] + margins[3] + 24 * len(rows) + spare)
    return Plot("Estimates with 95% intervals", span, (0.5, len(rows) + 0.5), size, margins)


def _draw(plot: Plot, row: _Interval, y: float) -> None:
    left, middle, right = plot.x(row.lower), plot.x(row.estimate), plot.x(row.upper)
    if row.weight is None:
        plot.path([(left, y), (middle, y - 6), (right, y), (middle, y + 6), (left, y)], fill=INK)
    else:
        plot.path([(left, y), (right, y)], BLUE, 1.8)
        plot.dot(middle, y, 2.5 + 4 * math.sqrt(row.weight), BLUE)


def null_region(effect: Estimate, region: NullRegion, axis: str) -> Plot:
    """Return an estimate and its interval, against the null region."""
    row = _Interval.of("", effect, None if effect.weights else 0.1)
    plot = _canvas([row], [region.lower, region.upper], (20, 26, 20, 42), spare=20)
    plot.box(plot.x(region.lower), plot.top, plot.x(region.upper), plot.bottom, PALE)
    plot.legend([("Null region", PALE, "area"), ("95% interval", BLUE, "")])
    plot.upright(0, GREY, "2 3")
    _draw(plot, row, plot.y(1))
    plot.x_axis(axis)
    return plot


def forest(plan: Plan, key: str, estimates: Mapping[str, Estimate]) -> Plot:
    """Return the parts of a combination, each sized by its weight, and the combination itself."""
    weights, own = estimates[key].weights or {}, plan.quantities[key]
    rows = [_Interval.of(plan.quantities[x].label, estimates[x], weights[x]) for x in weights]
    rows.append(_Interval.of("Combined", estimates[key], None))
    plot = _canvas(rows, [], (112, 8, 12, 42), spare=0)
    plot.upright(0, GREY, "2 3")
    for index, row in enumerate(rows):
        y = plot.y(len(rows) - index)
        _draw(plot, row, y)
        plot.label(plot.left - 6, y + 3.5, shortened(row.label, 18), "end")
    plot.x_axis(f"{own.label} ({own.unit})" if own.unit else own.label)
    return plot
