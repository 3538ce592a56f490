"""Says whether a manuscript's Bayes factors and regions follow from the inputs that it prints."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from prereg.base.arrays import Floats
from prereg.base.errors import ArgumentError, Problems, quoted
from prereg.base.numerals import Printed, read_printed
from prereg.results.claims import Audit, Claim, Reported, Slip
from prereg.review.audit.calculator import Batch, batches, calculate
from prereg.review.audit.rows import REPORTED, Row
from prereg.review.audit.slips import unrounded, usual_slips

# One row's printed figures, by the keys of REPORTED.
_Figures = Mapping[str, Printed]
# ln of each figure, with a row for each claim and a column for each rounding of its inputs.
_Logs = Mapping[str, Floats]
_BF, _REGION = ("bf",), ("low", "high")
# Rounded inputs excuse a figure that is out by up to half as much again.
_NEAR = 0.405


def _printed(rows: Sequence[Row]) -> list[dict[str, Printed]]:
    found: list[dict[str, Printed]] = [{} for _ in rows]
    problems = Problems()
    for own, row in zip(found, rows, strict=True):
        for figure, column in REPORTED.items():
            if printed := read_printed(row.written.get(column, "")):
                own[figure] = printed.inward(figure) if figure in _REGION else printed
            elif column in row.written:
                message = f"{quoted(row.written[column])} isn't a figure."
                remedy = "Copy it as printed: 0.42, 2.86e5, > 6 or inf."
                problems.error(row.places[column], message, remedy)
    problems.raise_errors()
    return found


def _logs(batch: Batch, keys: tuple[str, ...]) -> _Logs:
    """Return ln of each figure. It is NaN if unrounding takes a row past what can be computed."""
    with suppress(ArgumentError):
        if keys == _BF:
            return {"bf": batch.log_bf()}
        region = batch.region()
        return {"low": np.asarray(region.log_low), "high": np.asarray(region.log_high)}
    return dict.fromkeys(keys, np.full((len(batch.indices), 1), np.nan))


def _overlaps(printed: Printed, logs: ArrayLike) -> bool:
    low, high = printed.log_bounds
    return bool(np.min(logs) <= high + 1e-9 and np.max(logs) >= low - 1e-9)


def _miss(figures: _Figures, logs: _Logs, at: int) -> float:
    """Return how far the figures are from what the inputs give as printed."""
    distance = 0.0
    for key, figure in figures.items():
        value = np.clip(logs[key][at, 0], -1e9, 1e9)
        distance += abs(value - np.clip(value, *figure.log_bounds))
    return float(distance)


def _excuses(
    rows: Sequence[Row], printed: Sequence[_Figures], keys: tuple[str, ...]
) -> Iterator[tuple[int, set[str], Slip | None]]:
    """Yield each row's index, the figures that rounding explains, and a slip that explains all."""
    for batch in (unrounded(batch, rows) for batch in batches(rows)):
        own = _logs(batch, keys)
        slips = [(x.slip, _logs(x.batch, keys), x.possible) for x in usual_slips(batch)]
        if keys == _BF:
            slips.append((Slip.INVERSE, {"bf": -own["bf"]}, True))
        for at, index in enumerate(batch.indices):
            figures = {key: printed[index][key] for key in keys if key in printed[index]}
            explained = {key for key, figure in figures.items() if _overlaps(figure, own[key][at])}
            fitting = [
                (_miss(figures, logs, at), slip)
                for slip, logs, possible in slips
                if np.broadcast_to(possible, len(batch.indices))[at]
                and all(_overlaps(figure, logs[key][at]) for key, figure in figures.items())
            ]
            miss, slip = min(fitting) if fitting else (0, None)
            # Where rounding explains every figure too, a slip is named only if it fits exactly.
            if miss and len(explained) == len(figures):
                slip = None
            yield index, explained, slip


def _within(printed: _Figures, claim: Claim, slack: float) -> set[str]:
    """Return the figures that the inputs give as printed, give or take `slack` in the logarithm."""
    logs = {"bf": claim.log_bf, "low": claim.region.log_low, "high": claim.region.log_high}
    found = set()
    for key, figure in printed.items():
        # A huge figure moves further for the same rounding.
        reach = slack * max(1, min(abs(logs[key]), 1e9) / 4)
        if _overlaps(figure, [logs[key] - reach, logs[key] + reach]):
            found.add(key)
    return found


def audited(rows: Sequence[Row]) -> list[Claim]:
    """Return each row's claim, with an audit of any figures that it reports."""
    claims, printed = calculate(rows), _printed(rows)
    exact = [_within(own, claim, 0) for own, claim in zip(printed, claims, strict=True)]
    rounded: list[set[str]] = [set() for _ in rows]
    slips: list[Slip | None] = [None] * len(rows)
    for keys in (_BF, _REGION):
        doubtful = [i for i, own in enumerate(printed) if (own.keys() & set(keys)) - exact[i]]
        some_rows, their_figures = [rows[i] for i in doubtful], [printed[i] for i in doubtful]
        for at, explained, slip in _excuses(some_rows, their_figures, keys):
            index = doubtful[at]
            rounded[index] |= explained - exact[index]
            slips[index] = slips[index] or slip
    for index, claim in enumerate(claims):
        follows = exact[index] | (rounded[index] & _within(printed[index], claim, _NEAR))
        reported = {
            key: Reported(rows[index].written[REPORTED[key]], key in follows, key in rounded[index])
            for key in printed[index]
        }
        if reported:
            audit = Audit(len(follows) == len(reported), reported, slips[index])
            claims[index] = claim._replace(audit=audit)
    return claims
