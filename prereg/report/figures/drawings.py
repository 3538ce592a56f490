"""The figures of a test, drawn from the curves in the results."""

import math
from collections.abc import Sequence

from prereg.plan.model import Plan
from prereg.report import numbers, words
from prereg.report.figures.plot import (
    BLUE,
    GREY,
    INK,
    PALE,
    RED,
    TINT,
    Plot,
    decade_ticks,
    shortened,
)
from prereg.results.found import Json

_LN10 = math.log(10)
_STRIP = {"h1": (BLUE, "#fff", "H1"), "h0": ("#b5b5b5", INK, "H0")}


def models(test: Json, axis: str) -> Plot:
    curves = test["curves"]
    x = curves["effect"]
    plot = Plot(
        "The model of H1 and the likelihood", (x[0], x[-1]), (0, 1.04), margins=(50, 26, 12, 58)
    )
    area = zip(map(plot.x, [x[0], *x, x[-1]]), map(plot.y, [0, *curves["h1"], 0]), strict=True)
    plot.path(area, "none", fill=TINT)
    if curves["h0"]:
        plot.curve(x, curves["h0"], GREY, "1.5 2.5")
    else:
        plot.upright(0, GREY, "1.5 2.5", 1.8)
    plot.curve(x, curves["h1"], BLUE)
    plot.curve(x, curves["likelihood"], RED, "6 3")
    right = float(plot.left)
    for band in test["bands"]:
        left, right = right, plot.x(band["high"])
        fill, ink, name = _STRIP.get(band["verdict"], ("#fff", INK, "?"))
        plot.box(left, plot.bottom + 3, right, plot.bottom + 16, fill, GREY)
        if right - left > 3 + 7 * len(name):
            plot.label((left + right) / 2, plot.bottom + 13.3, name, fill=ink)
    plot.label(plot.left - 5, plot.bottom + 13.3, "Verdict", "end")
    plot.x_axis(axis, below=16)
    plot.y_axis("Relative height", [(0.5, "0.5"), (1, "1")])
    plot.legend([("H1", BLUE, ""), ("H0", GREY, "1.5 2.5"), ("Likelihood", RED, "6 3")])
    return plot


def _bf_plot(title: str, x: tuple[float, float], logs: Sequence[float], threshold: Json) -> Plot:
    edges = [math.log10(edge) for edge in threshold.values()]
    low, high = min(*edges, *logs) - 0.25, max(*edges, *logs) + 0.25
    return Plot(title, x, (low, high), margins=(50, 26, 30, 42))


def _bf_axis(plot: Plot, threshold: Json) -> None:
    apart = plot.y(math.log10(threshold["below"])) - plot.y(math.log10(threshold["above"]))
    for side, edge in threshold.items():
        plot.level(math.log10(edge))
        nudge = max(0, 11 - apart) / 2 * (1 if side == "below" else -1)
        plot.label(
            plot.right + 3,
            plot.y(math.log10(edge)) + 3.5 + nudge,
            numbers.threshold(edge),
            "start",
            GREY,
        )
    plot.y_axis("Bayes factor", decade_ticks(*plot.y_range, fractions=True))


def size_name(test: Json) -> str:
    varies = test["region"]["varies"]
    return words.PARAMETERS.get(varies, varies)


def robustness(test: Json, unit: str) -> Plot:
    curves, region, own = test["curves"], test["region"], test["log_bf"] / _LN10
    x = [math.log10(size) for size in curves["size"]]
    y = [value / _LN10 for value in curves["log_bf"]]
    floor = min(own - 2, math.log10(test["threshold"]["below"]) - 2)
    plot = _bf_plot(
        "B against the size of H1", (x[0], x[-1]), [max(min(y), floor), max(y)], test["threshold"]
    )
    left = plot.left if region["log_low"] is None else plot.x(region["log_low"] / _LN10)
    right = plot.right if region["log_high"] is None else plot.x(region["log_high"] / _LN10)
    plot.box(left, plot.top, right, plot.bottom, PALE)
    _bf_axis(plot, test["threshold"])
    shown = [i for i, value in enumerate(y) if value >= plot.y_range[0]]
    part = slice(max(shown[0] - 1, 0), shown[-1] + 2)
    plot.curve(x[part], y[part], BLUE)
    plot.dot(plot.x(math.log10(curves["registered_size"])), plot.y(own))
    legend = [("Robustness region", PALE, "area")]
    if plausible := test["plausible"]:
        ends = [plot.x(math.log10(max(plausible[end], 1e-300))) for end in ("low", "high")]
        plot.path([(end, plot.bottom - 4) for end in ends], RED, 4)
        legend.append(("Plausible", RED, ""))
    name = size_name(test)
    plot.x_axis(f"{name[0].upper()}{name[1:]} of H1{unit}", decade_ticks(*plot.x_range))
    plot.legend(legend)
    return plot


def course(test: Json) -> Plot:
    n, y = test["course"]["n"], [value / _LN10 for value in test["course"]["log_bf"]]
    plot = _bf_plot("B at each planned look", (n[0], n[-1]), y, test["threshold"])
    _bf_axis(plot, test["threshold"])
    plot.curve(n, y, BLUE)
    for size, value in zip(n, y, strict=True) if len(n) < 40 else ():
        plot.dot(plot.x(size), plot.y(value), 2.5, BLUE)
    plot.x_axis("Sample size")
    return plot


def intervals(rows: Sequence[tuple[str, Json]], axis: str, region: Json | None = None) -> Plot:
    """Estimates with their 95% intervals: against a null region, or as a forest plot."""
    ends = [
        each[end]
        for each in [*(row for _, row in rows), *([region] if region else [])]
        for end in ("lower", "upper")
    ]
    low, high = min(0, *ends), max(0, *ends)
    span = (low - (high - low) / 12, high + (high - low) / 12)
    margins = (20, 26, 20, 42) if region else (112, 8, 12, 42)
    height = margins[1] + margins[3] + 24 * len(rows) + 20 * bool(region)
    plot = Plot(
        "Estimates with 95% intervals", span, (0.5, len(rows) + 0.5), (340, height), margins
    )
    if region:
        plot.box(plot.x(region["lower"]), plot.top, plot.x(region["upper"]), plot.bottom, PALE)
        plot.legend([("Null region", PALE, "area"), ("95% interval", BLUE, "")])
    plot.upright(0, GREY, "2 3")
    for index, (label, row) in enumerate(rows):
        y, (left, middle, right) = (
            plot.y(len(rows) - index),
            (plot.x(row[k]) for k in ("lower", "estimate", "upper")),
        )
        if row["weights"] and index == len(rows) - 1:
            plot.path(
                [(left, y), (middle, y - 6), (right, y), (middle, y + 6), (left, y)], fill=INK
            )
        else:
            plot.path([(left, y), (right, y)], BLUE, 1.8)
            plot.dot(middle, y, 2.5 + 4 * math.sqrt(row.get("weight", 0.1)), BLUE)
        if not region:
            plot.label(plot.left - 6, y + 3.5, shortened(label, 18), "end")
    plot.x_axis(axis)
    return plot


def forest(plan: Plan, key: str, quantities: Json) -> Plot:
    weights, own = quantities[key]["weights"], plan.quantities[key]
    rows = [(plan.quantities[x].label, quantities[x] | {"weight": w}) for x, w in weights.items()]
    return intervals(
        [*rows, ("Combined", quantities[key])], own.label + f" ({own.unit})" * bool(own.unit)
    )


def paths(roles: Json, tests: Json) -> Plot:
    """A mediation. A solid arrow is evidence for a path, and a dotted one evidence against it."""
    plot = Plot("Path diagram", size=(340, 150))
    places = {"X": (30, 112), "M": (170, 22), "Y": (310, 112)}
    labels = {
        "first": ("XM", 88, 46, "end"),
        "second": ("MY", 252, 46, "start"),
        "direct": ("XY", 170, 128, "middle"),
    }
    for role, key in roles.items():
        test = tests[key]
        ends, x, y, anchor = labels[role]
        start, end = (complex(*places[each]) for each in ends)
        along = (end - start) / abs(end - start)
        tail, tip = start + 18 * along, end - 18 * along
        dash = {"h1": "", "h0": "1.5 3"}.get(test["verdict"], "7 4")
        plot.path([(z.real, z.imag) for z in (tail, tip - 7 * along)], BLUE, 1.8, dash)
        head = (tip, tip - along * (9 + 4j), tip - along * (9 - 4j))
        plot.path([(z.real, z.imag) for z in head], "none", fill=BLUE)
        value = (
            ""
            if test["log_bf"] is None
            else f"B = {numbers.bayes_factor(test['log_bf'], test['threshold'])}"
        )
        plot.label(x, y, words.STATES["verdict"][test["verdict"]], anchor)
        plot.label(x, y + 13, value, anchor)
    for name, (x, y) in places.items():
        plot.add("circle", cx=x, cy=y, r=15, fill="#fff", stroke=INK)
        plot.label(x, y + 4, name)
    return plot


def chances(looks: Sequence[int], shares: Json, target: float) -> Plot:
    plot = Plot("The chance of a verdict by each sample size", (looks[0], looks[-1]))
    plot.level(target)
    plot.curve(looks, shares["by_n"]["h1"], BLUE)
    plot.curve(looks, shares["by_n"]["h0"], RED, "6 3")
    plot.x_axis("Maximum sample size")
    plot.y_axis("Share of studies", [(k / 4, f"{25 * k}%") for k in range(5)])
    plot.legend([("Evidence for H1", BLUE, ""), ("Evidence for H0", RED, "6 3")])
    return plot


def histograms(scores: Sequence[Json], axis: str) -> Plot:
    """One row for each group, on a common axis. An outer bar is open, as it takes in all beyond."""
    low, high = min(x["range"][0] for x in scores), max(x["range"][1] for x in scores)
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
        start, step = each["range"][0], (each["range"][1] - each["range"][0]) / len(counts)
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


def scatter(summary: Json) -> Plot:
    """Counts on a grid, which show the relation without showing anyone's own scores."""
    (y, x), grid = summary["scores"][:2], summary["grid"]
    plot = Plot(
        "The two scores together", tuple(x["range"]), tuple(y["range"]), margins=(56, 10, 12, 42)
    )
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
