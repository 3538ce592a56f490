"""Finds rows that are there twice, because a file was copied or two exports overlap."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Integers
from prereg.base.numerals import read_number
from prereg.data.answers import Option, Question
from prereg.data.files.cells import Cell, as_text
from prereg.data.raw.doubts.pasted import pasted_again
from prereg.data.raw.frame import Frame, grouped, pick
from prereg.data.raw.ids import as_keys
from prereg.data.raw.inquiry import Doubt, Inquiry, file_numbers, files_of, removing
from prereg.plan.tables.table import Table

_ID_HEADING = re.compile(
    r"(.*[_.]|response|participant|subject|worker|user)?p?id|subject|participant"
)
# The share of a file's recurring people whose rows must repeat, for chance to be no explanation.
_MOST = 0.8
_BY_CHANCE = 1e-4


class Evidence(NamedTuple):
    """By origin: each file's hash, and where there are no IDs, each row's cells by heading."""

    hashes: Mapping[int, str]
    whole_rows: Mapping[int, Mapping[str, Cell]]


def _copied_files(files: Integers, hashes: Mapping[int, str]) -> Bools:
    first: dict[str, int] = {}
    copies = [file for file, digest in hashes.items() if first.setdefault(digest, file) != file]
    return np.isin(files, file_numbers(np.array(copies, np.int64)))


def _repeated_people(frame: Frame, column: str, files: Integers) -> Bools:
    """Return the rows of people in one file that are the start, or all, of theirs in another."""
    repeated = np.zeros(frame.size, bool)
    people = as_keys(frame.columns[column])
    last = np.zeros(len(people.levels) + 1, files.dtype)
    last[people.codes] = files
    if (last[people.codes] == files).all():
        return repeated
    rows = np.flatnonzero(people.codes >= 0)
    rows = rows[np.argsort(people.codes[rows], kind="stable")]
    others = [pick(x, rows) for key, x in frame.columns.items() if key != column]
    content = grouped(others, rows.size).codes
    changes = np.flatnonzero(np.diff(people.codes[rows]) | np.diff(files[rows])) + 1
    spans = defaultdict(list)
    for span in np.split(np.arange(rows.size), changes):
        spans[people.codes[rows[span[0]]]].append(span)
    later: Counter[int] = Counter()
    again = defaultdict(list)
    for own in spans.values():
        own.sort(key=len, reverse=True)
        for index, span in enumerate(own[1:], 1):
            file = int(files[rows[span[0]]])
            later[file] += 1
            if any(np.array_equal(content[x[: len(span)]], content[span]) for x in own[:index]):
                again[file].append(rows[span])
    for file, found in again.items():
        if len(found) >= _MOST * later[file]:
            repeated[np.concatenate(found)] = True
    return repeated


def _value(cell: Cell) -> Cell:
    """Return what a cell holds, so that saving a file again doesn't hide a repeat."""
    number = cell if isinstance(cell, float) else read_number(cell.replace(",", "."))
    return as_text(cell).strip().casefold() if number is None else number


def _has_a_key(headings: Sequence[str], rows: Sequence[tuple[Cell, ...]]) -> bool:
    """Return whether some column of IDs or times tells apart nearly all rows that differ at all."""
    distinct = set(rows)
    for heading, cells in zip(headings, zip(*distinct, strict=True), strict=True):
        values = set(cells)
        is_text = len(values) >= 10 and all(isinstance(x, str) and x for x in values)
        is_id = bool(_ID_HEADING.fullmatch(heading)) and "" not in values
        if (is_id or (is_text and 3 * len(values) > len(rows))) and len(values) > 0.9 * len(cells):
            return True
    return False


def _runs(rows: Sequence[tuple[Cell, ...]], files: Sequence[int]) -> Iterator[range]:
    """Yield each run of rows that starts a file and repeats a run before it, or the reverse."""
    starts = [i for i in range(len(rows)) if i == 0 or files[i] != files[i - 1]]
    places = defaultdict(list)
    for index, row in enumerate(rows):
        places[row].append(index)
    for start in starts:
        for other in (x for x in places[rows[start]][:1000] if files[x] != files[start]):
            length = 0
            while (
                max(start, other) + length < len(rows)
                and (files[start + length], files[other + length]) == (files[start], files[other])
                and rows[start + length] == rows[other + length]
            ):
                length += 1
            yield range(max(start, other), max(start, other) + length)


def _chance_of_a_match(rows: Sequence[tuple[Cell, ...]], files: Sequence[int]) -> float:
    """Return how often two rows of one file are alike, apart from any column that counts rows."""
    columns = [
        cells
        for cells in zip(*rows, strict=True)
        if not (len(cells) > 2 and cells[1:3] == _next_two(cells[0]))
    ]
    alike = Counter(zip(files, *columns, strict=True))
    pairs = sum(n * (n - 1) for n in Counter(files).values())
    return (sum(n * (n - 1) for n in alike.values()) + 4) / (pairs + 4)


def _next_two(cell: Cell) -> tuple[float, ...]:
    return (cell + 1, cell + 2) if isinstance(cell, float) else ()


def _repeated_runs(rows: Sequence[tuple[Cell, ...]], files: Sequence[int]) -> list[int]:
    """Return the rows of runs that two files share, too long for it to be chance."""
    # A column such as the date of the export has one value in each file, and hides the repeats.
    columns = [
        x for x in zip(*rows, strict=True) if len({*zip(files, x, strict=True)}) > len({*files})
    ]
    rows = list(zip(*columns, strict=True))
    if len(set(rows)) == len(rows):
        return []
    chance = _chance_of_a_match(rows, files)
    runs = (run for run in _runs(rows, files) if chance ** len(run) * len(rows) < _BY_CHANCE)
    return [index for run in runs for index in run]


def _repeated_rows(frame: Frame, whole_rows: Mapping[int, Mapping[str, Cell]]) -> Bools:
    """Return the rows that repeat others in every column, too exactly for it to be chance."""
    repeated = np.zeros(frame.size, bool)
    origins = frame.origins[: len(whole_rows)].tolist()
    cells = [whole_rows[origin] for origin in origins if origin in whole_rows]
    headings = sorted(set.intersection(*map(set, cells)) - {""}) if cells else []
    rows = [tuple(_value(row[heading]) for heading in headings) for row in cells]
    if not headings:
        return repeated
    if len(set(rows)) < len(rows) and _has_a_key(headings, rows):
        first: dict[tuple[Cell, ...], int] = {}
        repeated[[i for i, row in enumerate(rows) if first.setdefault(row, i) != i]] = True
    else:
        repeated[_repeated_runs(rows, files_of(frame)[: len(rows)].tolist())] = True
    return repeated


def settle_repeats(frame: Frame, table: Table, evidence: Evidence, inquiry: Inquiry) -> Frame:
    """Return the frame with repeated rows left in or taken out, as the observations say."""
    rows = _repeated_rows(frame, evidence.whole_rows)
    if table.id_column in frame.columns:
        rows |= pasted_again(frame, table.id_column)
    if len(evidence.hashes) > 1:
        files = files_of(frame)
        rows |= _copied_files(files, evidence.hashes)
        if table.id_column in frame.columns:
            rows |= _repeated_people(frame, table.id_column, files)
    if not rows.any():
        return frame
    statements = {
        "once": f"Rows that are repeated in the files of {table.name} count once.",
        "all": f"Rows that are alike in the files of {table.name} are separate, and all count.",
    }
    answer = inquiry.answers.choice(table.name, "repeats", statements)
    if answer is None:
        these = f"{rows.sum():,} rows, from this one on, are copies of others"
        if rows.sum() == 1:
            these = "this row is a copy of another"
        message = f"{these}, as when exports overlap, and would count twice."
        options = [
            Option("they are repeats", "repeats", "once"),
            Option("they are alike by chance", "repeats", "all"),
        ]
        question = Question(table.name, inquiry.place(frame, rows), message, options)
        inquiry.doubt(Doubt(question, [removing(frame, rows)]))
    return frame.without(rows) if answer == "once" else frame
