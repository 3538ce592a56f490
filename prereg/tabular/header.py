"""Finds the header row by the columns that are wanted."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from prereg.errors import InputError, Place, listing, quoted, refuse, suggest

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

    def check(self, place: Place) -> "Header":
        place = place._replace(line=self.row + 1, column=1)
        if self.lacking:
            raise _not_found(self, place)
        if self.twice:
            raise refuse(
                place, f"two columns are headed {quoted(self.twice[0])}.", "Rename one of them."
            )
        if backwards := [ends for ends, names in self.spans.items() if not names]:
            first, last = map(quoted, backwards[0])
            raise refuse(place, f"{first} comes after {last}.", "Swap them in columns().")
        return self


def _not_found(header: Header, place: Place) -> InputError:
    shown = [heading for heading in header.headings if heading]
    remedy = "The header must be in the first 200 rows of a table saved as UTF-8, UTF-16 or cp1252."
    if header.columns:
        remedy = suggest(header.lacking[0], [heading[:60] for heading in shown])
        remedy += "\nIf it is a level and not a column, the plan needs it in quotation marks."
    return refuse(place, f"no header row has {listing(map(quoted, header.lacking))}.", remedy)


def plain_text(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.replace("\ufeff", "").split()))


def _loosely(heading: str) -> str:
    return plain_text(heading).casefold().replace(" ", "_").replace("-", "_")


def read_header(row: int, cells: Sequence[str], want: Want) -> Header:
    headings = [plain_text(cell) for cell in cells]
    alike: dict[str, list[int]] = {}
    for index, heading in enumerate(headings):
        alike.setdefault(_loosely(heading), []).append(index)
    columns, twice = {}, []
    for name in (*want.required, *want.optional):
        near = alike.get(_loosely(name), [])
        if found := [index for index in near if headings[index] == name] or near:
            columns[name] = found[0]
            twice += [name] * (len(found) > 1)
    lacking = [name for name in want.required if name not in columns]
    if want.some and len(columns) <= len(want.required) and not lacking:
        lacking = [want.optional[0]]
    named = {index: name for name, index in columns.items()}
    spans: dict[tuple[str, str], list[str]] = {}
    for first, last in (ends for ends in want.spans if set(ends) <= columns.keys()):
        run = [index for index in range(columns[first], columns[last] + 1) if headings[index]]
        spans[first, last] = names = [named.get(index, headings[index]) for index in run]
        twice += [
            x for x, index in zip(names, run, strict=True) if columns.setdefault(x, index) != index
        ]
    return Header(row, headings, columns, spans, lacking, twice)


def find_header(rows: Iterable[Sequence[str]], want: Want) -> Header:
    """The first row with all the columns, or else the one that comes nearest."""
    best = read_header(0, [], want)
    for row, cells in enumerate(rows):
        header = read_header(row, cells, want)
        if not header.lacking and header.columns:
            return header
        best = header if len(header.columns) > len(best.columns) else best
    return best


def extra_header_rows(following: Sequence[Sequence[str]]) -> int:
    """Qualtrics puts the questions and their import codes under the header."""
    return 2 * (len(following) > 1 and any('"ImportId"' in cell for cell in following[1]))
