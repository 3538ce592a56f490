"""Finds where smooth curves cross a level, for many curves at once."""

from collections.abc import Callable

import numpy as np

from prereg.base.arrays import Floats, Integers, Values

# Takes points and, for each, the number of the curve to evaluate there.
Functions = Callable[[Floats, Integers], Values]

_FRACTIONS = np.linspace(0, 1, 13)


def crossing(f: Functions, rows: Integers, level: Floats, ends: Floats, values: Floats) -> Floats:
    """Return the root of f = level between each pair of `ends`, by the Anderson-Björck secant."""
    (a, b), (fa, fb) = ends, values - level
    roots = np.empty(len(rows))
    unsolved = np.arange(len(rows))
    for turn in range(120):
        if not unsolved.size:
            break
        # Halving now and then ends the search even on a cliff, where secants crawl.
        x = (a + b) / 2 if turn > 8 and turn % 2 else b - fb * (b - a) / (fb - fa)
        fx = f(x, rows) - level
        roots[unsolved] = x
        same = (fx > 0) == (fb > 0)
        shrink = 1 - fx / np.where(fb == 0, 1, fb)
        fa = np.where(same, fa * np.where(shrink > 0, shrink, 0.5), fb)
        a = np.where(same, a, b)
        going = (np.abs(fx * (x - b)) > 1e-10 * np.abs(fx - fb)) & (np.abs(x - a) > 1e-10)
        b, fb = x, fx
        if not going.all():
            unsolved, rows, level, a, b, fa, fb = (
                column[going] for column in (unsolved, rows, level, a, b, fa, fb)
            )
    return roots


def expose_peaks(f: Functions, x: Floats, y: Floats, floor: Floats, ceiling: Floats) -> None:
    """Move grid points onto peaks and troughs that may leave a band between two points.

    `x` and `y` hold one curve a row, and are changed in place.
    """
    rise, fall = y[:, 1:-1] - y[:, :-2], y[:, 1:-1] - y[:, 2:]
    slack = np.abs(rise) + np.abs(fall)
    room = np.where(rise > 0, ceiling[:, None] - y[:, 1:-1], y[:, 1:-1] - floor[:, None])
    rows, points = np.nonzero((rise * fall > 0) & (room >= 0) & (room < slack) & (slack > 1e-9))
    points += 1
    sign = np.sign(y[rows, points] - y[rows, points - 1])
    level = np.where(sign > 0, ceiling[rows], floor[rows])
    left, right = x[rows, points - 1], x[rows, points + 1]
    for _ in range(14):
        if not rows.size:
            return
        grid = left[:, None] + (right - left)[:, None] * _FRACTIONS
        values = np.reshape(f(grid.ravel(), rows.repeat(_FRACTIONS.size)), grid.shape)
        excess = sign[:, None] * (values - level[:, None])
        each, best = np.arange(rows.size), excess[:, 1:-1].argmax(axis=1) + 1
        top = excess[each, best]
        out = top > 0
        x[rows[out], points[out]] = grid[each, best][out]
        y[rows[out], points[out]] = values[each, best][out]
        going = ~out & (-top < 2 * top - excess[each, best - 1] - excess[each, best + 1])
        left, right = grid[each, best - 1], grid[each, best + 1]
        rows, points, sign, level, left, right = (
            column[going] for column in (rows, points, sign, level, left, right)
        )
