"""A table in memory, and its groups of rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Integers
from prereg.evidence.densities import Real
from prereg.formula.labels import Labels, Mixed, aligned, as_labels, as_mixed

# Until a table's steps begin, this column says where in its files each row came from.
ORIGIN = " origin"


def identity_of(column: str) -> str:
    """Return the name of the column that tells people apart where their IDs in `column` don't."""
    return f" who {column}"


class Frame(NamedTuple):
    """A column is an array of numbers, Labels, Mixed, or None if a join left it ambiguous.

    `root` is the table in the observations that its rows come from. `spans` lists the columns in
    each run named by its ends, `arrival` ranks the participants, and `name` is the plan's.
    """

    columns: Mapping[str, Real]
    size: int
    root: str
    participant: str = ""
    order: tuple[str, ...] = ()
    spans: Mapping[tuple[str, str], Sequence[str]] = {}
    arrival: Mapping[str, int] = {}
    name: str = ""

    def take(self, rows: Integers) -> "Frame":
        columns = {name: pick(column, rows) for name, column in self.columns.items()}
        return self._replace(columns=columns, size=len(rows))

    def without(self, dropped: Bools) -> "Frame":
        return self.take(np.flatnonzero(~dropped))

    def with_columns(self, columns: Mapping[str, Real]) -> "Frame":
        return self._replace(columns={**self.columns, **columns})

    def key(self, column: str) -> Real:
        """Return the column to group by, in which different people with one ID differ."""
        return self.columns.get(identity_of(column), self.columns.get(column))

    @property
    def people(self) -> Labels | None:
        column = self.key(self.participant)
        return None if column is None else as_labels(column)

    def headcount(self, rows: Bools | slice = slice(None)) -> int | None:
        people = self.people
        return people and int(np.count_nonzero(np.bincount(people.codes[rows] + 1)[1:]))


def pick(column: Real, rows: Integers | Bools | slice) -> Real:
    """Return some rows of any kind of column."""
    if isinstance(column, Labels):
        return Labels(column.codes[rows], column.levels)
    if isinstance(column, Mixed):
        return Mixed(*(pick(part, rows) for part in column))
    return None if column is None else column[rows]


def spread(value: Real, size: int) -> Real:
    """Return one value or a column, as a column."""
    if isinstance(value, Labels):
        return Labels(np.broadcast_to(value.codes, size), value.levels)
    if isinstance(value, Mixed):
        return value
    return np.broadcast_to(np.asarray(value, float), size)


def stacked(columns: Sequence[Real]) -> Real:
    """Return columns end to end."""
    if len(columns) == 1:
        return columns[0]
    if any(column is None for column in columns):
        return None
    if any(isinstance(column, Labels) for column in columns):
        codes, levels = aligned(columns)
        return Labels(np.concatenate(codes), levels)
    if any(isinstance(column, Mixed) for column in columns):
        return Mixed(*map(stacked, zip(*map(as_mixed, columns), strict=True)))
    return np.concatenate(columns)


def same(a: Real, b: Real) -> bool:
    """Whether two columns have the same values."""
    if a is None or b is None:
        return False
    if isinstance(a, Labels | Mixed) or isinstance(b, Labels | Mixed):
        (a, b), _ = aligned([a, b])
    return bool(np.array_equal(a, b, equal_nan=True))


def present(labels: Labels) -> set[str]:
    """Return the levels that some row has."""
    return {labels.levels[code] for code in np.bincount(labels.codes + 1)[1:].nonzero()[0]}


class Groups(NamedTuple):
    """Each row's group, numbered from 0. A missing key makes a group of its own."""

    codes: Integers
    number: int

    def one_row_each(self) -> Integers:
        rows = np.empty(self.number, np.int64)
        rows[self.codes] = np.arange(len(self.codes))
        return rows


def grouped(keys: Sequence[Real], size: int) -> Groups:
    """Return the groups of rows that agree in all the keys."""
    codes, number = np.zeros(size, np.int64), 1
    for index, key in enumerate(map(as_labels, keys)):
        codes *= len(key.levels) + 1
        codes += key.codes
        codes += 1
        number *= len(key.levels) + 1
        if number > 4 * size + 1000:
            distinct, codes = np.unique(codes, return_inverse=True)
            number = len(distinct)
        elif index == len(keys) - 1:
            used = np.bincount(codes, minlength=number) > 0
            codes, number = (used.cumsum() - 1)[codes], int(used.sum())
    return Groups(codes, number)
