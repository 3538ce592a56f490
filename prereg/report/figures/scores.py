"""The scores behind a quantity, as counts of people."""

import math
from collections.abc import Sequence

from prereg.report.figures.plot import (
    BLUE,
    RED,
    TINT,
    Plot,
    shortened,
)
from prereg.results.measured import Measurement, Scores


def _range(scores: Scores) -> tuple[float, float]:
    assert scores["range"]
    low, high = scores["range"]
    return low, high


def histograms(scores: Sequence[Scores], axis: str) -> Plot:
    """Return a row for each group, on one axis. An outer bar is open: it takes in all beyond."""
    low, high = min(_range(x)[0] for x in scores), max(_range(x)[1] for x in scores)
    most = max(1, *(max(each["counts"]) for each in scores))
    tall = 120 if len(scores) == 1 else 70
    plot = Plot(
        "The spread of the scores",
        (low, high),
        size=(340, 50 + tall * len(scores)),
        margins=(34, 8, 12, 42),
    )
    for index, each in enumerate(scores):
        base, counts = plot.top + tall * (index + 1), each["counts"]
        start, step = _range(each)[0], (_range(each)[1] - _range(each)[0]) / len(counts)
        for at, count in enumerate(counts):
            if count:
                left, right = plot.x(start + at * step), plot.x(start + (at + 1) * step)
                fill = TINT if 0 < at < len(counts) - 1 else "#fff"
                plot.box(left, base - (tall - 20) * count / most, right, base, fill, BLUE)
        plot.path([(plot.left, base - tall + 20), (plot.left, base), (plot.right, base)])
        if each["mean"] is not None:
            mean = plot.x(each["mean"])
            plot.path([(mean, base - tall + 17), (mean, base)], RED, 1.8, "6 3")
        plot.label(plot.left - 4, base - tall + 24, str(most), "end")
        plot.label(plot.left - 4, base, "0", "end")
        if len(scores) > 1:
            plot.label(plot.left, base - tall + 13, shortened(each["label"], 44), "start")
    plot.x_axis(axis)
    return plot


def scatter(summary: Measurement) -> Plot:
    """Return counts on a grid, which show the relation without anyone's own scores."""
    (y, x), grid = summary["scores"][:2], summary["grid"]
    assert grid
    plot = Plot("The two scores together", _range(x), _range(y), margins=(56, 10, 12, 42))
    most = max(1, *map(max, grid))
    widest = min(16, 0.45 * (plot.bottom - plot.top) / max(len(grid), len(grid[0])))
    for row, counts in enumerate(grid):
        for column, count in enumerate(counts):
            if count:
                across = plot.left + (plot.right - plot.left) * (column + 0.5) / len(counts)
                up = plot.bottom - (plot.bottom - plot.top) * (row + 0.5) / len(grid)
                plot.dot(across, up, widest * math.sqrt(count / most), BLUE)
    plot.x_axis(x["label"])
    plot.y_axis(y["label"])
    return plot
