"""Reads numbers with a decimal point or comma, and leaves as text those that could be either."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, cast

import numpy as np

from prereg.base import limits
from prereg.base.arrays import Bools, Floats, Integers
from prereg.base.numerals import read_number, straighten
from prereg.data.files.cells import Cell, as_text

MISSING_AMONG_NUMBERS = ("", "na", "n/a", "#n/a", "nan", "null")
_ZERO, _POINT, _COMMA, _MINUS = b"0.,-"
_TRUTHS = {"true": "1", "false": "0"}
_LEAD = r"[+-]?[1-9]\d{0,2}"
# Either a decimal or thousands: 1.234 and 1,234.
_EITHER = re.compile(_LEAD + r"[.,]\d{3}")
_SPACED = re.compile(_LEAD + r"([ ']\d{3})+([.,]\d+)?")
# What can only have this decimal mark: a decimal, or thousands set off by the other mark.
_ONLY = {
    mark: re.compile(
        rf"[+-]?\d*[{mark}]\d+(e[+-]?\d+)?|{_LEAD}(([{other}]\d{{3}})+[{mark}]\d+|([{other}]\d{{3}}){{2,}})"
    )
    for mark, other in (".,", ",.")
}


def tidied(cell: str) -> str:
    """Return a cell in lower case, without quotation marks or spaces between its thousands."""
    text = straighten(cell).strip(" \t\r\n\"'").lower()
    return re.sub("[ ']", "", text) if _SPACED.fullmatch(text) else text


def could_be_either(cell: str) -> bool:
    """Whether a cell's one point or comma could be a decimal mark or could set off thousands."""
    return bool(_EITHER.fullmatch(tidied(cell)))


class Plain(NamedTuple):
    """Cells as far as they can be read alone. `values` is NaN for all but plain numerals.

    `three_places` marks those such as 1.234, whose point may yet prove to set off thousands.
    """

    values: Floats
    three_places: Bools
    shows_point: bool
    shows_comma: bool


class _Shapes(NamedTuple):
    """For each cell: whether it is a numeral, its decimal mark's byte or 0, and its decimals."""

    is_numeral: Bools
    marks: Integers
    places: Integers


def _shapes(texts: Sequence[str]) -> _Shapes:
    """Return which texts are digits with perhaps a minus sign and one mark, without a loop."""
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    ends = lengths.cumsum()
    characters = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    # Bytes below "0" wrap round to large ones.
    at = np.flatnonzero(characters - _ZERO > 9)
    owners, found = np.searchsorted(ends, at, "right"), characters[at]
    is_mark = (found == _POINT) | (found == _COMMA)
    is_sign = (found == _MINUS) & (at == (ends - lengths)[owners])
    is_numeral = np.bincount(owners, minlength=len(texts)) < lengths
    is_numeral &= np.bincount(owners[is_mark], minlength=len(texts)) < 2
    is_numeral[owners[~(is_mark | is_sign)]] = False
    marks, places = np.zeros((2, len(texts)), np.intp)
    marked = owners[is_mark]
    marks[marked], places[marked] = found[is_mark], ends[marked] - at[is_mark] - 1
    return _Shapes(is_numeral, marks, places)


def read_plain(cells: Sequence[Cell]) -> Plain:
    """Return the plain numerals among the cells, and the numbers that a file typed as such."""
    values = np.full(len(cells), np.nan)
    try:
        texts = list(map(str.strip, cast(Sequence[str], cells)))
    except TypeError:
        values[:] = [cell if isinstance(cell, float) else np.nan for cell in cells]
        texts = [cell.strip() if isinstance(cell, str) else "" for cell in cells]
    is_numeral, marks, places = _shapes(texts)
    has_point, has_comma = is_numeral & (marks == _POINT), is_numeral & (marks == _COMMA)
    numerals: Iterable[str] = compress(texts, is_numeral.tolist())
    if has_comma.any():
        numerals = (text.replace(",", ".") for text in numerals)
    values[is_numeral] = np.fromiter(map(float, numerals), float)
    values[~(np.abs(values) < limits.MAGNITUDE)] = np.nan
    either = (places == 3) & (np.abs(values) >= 1) & (np.abs(values) < 1000)
    unsure = has_comma & (either | (places == 0))
    values[unsure] = np.nan
    shows = (bool((has_point & ~either).any()), bool((has_comma & ~unsure).any()))
    return Plain(values, has_point & either, *shows)


@dataclass
class DecimalMark:
    """What the user has `stated`, and what the numbers of some files show of their mark."""

    stated: str = ""
    shows_comma: bool = False
    shows_point: bool = False

    def learn(self, plain: Plain, others: Iterable[str]) -> None:
        """Take in one column: its plain numerals, and its other cells."""
        self.shows_point |= plain.shows_point
        self.shows_comma |= plain.shows_comma
        for text in map(tidied, set(others)):
            if not _EITHER.fullmatch(text):
                self.shows_comma |= bool(_ONLY[","].fullmatch(text))
                self.shows_point |= bool(_ONLY["."].fullmatch(text))

    def meaning_of(self, mark: str) -> str | None:
        """Return the decimal mark in a number such as 1.234 or 1,234, or None if it is in doubt."""
        if self.stated:
            return {"point": ".", "comma": ","}.get(self.stated, self.stated)
        if mark == ".":
            return None if self.shows_comma else "."
        return "," if self.shows_comma and not self.shows_point else None

    def numeral(self, cell: Cell) -> str | None:
        """Return a cell as a numeral with a decimal point and its digits as typed, or None."""
        if isinstance(cell, float):
            return as_text(cell)
        text = tidied(cell)
        mark: str | None = "."
        if _EITHER.fullmatch(text):
            mark = self.meaning_of(text[-4])
        elif _ONLY[","].fullmatch(text):
            mark = ","
        elif "," in text and not _ONLY["."].fullmatch(text):
            mark = None
        if mark is None:
            return None
        text = text.replace(".", "").replace(",", ".") if mark == "," else text.replace(",", "")
        text = _TRUTHS.get(text, text)
        return None if read_number(text) is None else text
