"""Reads the inputs of Bayes factors that have no plan: one, or a table of them."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from prereg.base import limits
from prereg.base.errors import ArgumentError, Place, Problems, quoted
from prereg.base.numerals import read_number
from prereg.evidence.api import prepare
from prereg.evidence.arguments import checked_threshold
from prereg.evidence.models import Model
from prereg.evidence.notation import parse_notation, split_notation
from prereg.evidence.verdicts import Threshold

# The figures that can be audited, and the column of each.
REPORTED = {"bf": "reported_bf", "low": "reported_low", "high": "reported_high"}
_REQUIRED = ("estimate", "se", "h1")
_NUMBERS = ("estimate", "se", "df", "threshold")


class Row(NamedTuple):
    """`written` holds each input as it was typed, with H1's parameters as h1.sd and so on."""

    name: str
    written: Mapping[str, str]
    h1: Model
    threshold: Threshold
    places: Mapping[str, Place] = {}

    def number(self, key: str) -> float:
        """Return an input's value. A df that is blank or "inf" is infinite."""
        value = read_number(self.written.get(key, ""))
        return math.inf if value is None else value


class CellError(ArgumentError):
    """A fault in the cell of one `column`."""

    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


def read_row(name: str, cells: Mapping[str, str]) -> Row:
    """Return the row that these texts give, or raise ArgumentError."""
    if missing := [key for key in _REQUIRED if key not in cells]:
        raise CellError(missing[0], f"{missing[0]} is empty.")
    for key in (key for key in _NUMBERS if key in cells):
        if read_number(cells[key]) is None and (key, cells[key].lower()) != ("df", "inf"):
            raise CellError(key, f"{key} must be a number such as 0.59, not {quoted(cells[key])}.")
    try:
        h1 = parse_notation(cells["h1"])
    except ArgumentError as error:
        raise CellError("h1", str(error)) from None
    # Without the prefix, a t model's df would hide the likelihood's.
    parameters = {f"h1.{key}": x for key, x in split_notation(cells["h1"]).parameters.items()}
    threshold = checked_threshold(read_number(cells.get("threshold", "3")) or 0)
    row = Row(name, {**cells, **parameters}, h1, threshold)
    prepare(row.number("estimate"), row.number("se"), h1, row.number("df"))
    return row


def read_rows(path: Path, defaults: Mapping[str, str]) -> tuple[list[Row], list[str]]:
    """Return a table's rows, and the headings that are ignored. `defaults` fill blank cells."""
    from prereg.data.files.records import read_records

    required = [key for key in _REQUIRED if key not in defaults]
    numbers = (*_NUMBERS, *REPORTED.values())
    records, ignored = read_records(path, required, numbers, ("h1", "name"), limits.TABLE_ROWS)
    rows, problems = [], Problems()
    for place, cells in records:
        texts = {**defaults, **{key: text for key, (text, _) in cells.items()}}
        places = {key: at for key, (_, at) in cells.items()}
        try:
            row = read_row(texts.get("name", f"row {place.line}"), texts)
        except ArgumentError as error:
            # Any other message starts with the name of its argument.
            column = error.column if isinstance(error, CellError) else str(error).split()[0]
            problems.error(places.get(column, place), str(error), "Correct it, or remove the row.")
        else:
            rows.append(row._replace(places=places))
    problems.raise_errors()
    return rows, list(ignored)
