"""Judges rows with too many or too few cells, by what the other rows hold in each column."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from prereg.base.numerals import read_number

_BLANK = ("", "NA")
# What is left of 0,59 or 1,200 when it is split at its commas.
_SPLIT_NUMBER = re.compile(r"-?\d+(,\d+)+")


class Reading(Enum):
    """Whether a row's first cells can be taken to stand under the first headings."""

    SAFE = auto()
    DOUBTFUL = auto()
    IMPOSSIBLE = auto()


class Profile(NamedTuple):
    """What one column holds in the rows of the right length."""

    low: float
    high: float
    has_text: bool
    may_have_commas: bool

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Profile":
        """Return the profile of a column's cells, with its range a little widened."""
        values = [_number(cell) for cell in set(cells) if cell.strip() not in _BLANK]
        numbers = [value for value in values if value is not None]
        low, high = min(numbers, default=math.inf), max(numbers, default=-math.inf)
        margin = (high - low) / 4 if numbers else 0
        commas = any(value % 1 or abs(value) >= 1000 for value in numbers)
        return cls(low - margin, high + margin, len(numbers) < len(values), commas)

    def fits(self, cell: str) -> bool:
        """Return whether a cell would be at home in this column."""
        if cell.strip() in _BLANK:
            return True
        value = _number(cell)
        return self.has_text if value is None else self.low <= value <= self.high

    def fits_pieces(self, pieces: Sequence[str]) -> bool:
        """Return whether these could be one cell of this column, split at a separator."""
        if _SPLIT_NUMBER.fullmatch(",".join(pieces)):
            return self.may_have_commas
        has_words = any(piece.strip() and _number(piece) is None for piece in pieces[1:])
        return has_words and (self.has_text or self.low > self.high)


def _number(cell: str) -> float | None:
    return read_number(cell.replace(",", "."))


def _all_fit(cells: Sequence[str], columns: Sequence[Profile]) -> bool:
    return all(column.fits(cell) for cell, column in zip(cells, columns, strict=False))


def _short(row: Sequence[str], columns: Sequence[Profile], wanted: Collection[int]) -> Reading:
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    if len(filled) < 2:
        return Reading.SAFE
    start = min(max(wanted), filled[-1])
    for lost in {1, len(columns) - len(row)}:
        if _all_fit(row[start:], columns[start + lost :]):
            return Reading.DOUBTFUL
    # The value that would have moved should at least be at home where it stands.
    if filled[-1] <= max(wanted) and not columns[start].fits(row[start]):
        return Reading.DOUBTFUL
    return Reading.SAFE


def _long(row: Sequence[str], columns: Sequence[Profile], wanted: Collection[int]) -> Reading:
    extra = len(row) - len(columns)
    splits = [
        index
        for index, column in enumerate(columns)
        if column.fits_pieces(row[index : index + extra + 1])
        and _all_fit(row[index + extra + 1 :], columns[index + 1 :])
    ]
    moves_wanted = bool(splits) and splits[0] <= max(wanted)
    if splits and not moves_wanted:
        return Reading.SAFE
    if "".join(row[len(columns) :]).strip():
        return Reading.IMPOSSIBLE
    return Reading.DOUBTFUL if moves_wanted or not _all_fit(row, columns) else Reading.SAFE


def judge(row: Sequence[str], columns: Sequence[Profile], wanted: Collection[int]) -> Reading:
    """Return whether the wanted cells are safe: no other lining-up that fits would move them."""
    if len(row) < len(columns):
        return _short(row, columns, wanted)
    return _long(row, columns, wanted)
