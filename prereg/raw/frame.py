"""A table in memory, and its groups of rows."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prereg.evidence.densities import Real
from prereg.formula.labels import Labels, aligned, as_labels


class Frame(NamedTuple):
    """A column is an array of numbers, Labels, or None if a join left it ambiguous.

    `spans` lists the columns in each run named by its ends, and `arrival` ranks the participants.
    """

    columns: Mapping[str, Real]
    size: int
    participant: str = ""
    order: tuple[str, ...] = ()
    spans: Mapping[tuple[str, str], Sequence[str]] = {}
    arrival: Mapping[str, int] = {}

    def take(self, rows: Real) -> "Frame":
        columns = {name: pick(column, rows) for name, column in self.columns.items()}
        return self._replace(columns=columns, size=len(rows))

    @property
    def people(self) -> Labels | None:
        column = self.columns.get(self.participant)
        return None if column is None else as_labels(column)

    def headcount(self, rows: Real = slice(None)) -> int | None:
        people = self.people
        return people and int(np.count_nonzero(np.bincount(people.codes[rows] + 1)[1:]))


def pick(column: Real, rows: Real) -> Real:
    if isinstance(column, Labels):
        return Labels(column.codes[rows], column.levels)
    return None if column is None else column[rows]


def spread(value: Real, size: int) -> Real:
    """One value or a column, as a column."""
    if isinstance(value, Labels):
        return Labels(np.broadcast_to(value.codes, size), value.levels)
    return np.broadcast_to(np.asarray(value, float), size)


def stacked(columns: Sequence[Real]) -> Real:
    if len(columns) == 1 or any(column is None for column in columns):
        return columns[0] if len(columns) == 1 else None
    if not any(isinstance(column, Labels) for column in columns):
        return np.concatenate(columns)
    codes, levels = aligned(columns)
    return Labels(np.concatenate(codes), levels)


def same(a: Real, b: Real) -> bool:
    if a is None or b is None:
        return False
    if isinstance(a, Labels) or isinstance(b, Labels):
        (a, b), _ = aligned([a, b])
    return bool(np.array_equal(a, b, equal_nan=True))


def as_keys(column: Real) -> Labels:
    """For matching across files, where 004 may have become 4 and P4 p4."""
    labels = as_labels(column)
    return labels.renamed([re.sub(r"^0+(?=\d+$)", "", x.casefold()) for x in labels.levels])


def present(labels: Labels) -> set[str]:
    """The levels that some row has."""
    return {labels.levels[code] for code in np.bincount(labels.codes + 1)[1:].nonzero()[0]}


class Groups(NamedTuple):
    """Each row's group, numbered from 0. A missing key makes a group of its own."""

    codes: Real
    number: int

    def one_row_each(self) -> Real:
        rows = np.empty(self.number, np.int64)
        rows[self.codes] = np.arange(len(self.codes))
        return rows


def grouped(keys: Sequence[Real], size: int) -> Groups:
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
