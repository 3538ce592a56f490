"""Means, correlations and slopes over participants."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prereg.errors import InputError, listing, quoted, refuse, suggest
from prereg.evidence.densities import Real
from prereg.formula.evaluate import is_true
from prereg.formula.labels import Labels, as_labels
from prereg.formula.show import show
from prereg.plan.model import Estimator, Quantity
from prereg.raw.frame import pick, present
from prereg.raw.rows import Rows
from prereg.results import Json

_BINS = 14


class Sample(NamedTuple):
    """The complete rows behind a quantity. `scores` has a row for each formula."""

    scores: Real
    cells: Real
    people: Labels
    missing: int

    def take(self, rows: Real) -> "Sample":
        return Sample(self.scores[:, rows], self.cells[rows], pick(self.people, rows), 0)


def coded(rows: Rows, column: str, chosen: Real, values: dict[str, float], where: str) -> Real:
    """Each row's value for its level. A level that has none is an error."""
    labels = as_labels(pick(rows.lookup(column), chosen))
    for level in sorted(present(labels)):
        if level not in values:
            raise refuse(
                rows.place,
                f"{quoted(column)} has the level {quoted(level)}, which isn't in {where}.",
                f"{suggest(level, values)} Mend the data, list the level, or leave its rows out.",
                private=True,
            )
    return labels.mapped([values.get(level, np.nan) for level in labels.levels], np.nan)


def sample(rows: Rows, estimator: Estimator) -> Sample:
    chosen = np.arange(rows.frame.size)
    if estimator.where:
        chosen = is_true(rows.column(estimator.where, "condition")).nonzero()[0]
    people = rows.identified(chosen)
    if (most := np.bincount(people.codes).max(initial=0)) > 1:
        raise refuse(
            rows.place,
            f"{quoted(estimator.table)} has up to {most:,} rows for one participant, and counting "
            "them as people would overstate the evidence.",
            f'Summarise it by {rows.frame.participant} first, pick one row with "where", or fit a '
            "mixed model.",
        )
    scores = np.array([rows.column(score, "number")[chosen] for score in estimator.scores])
    cells = np.zeros(chosen.size)
    if estimator.factor:
        numbers = {level: float(index) for index, level in enumerate(estimator.weights)}
        cells = coded(rows, estimator.factor, chosen, numbers, '"between"')
    complete = ~np.isnan(scores).any(axis=0) & ~np.isnan(cells)
    whole = Sample(scores, cells, people, 0).take(complete)
    return whole._replace(missing=int((~complete).sum()))


def _too_few(quantity: Quantity, who: str, count: int, least: int) -> InputError:
    message = f"{quoted(quantity.name)} needs {least} complete rows{who}, and has {count}."
    return refuse(quantity.place, message, "Check the exclusions, the levels and missing values.")


def _no_spread(quantity: Quantity) -> InputError:
    return refuse(
        quantity.place,
        f"{quoted(quantity.name)} has no SE: a score doesn't vary, or follows from the others.",
        "Check its formulas.",
    )


def _spread(x: Real) -> float:
    """The SD, or 0 where it is only rounding error."""
    sd = float(x.std(ddof=1))
    return sd if sd > 1e-13 * abs(x.mean()) else 0.0


def _means(quantity: Quantity, estimator: Estimator, data: Sample) -> dict[str, float]:
    key, values, varies = quantity.name, {}, False
    for index, (level, weight) in enumerate((estimator.weights or {"": 1.0}).items()):
        x = data.scores[0, data.cells == index]
        if x.size < 2 and not (weight or quantity.pooled):
            continue
        if x.size < 2:
            raise _too_few(quantity, f" in {quoted(level)}" * bool(level), x.size, 2)
        owner = f"{key}.groups.{level}" if estimator.weights else key
        values[f"{owner}.mean" if estimator.weights else key] = float(x.mean())
        values |= {f"{owner}.sd": _spread(x), f"{owner}.n": x.size}
        varies |= bool(weight and _spread(x))
    if not varies:
        raise _no_spread(quantity)
    return values


def estimate(quantity: Quantity, estimator: Estimator, data: Sample) -> dict[str, float]:
    """What the table gives, under the keys that the plan's steps read."""
    if estimator.kind == "mean":
        return _means(quantity, estimator, data)
    key, (count, n) = quantity.name, data.scores.shape
    if n < (least := max(count + 1, 4)):
        raise _too_few(quantity, "", n, least)
    sds = np.array([_spread(x) for x in data.scores])
    if not sds.all():
        raise _no_spread(quantity)
    z = ((data.scores - data.scores.mean(axis=1, keepdims=True)) / sds[:, None]).T
    # With the outcome last and the predictor next to last, QR holds the slope and its SE.
    r: Real = np.linalg.qr(z[:, ::-1], mode="r")
    if np.abs(np.diag(r)).min() < 1e-7 * np.sqrt(n):
        raise _no_spread(quantity)
    slope, df = float(r[-2, -1] / r[-2, -2]), n - count
    if estimator.kind == "correlation":
        return {f"{key}.r": slope, f"{key}.n": n}
    unit, se = float(sds[0] / sds[1]), abs(float(r[-1, -1] / r[-2, -2])) / df**0.5
    return {key: slope * unit, f"{key}.se": se * unit, f"{key}.df": df, f"{key}.n": n}


def _edges(x: Real) -> Real:
    distinct = np.unique(x)
    if distinct.size <= _BINS + 6 and (np.diff(distinct) % 1 == 0).all() and np.ptp(x) <= _BINS + 6:
        return np.arange(distinct[0] - 0.5, distinct[-1] + 1)
    # Round edges, so that no participant's own score shows.
    width = max(np.ptp(x), 1e-9 * np.abs(x).max(), 1e-200) / _BINS
    unit = 10.0 ** np.floor(np.log10(width))
    width = unit * next(step for step in (1, 2, 2.5, 5, 10, 20) if step * unit >= width)
    return width * np.arange(np.floor(x.min() / width) - 1e-9, np.floor(x.max() / width) + 1.5)


def described(labels: Sequence[str], scores: Sequence[Real], edges: Real = None) -> list[Json]:
    """Descriptives and a histogram of each set of scores. Counts, never the scores themselves."""
    found = []
    for label, x in zip(labels, scores, strict=True):
        if x.size > 1:
            own = _edges(x) if edges is None else edges
            found.append(
                {"label": label, "n": x.size, "mean": float(x.mean()), "sd": float(x.std(ddof=1))}
                | {"range": own[[0, -1]].tolist(), "counts": np.histogram(x, own)[0].tolist()}
            )
    return found


def summary(quantity: Quantity, estimator: Estimator, data: Sample) -> Json:
    values, names = estimate(quantity, estimator, data), [show(x) for x in estimator.scores]
    grid = None
    if estimator.kind == "mean":
        method = f"mean of {names[0]}" + f" by {estimator.factor}" * bool(estimator.factor)
        labels = list(estimator.weights) or names
        cells = [data.scores[0, data.cells == index] for index in range(len(labels))]
        scores = described(labels, cells, _edges(data.scores[0]))
    else:
        method = (
            f"{estimator.kind} of {names[0]} "
            f"{'on' if estimator.kind == 'slope' else 'and'} {names[1]}"
        )
        method += f", controlling for {listing(names[2:])}" * bool(names[2:])
        y, x = data.scores[:2]
        scores = described(names[:2], [y, x])
        grid = np.histogram2d(y, x, [_edges(y), _edges(x)])[0].astype(int).tolist()
    method += f", where {show(estimator.where)}" if estimator.where else ""
    return {
        "method": method,
        "values": values,
        "missing": data.missing,
        "scores": scores,
        "grid": grid,
    }
