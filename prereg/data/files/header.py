"""Finds the header row by the columns that are wanted."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from prereg.base.errors import InputError, Place, Problem, listing, quoted, refuse, suggest

# How far down a file its header may be.
SEARCHED = 200


class Want(NamedTuple):
    """`spans` are runs of columns, by their ends. With `some`, an optional column is needed too."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    spans: Sequence[tuple[str, str]] = ()
    some: bool = False


class Header(NamedTuple):
    """`columns` gives the position of each wanted column, and `lacking` those not found."""

    row: int
    headings: Sequence[str]
    columns: dict[str, int]
    spans: dict[tuple[str, str], list[str]]
    lacking: list[str]
    twice: list[str]

    def checked(self, file: str) -> "Header":
        """Return this header if it has each wanted column once. Otherwise raise InputError."""
        place = Place(file, self.row + 1, 1)
        if self.lacking or not self.headings:
            raise NoHeaderError(self, place)
        if self.twice:
            message = f"two columns are headed {quoted(self.twice[0])}."
            raise refuse(place, message, "Rename one of them.")
        if backwards := [ends for ends, names in self.spans.items() if not names]:
            first, last = map(quoted, backwards[0])
            raise refuse(place, f"{first} comes after {last}.", "Swap them in columns().")
        # A table whose rows are only counted still needs a column to count them by.
        return self if self.columns else self._replace(columns={"": 0})


class NoHeaderError(InputError):
    """No row has the wanted columns. `nearest` is the row that came closest."""

    def __init__(self, nearest: Header, place: Place) -> None:
        self.nearest = nearest
        remedy = f"It must be in the first {SEARCHED} rows, with each column's name in a cell."
        if nearest.columns:
            remedy = suggest(nearest.lacking[0], [x[:60] for x in nearest.headings if x])
            remedy += "\nIf it is a level and not a column, the plan needs it in quotation marks."
        lacking = listing(map(quoted, nearest.lacking)) or "a column that the plan uses"
        message, gist = f"no header row has {lacking}.", f"No header row has {lacking}."
        super().__init__([Problem(place, message, remedy, private=True, gist=gist)])


def plain_text(cell: str) -> str:
    """Return text without stray spaces, and with each accent spelt in one way."""
    return unicodedata.normalize(
        "NFC", " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())
    )


def loosely(heading: str) -> str:
    """Return what two spellings of a heading have in common."""
    return plain_text(heading).casefold().replace(" ", "_").replace("-", "_")


def read_header(row: int, cells: Sequence[str], want: Want) -> Header:
    """Return what a row would be as the header."""
    headings = [plain_text(cell) for cell in cells]
    alike: dict[str, list[int]] = {}
    for index, heading in enumerate(headings):
        alike.setdefault(loosely(heading), []).append(index)
    columns, twice = {}, []
    for name in (*want.required, *want.optional):
        near = alike.get(loosely(name), [])
        if found := [index for index in near if headings[index] == name] or near:
            columns[name] = found[0]
            if len(found) > 1:
                twice.append(name)
    lacking = [name for name in want.required if name not in columns]
    if want.some and len(columns) <= len(want.required) and not lacking:
        lacking = [want.optional[0]]
    named = {index: name for name, index in columns.items()}
    spans: dict[tuple[str, str], list[str]] = {}
    for first, last in (ends for ends in want.spans if set(ends) <= columns.keys()):
        run = [index for index in range(columns[first], columns[last] + 1) if headings[index]]
        spans[first, last] = [named.get(index, headings[index]) for index in run]
        for name, index in zip(spans[first, last], run, strict=True):
            if columns.setdefault(name, index) != index:
                twice.append(name)
    return Header(row, headings, columns, spans, lacking, twice)


def find_header(rows: Iterable[Sequence[str]], want: Want) -> Header:
    """Return the first row with all the columns, or else the one that comes nearest."""
    best = read_header(0, [], want)
    for row, cells in enumerate(rows):
        header = read_header(row, cells, want)
        if not header.lacking and header.columns:
            return header
        if (len(header.columns), len(header.headings)) > (len(best.columns), len(best.headings)):
            best = header
    return best


def skip_header(header: Header, following: Sequence[Sequence[str]], skipped: Counter[str]) -> int:
    """Count the rows around the header, and return how many of those under it are not data."""
    # Qualtrics puts the questions and their import codes there.
    is_qualtrics = len(following) > 1 and any('"ImportId"' in cell for cell in following[1])
    extra = 2 if is_qualtrics else 0
    skipped.update({"rows above the header": header.row, "extra header rows": extra})
    return extra
