"""Says whether a manuscript's Bayes factors and regions follow from the inputs that it prints."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

import numpy as np

from prereg.base.errors import ArgumentError, Problems, quoted
from prereg.base.numerals import Printed, half_unit, read_printed
from prereg.evidence.api import bayes_factor, robustness_region
from prereg.evidence.densities import Real
from prereg.results.found import Audit, Claim, Reported
from prereg.review.audit.calculator import REPORTED, Batch, Row, batches

# Rounded inputs excuse a figure that is out by up to half as much again.
_NEAR = 0.405
_HALVED = {"normal": ("half-normal", "h1.mean"), "cauchy": ("half-cauchy", "h1.location")}


def _printed(rows: Sequence[Row]) -> list[dict[str, Printed]]:
    found: list[dict[str, Printed]] = [{} for _ in rows]
    problems = Problems()
    for own, row in zip(found, rows, strict=True):
        for figure, column in REPORTED.items():
            if printed := read_printed(row.written.get(column, "")):
                own[figure] = printed
            elif column in row.written:
                message = f"{quoted(row.written[column])} isn't a figure."
                remedy = "Copy it as printed: 0.42, 2.86e5, > 6 or inf."
                problems.error(row.places[column], message, remedy)
    problems.raise_errors()
    return found


def _unrounded(batch: Batch, rows: Sequence[Row]) -> Batch:
    """Adds an axis: the inputs as printed, then each corner of what rounds to them."""
    keys = [key for key in batch.values if not key.endswith("df")]
    corners = np.array([[0] * len(keys), *product((-1, 1), repeat=len(keys))]).T
    values = {key: value[:, None] for key, value in batch.values.items()}
    for key, corner in zip(keys, corners, strict=True):
        half = np.array([[half_unit(rows[index].written[key])] for index in batch.indices])
        # A model's zero is exact, and a uniform's limits mustn't cross.
        half *= (values[key] != 0) | (key == "estimate")
        if batch.distribution == "uniform" and key.startswith("h1."):
            half = np.minimum(
                half, 0.49 * (batch.values["h1.upper"] - batch.values["h1.lower"])[:, None]
            )
        values[key] = values[key] + half * corner
    return batch._replace(values=values)


def _other_tails(batch: Batch) -> tuple[Batch, Real] | None:
    """The same model with one tail for two or two for one, and the rows where it has one."""
    values = dict(batch.values)
    for whole, (half, centre) in _HALVED.items():
        if batch.distribution == half:
            return batch._replace(distribution=whole, values=values | {centre: 0.0}), True
        if batch.distribution == whole and not batch.truncate:
            centred = values.pop(centre)[:, 0] == 0
            return batch._replace(distribution=half, values=values), centred
    if batch.distribution != "uniform":
        return None
    lower, upper = values["h1.lower"], values["h1.upper"]
    fits = (lower[:, :1] == 0) | (lower[:, :1] == -upper[:, :1])
    values["h1.lower"] = np.where(fits, np.where(lower == 0, -upper, 0), lower)
    return batch._replace(values=values), fits[:, 0]


def _slips(batch: Batch) -> Iterator[tuple[str, Batch, Real]]:
    """Each slip, the calculation that it leads to, and the rows where it could happen."""
    values = dict(batch.values)
    estimate, se, df = values["estimate"], values["se"], values["df"]
    yield "sign", batch._replace(values=values | {"estimate": -estimate}), estimate[:, 0] != 0
    if other := _other_tails(batch):
        yield "tails", *other
    normal, has_df = values | {"df": np.inf}, df[:, 0] < np.inf
    yield "normal-likelihood", batch._replace(values=normal), has_df
    corrected = normal | {"se": se * np.where(df < 30, 1 + 20 / df**2, 1)}
    yield "corrected-likelihood", batch._replace(values=corrected), df[:, 0] < 30


def _logs(batch: Batch, regions: bool) -> dict[str, Real]:
    """ln of each figure. NaN where unrounding takes a row past the limits of the numerics."""
    with suppress(ArgumentError):
        if not regions:
            return {"bf": bayes_factor(*batch.arguments()).log_bf}
        region = robustness_region(*batch.arguments(), batch.threshold)
        return {"low": region.log_low, "high": region.log_high}
    return dict.fromkeys(
        ("low", "high") if regions else ("bf",), np.full((len(batch.indices), 1), np.nan)
    )


def _overlaps(printed: Printed, logs: Real) -> bool:
    low, high = printed.log_bounds
    return bool(np.min(logs) <= high + 1e-9 and np.max(logs) >= low - 1e-9)


def _miss(figures: Mapping[str, Printed], logs: Mapping[str, Real], at: int) -> float:
    """How far the figures are from what the inputs give as printed, to choose between slips."""
    values = [(np.clip(logs[key][at, 0], -1e9, 1e9), x.log_bounds) for key, x in figures.items()]
    return float(sum(abs(value - np.clip(value, *bounds)) for value, bounds in values))


def _within_rounding(
    rows: Sequence[Row], printed: Sequence[Mapping[str, Printed]], regions: bool
) -> Iterator[tuple[int, set[str], str | None]]:
    """For each row: the figures that rounded inputs explain, and a slip that explains the rest."""
    for batch in (_unrounded(batch, rows) for batch in batches(rows)):
        own = _logs(batch, regions)
        others = [(slip, _logs(each, regions), fits) for slip, each, fits in _slips(batch)]
        others += [] if regions else [("inverse", {"bf": -own["bf"]}, True)]
        for at, index in enumerate(batch.indices):
            figures = {key: printed[index][key] for key in own if key in printed[index]}
            fine = {key for key, figure in figures.items() if _overlaps(figure, own[key][at])}
            explaining = [
                (_miss(figures, logs, at), slip)
                for slip, logs, fits in others
                if np.broadcast_to(fits, len(batch.indices))[at]
                and all(_overlaps(figure, logs[key][at]) for key, figure in figures.items())
            ]
            miss, slip = min(explaining, default=(0, None))
            # Where rounding explains a figure too, a slip is named only if it fits exactly.
            yield index, fine, slip if len(fine) < len(figures) or not miss else None


def _within(printed: Mapping[str, Printed], claim: Claim, slack: float) -> set[str]:
    """The figures that the inputs give as printed, give or take `slack` in the logarithm."""
    logs = {"bf": claim.log_bf, "low": claim.region.log_low, "high": claim.region.log_high}
    found = set()
    for key, figure in printed.items():
        # A huge figure moves further for the same rounding.
        reach = slack * max(1, min(abs(logs[key]), 1e9) / 4)
        found |= {key} if _overlaps(figure, [logs[key] - reach, logs[key] + reach]) else set()
    return found


def audit(rows: Sequence[Row], claims: Sequence[Claim]) -> list[Claim]:
    printed = _printed(rows)
    exact = [_within(own, claim, 0) for own, claim in zip(printed, claims, strict=True)]
    rounded: list[set[str]] = [set() for _ in rows]
    slips: list[str | None] = [None] * len(rows)
    for keys in ({"bf"}, {"low", "high"}):
        doubtful = [i for i, own in enumerate(printed) if (own.keys() & keys) - exact[i]]
        some = [rows[i] for i in doubtful], [printed[i] for i in doubtful]
        for at, fine, slip in _within_rounding(*some, regions="bf" not in keys):
            index = doubtful[at]
            rounded[index] |= fine - exact[index]
            slips[index] = slips[index] or slip
    audited = []
    for index, claim in enumerate(claims):
        follows = exact[index] | (rounded[index] & _within(printed[index], claim, _NEAR))
        reported = {
            key: Reported(rows[index].written[REPORTED[key]], key in follows, key in rounded[index])
            for key in printed[index]
        }
        result = Audit(len(follows) == len(reported), reported, slips[index])
        audited.append(claim._replace(audit=result if reported else None))
    return audited
