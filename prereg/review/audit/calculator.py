"""Bayes factors without a plan: one, or a table of them. Models lie on the effect's own axis."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prereg.base import limits
from prereg.base.errors import ArgumentError, Place, Problems, quoted
from prereg.base.numerals import read_number
from prereg.evidence.api import bayes_factor, checked_threshold, prepare, robustness_region
from prereg.evidence.densities import Real, two_sided_p
from prereg.evidence.models import MODELS, Model
from prereg.evidence.notation import parse_notation, split_notation
from prereg.evidence.regions import varied
from prereg.evidence.verdicts import H1, VERDICTS, Threshold
from prereg.results.found import Claim, Region

REPORTED = {"bf": "reported_bf", "low": "reported_low", "high": "reported_high"}
_NUMBERS = ("estimate", "se", "df", "threshold")
_OTHER_SIDE = (
    "The estimate lies on the other side of zero from the centre of H1. If the theory predicts a "
    "direction, this B is no support for it."
)


class Row(NamedTuple):
    """`written` holds each input as it was typed, H1's parameters among them."""

    name: str
    written: Mapping[str, str]
    h1: Model
    threshold: Threshold
    places: Mapping[str, Place] = {}

    def number(self, key: str) -> float:
        value = read_number(self.written.get(key, ""))
        return math.inf if value is None else value


class CellError(ArgumentError):
    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


def read_row(name: str, cells: Mapping[str, str]) -> Row:
    if missing := [key for key in ("estimate", "se", "h1") if key not in cells]:
        raise CellError(missing[0], f"{missing[0]} is empty.")
    for key in (key for key in _NUMBERS if key in cells):
        if read_number(cells[key]) is None and (key, cells[key].lower()) != ("df", "inf"):
            raise CellError(key, f"{key} must be a number such as 0.59, not {quoted(cells[key])}.")
    try:
        h1 = parse_notation(cells["h1"])
    except ArgumentError as error:
        raise CellError("h1", str(error)) from None
    # A t model's df would hide the likelihood's.
    parameters = {f"h1.{key}": text for key, text in split_notation(cells["h1"])[1].items()}
    threshold = checked_threshold(read_number(cells.get("threshold", "3")) or 0)
    row = Row(name, {**cells, **parameters}, h1, threshold)
    prepare(row.number("estimate"), row.number("se"), h1, row.number("df"))
    return row


def read_rows(path: Path, defaults: Mapping[str, str]) -> tuple[list[Row], list[str]]:
    """The rows, and the headings that are ignored. `defaults` stand in for blank cells."""
    from prereg.data.files.records import read_records

    required = [key for key in ("estimate", "se", "h1") if key not in defaults]
    numbers = (*_NUMBERS, *REPORTED.values())
    records, ignored = read_records(path, required, numbers, ("h1", "name"), limits.TABLE_ROWS)
    rows, problems = [], Problems()
    for place, cells in records:
        texts = {**defaults, **{key: text for key, (text, _) in cells.items()}}
        places = {key: at for key, (_, at) in cells.items()}
        try:
            rows.append(
                read_row(texts.get("name", f"row {place.line}"), texts)._replace(places=places)
            )
        except ArgumentError as error:
            column = error.column if isinstance(error, CellError) else str(error).split()[0]
            problems.error(places.get(column, place), str(error), "Correct it, or remove the row.")
    problems.raise_errors()
    return rows, list(ignored)


class Batch(NamedTuple):
    """Rows with one kind of model and one threshold, as arrays."""

    indices: list[int]
    distribution: str
    truncate: bool
    threshold: Threshold
    values: Mapping[str, Real]

    def arguments(self) -> tuple[Real, Real, Model, Real]:
        own = {key[3:]: value for key, value in self.values.items() if key.startswith("h1.")}
        h1 = MODELS[self.distribution](**own, **({"truncate": True} if self.truncate else {}))
        return self.values["estimate"], self.values["se"], h1, self.values["df"]


def batches(rows: Sequence[Row]) -> Iterator[Batch]:
    alike = defaultdict(list)
    for index, row in enumerate(rows):
        alike[row.h1.distribution, row.h1.truncate, row.threshold].append(index)
    for kind, indices in alike.items():
        keys = ["estimate", "se", "df", *(f"h1.{key}" for key in rows[indices[0]].h1.parameters)]
        values = {key: np.array([rows[index].number(key) for index in indices]) for key in keys}
        yield Batch(indices, *kind, values)


def _note(opposite: bool, favours_other_side: bool) -> str | None:
    if opposite:
        return (
            "The effect is clearly on the side that this H1 rules out. If that side is what the "
            "theory predicts, reverse the estimate's sign."
        )
    return _OTHER_SIDE if favours_other_side else None


def calculate(rows: Sequence[Row]) -> list[Claim]:
    claims: dict[int, Claim] = {}
    for batch in batches(rows):
        estimate, se, h1, df = arguments = batch.arguments()
        found = bayes_factor(*arguments)
        regions = np.transpose(robustness_region(*arguments, batch.threshold)).tolist()
        verdicts = batch.threshold.verdict(found.log_bf)
        start, width, _, cut, flat = h1.shape
        centre = start + width / 2 if flat else start + (start == 0) * cut
        one_sided = (start >= 0) | (start + width <= 0) if flat else cut
        against = centre * estimate < 0
        opposite = against & one_sided & (two_sided_p(estimate / se, df) < 0.05)
        for at, index in enumerate(batch.indices):
            row = rows[index]
            claims[index] = Claim(
                row.name,
                float(estimate[at]),
                float(se[at]),
                float(df[at]) if df[at] < math.inf else None,
                batch.threshold._asdict(),
                {"distribution": batch.distribution, **row.h1.parameters}
                | ({"truncate": True} if batch.truncate else {}),
                VERDICTS[verdicts[at]],
                float(found.bf[at]),
                float(found.log_bf[at]),
                bool(opposite[at]),
                Region._make([*regions[at], varied(batch.distribution, row.h1.shape.start == 0)]),
                _note(bool(opposite[at]), against[at] and verdicts[at] == H1 and not flat),
            )
    return [claims[index] for index in range(len(rows))]
