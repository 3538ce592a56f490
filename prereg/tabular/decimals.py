"""Reads numbers with a decimal point or comma, and leaves as text those that could be either."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prereg import limits
from prereg.arrays import Bools, Floats
from prereg.numerals import read_number, straighten
from prereg.tabular.cells import Cell, as_text

MISSING_AMONG_NUMBERS = ("", "na", "n/a", "#n/a", "nan", "null")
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


def read_plain(cells: Sequence[Cell]) -> Plain:
    """Return the plain numerals among the cells, and the numbers that a file typed as such."""
    values = np.full(len(cells), np.nan)
    if float in set(map(type, cells)):
        values[:] = [cell if isinstance(cell, float) else np.nan for cell in cells]
        cells = [cell if isinstance(cell, str) else "" for cell in cells]
    texts = np.strings.strip(np.array(cells, np.dtypes.StringDType()))
    signed = np.strings.startswith(texts, "-")
    digits = np.strings.replace(np.strings.lstrip(texts, "-"), ".", "", 1)
    length, point = np.strings.str_len(texts), np.strings.find(texts, ".")
    plain = np.strings.isdecimal(digits)
    plain &= np.strings.str_len(digits) + signed + (point >= 0) == length
    values[plain] = texts[plain].astype(float)
    values[~(np.abs(values) < limits.MAGNITUDE)] = np.nan
    pointed = plain & (point >= 0)
    three_places = pointed & (length - point == 4) & (np.abs(values) >= 1) & (np.abs(values) < 1000)
    return Plain(values, three_places, bool((pointed & ~three_places).any()))


@dataclass
class DecimalMark:
    """What the user has `stated`, and what the numbers of some files show of their mark."""

    stated: str = ""
    shows_comma: bool = False
    shows_point: bool = False

    def learn(self, plain: Plain, others: Iterable[str]) -> None:
        """Take in one column: its plain numerals, and its other cells."""
        self.shows_point |= plain.shows_point
        for text in map(tidied, others):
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
