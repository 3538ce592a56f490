"""Means, correlations and slopes over participants."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Floats, Integers
from prereg.base.errors import InputError, listing, quoted, refuse, suggest
from prereg.data.raw.estimates.descriptives import Participants, Scored, Subject
from prereg.data.raw.frame import pick, present
from prereg.data.raw.steps.rows import Rows
from prereg.formula.labels import Labels, as_labels
from prereg.formula.show import show
from prereg.plan.quantities.quantity import Estimator, EstimatorKind, Quantity
from prereg.results.measured import Measurement


class CompleteRows(NamedTuple):
    """The complete rows behind a quantity. `scores` has a row for each formula."""

    scores: Floats
    cells: Floats
    people: Labels
    missing: int

    def take(self, rows: Bools) -> "CompleteRows":
        """Return some of the rows."""
        return CompleteRows(self.scores[:, rows], self.cells[rows], self.people.take(rows), 0)


def coded(
    rows: Rows, column: str, chosen: Integers | slice, values: Mapping[str, float], where: str
) -> Floats:
    """Return each row's value for its level. A level that has none is an error."""
    labels = as_labels(pick(rows.lookup(column), chosen), values)
    for level in sorted(present(labels)):
        if level not in values:
            raise refuse(
                rows.place,
                f"{quoted(column)} has the level {quoted(level)}, which isn't in {where}.",
                f"{suggest(level, values)} Mend the data, list the level, or leave its rows out.",
                private=True,
            )
    return labels.mapped([values.get(level) for level in labels.levels])


def sample(rows: Rows, estimator: Estimator) -> CompleteRows:
    """Return the rows that an estimator uses, which must each be a different person's."""
    live = np.ones(rows.frame.size, bool)
    if estimator.where:
        live = rows.truths(estimator.where)[0]
    chosen = np.flatnonzero(live)
    scores = np.array([rows.numbers(score, live)[chosen] for score in estimator.scores])
    people = rows.identified(chosen)
    if (most := np.bincount(people.codes).max(initial=0)) > 1:
        raise refuse(
            rows.place,
            f"{quoted(estimator.table)} has up to {most:,} rows for one participant, and counting "
            "them as people would overstate the evidence.",
            f'Summarise it by {rows.frame.participant} first, pick one row with "where", or fit a '
            "mixed model.",
        )
    cells = np.zeros(chosen.size)
    if estimator.factor:
        numbers = {level: float(index) for index, level in enumerate(estimator.weights)}
        cells = coded(rows, estimator.factor, chosen, numbers, '"between"')
    complete = ~np.isnan(scores).any(axis=0) & ~np.isnan(cells)
    whole = CompleteRows(scores, cells, people, 0).take(complete)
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


def _spread(x: Floats) -> float:
    """Return the SD, or 0 where it is only rounding error."""
    sd = float(x.std(ddof=1))
    return sd if sd > 1e-13 * abs(x.mean()) else 0.0


def _means(quantity: Quantity, estimator: Estimator, data: CompleteRows) -> dict[str, float]:
    key, varies = quantity.name, False
    values: dict[str, float] = {}
    for index, (level, weight) in enumerate((estimator.weights or {"": 1.0}).items()):
        x = data.scores[0, data.cells == index]
        owner = f"{key}.groups.{level}" if estimator.weights else key
        if not (weight or quantity.pooled):
            values[f"{owner}.n"] = x.size
            continue
        if x.size < 2:
            raise _too_few(quantity, f" in {quoted(level)}" if level else "", x.size, 2)
        if weight:
            values[f"{owner}.mean" if estimator.weights else key] = float(x.mean())
        values |= {f"{owner}.sd": _spread(x), f"{owner}.n": x.size}
        varies |= bool(weight and _spread(x))
    if not varies:
        raise _no_spread(quantity)
    return values


def estimate(quantity: Quantity, data: CompleteRows) -> dict[str, float]:
    """Return what the table gives, under the keys that the plan's steps read."""
    estimator = quantity.estimator
    assert estimator
    if estimator.kind is EstimatorKind.MEAN:
        return _means(quantity, estimator, data)
    key, (count, n) = quantity.name, data.scores.shape
    if n < (least := max(count + 1, 4)):
        raise _too_few(quantity, "", n, least)
    sds = np.array([_spread(x) for x in data.scores])
    if not sds.all():
        raise _no_spread(quantity)
    z = ((data.scores - data.scores.mean(axis=1, keepdims=True)) / sds[:, None]).T
    # With the outcome last and the predictor next to last, QR holds the slope and its SE.
    r = np.asarray(np.linalg.qr(z[:, ::-1], mode="r"))
    if np.abs(np.diag(r)).min() < 1e-7 * np.sqrt(n):
        raise _no_spread(quantity)
    slope, df = float(r[-2, -1] / r[-2, -2]), n - count
    if estimator.kind is EstimatorKind.CORRELATION:
        return {f"{key}.r": slope, f"{key}.n": n}
    unit, se = float(sds[0] / sds[1]), abs(float(r[-1, -1] / r[-2, -2])) / df**0.5
    return {key: slope * unit, f"{key}.se": se * unit, f"{key}.df": df, f"{key}.n": n}


def _method(estimator: Estimator) -> str:
    names = [show(score) for score in estimator.scores]
    method = f"{estimator.kind} of {names[0]}"
    if estimator.factor:
        method += f" by {estimator.factor}"
    if names[1:]:
        method += f" {'on' if estimator.kind == 'slope' else 'and'} {names[1]}"
    if names[2:]:
        method += f", controlling for {listing(names[2:])}"
    if estimator.where:
        method += f", where {show(estimator.where)}"
    return method


def measurement(quantity: Quantity, data: CompleteRows) -> Measurement:
    """Return what the plan asks of a sample, as yet without descriptives."""
    assert quantity.estimator
    method, values = _method(quantity.estimator), estimate(quantity, data)
    return Measurement(method=method, values=values, missing=data.missing, scores=[], grid=None)


def subject(quantity: Quantity, data: CompleteRows) -> Subject:
    """Return the scores that a report may describe."""
    estimator = quantity.estimator
    assert estimator
    names = [show(score) for score in estimator.scores]
    if estimator.kind is not EstimatorKind.MEAN:
        people = Participants(present(data.people))
        pair = [Scored(x, x, own, people) for x, own in zip(names[:2], data.scores, strict=False)]
        return Subject(pair, together=True)
    parts = []
    for index, (level, weight) in enumerate((estimator.weights or {names[0]: 1}).items()):
        own = data.take(data.cells == index)
        people = Participants(present(own.people))
        parts.append(Scored(level, names[0], own.scores[0], people, asked=bool(weight)))
    return Subject([part for part in parts if part.people])
