"""Gathers what the data leave in doubt, and knows where each row came from."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Integers
from prereg.base.errors import Place
from prereg.data.answers import Answers, Question
from prereg.data.files.cells import OpenFile
from prereg.data.raw.frame import Frame
from prereg.formula.truth import blank

Edit = Callable[[Frame], Frame]
# An origin packs a file's number, a line and a column into one whole number.
_COLUMNS, _LINES = 2**14, 2**31


class Doubt(NamedTuple):
    """A question to ask only if it bears on a result.

    Each of `trials` is another reading of the table. If one leaves every result as it was, the
    plan has dealt with the matter. A step's doubt has none, and the step tries the other way.
    """

    question: Question
    trials: Sequence[Edit] = ()
    # Whether a row matters even if it is only left out for its missing values.
    about_rows: bool = False


class Sources:
    """Every file that has been read, with its table."""

    def __init__(self) -> None:
        self._files: list[tuple[str, OpenFile]] = []

    def add(self, table: str, file: OpenFile) -> int:
        """Return the origin of the file's line 0."""
        self._files.append((table, file._replace(blocks=())))
        return (len(self._files) - 1) * _LINES * _COLUMNS

    def table(self, origin: int) -> str:
        """Return the table that an origin is in."""
        return self._files[origin // (_LINES * _COLUMNS)][0]

    def place(self, origin: int, column: str = "") -> Place:
        """Return the place of a row's cell in `column`, or of the cell that the origin names."""
        file, _, line, _ = self._unpacked(origin)
        return file.place(line, column or self.column(origin))

    def column(self, origin: int) -> str:
        """Return the column that a cell's origin names, or nothing for a row's."""
        _, names, _, index = self._unpacked(origin)
        return names[index - 1] if 0 < index <= len(names) else ""

    def _unpacked(self, origin: int) -> tuple[OpenFile, list[str], int, int]:
        row, index = divmod(origin, _COLUMNS)
        number, line = divmod(row, _LINES)
        file = self._files[number][1]
        return file, sorted(file.header.columns), line, index


def line_origins(file_origin: int, lines: Sequence[int]) -> Integers:
    """Return the origins of some lines of a file."""
    numbers = np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)
    return file_origin + _COLUMNS * numbers.astype(np.int64)


def cell_origins(rows: Integers, column: str, columns: Sequence[str]) -> Integers:
    """Return the origins of the cells in one of a file's wanted `columns`."""
    return rows + min(sorted(columns).index(column) + 1, _COLUMNS - 1)


def file_numbers(origins: Integers) -> Integers:
    """Return the number of the file that each origin is in."""
    return (origins // (_LINES * _COLUMNS)).astype(np.int32)


def files_of(frame: Frame) -> Integers:
    """Return the number of each row's file."""
    return file_numbers(frame.origins)


def removing(frame: Frame, rows: Bools) -> Edit:
    """Return the trial that leaves these rows out."""
    origins = frame.origins[rows]
    return lambda later: later.without(np.isin(later.origins, origins))


def blanked(frame: Frame, column: str, rows: Bools) -> Frame:
    """Return the frame with a column missing in these rows."""
    values = frame.columns[column]
    return frame.with_columns({column: blank(values, rows)})


def blanking(frame: Frame, column: str, rows: Bools) -> Edit:
    """Return the trial in which a column is missing in these rows."""
    origins = frame.origins[rows]
    return lambda later: blanked(later, column, np.isin(later.origins, origins))


@dataclass
class Inquiry:
    """`questions` will be asked, and `doubts` may be. Steps try those in `other_way` that way."""

    answers: Answers
    sources: Sources = field(default_factory=Sources)
    questions: dict[Hashable, Question] = field(default_factory=dict)
    doubts: dict[Hashable, Doubt] = field(default_factory=dict)
    other_way: frozenset[Hashable] = frozenset()

    def ask(self, question: Question) -> None:
        """Add a question that will be asked."""
        self.questions.setdefault(question[:3], question)

    def doubt(self, doubt: Doubt) -> None:
        """Add a question that will be asked if it bears on a result."""
        self.doubts.setdefault(doubt.question[:3], doubt)

    def place(self, frame: Frame, rows: Bools, column: str = "") -> Place:
        """Return the place of the first of these rows."""
        return self.sources.place(int(frame.origins[rows.argmax()]), column)
