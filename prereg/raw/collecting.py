"""Gathers the wanted cells of many files into chunks, holding each distinct cell once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from prereg.arrays import Integers
from prereg.raw.inquiry import line_origins
from prereg.tabular.cells import Block, Cell, OpenFile

# As text, cells take far more memory than as numbers, so only so many rows wait.
_ROWS = 250_000


class Coded(NamedTuple):
    """One column: each row's index into the distinct `cells`."""

    codes: Integers
    cells: list[Cell]


class Chunk(NamedTuple):
    """Rows of files that write their numbers and labels alike."""

    columns: Mapping[str, Coded]
    origins: Integers
    separator: str
    labels: Mapping[str, Mapping[Cell, str]]


def _codes(index: dict[Cell, int], cells: Sequence[Cell]) -> Integers:
    # A participant or a condition often fills a whole block.
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return np.full(len(cells), index[cells[0]], np.int32)
    return np.fromiter(itemgetter(*cells)(index), np.int32, len(cells))


class Collector:
    """Takes blocks of rows, and gives a chunk whenever one is full."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._style: tuple[str, Mapping[str, Mapping[Cell, str]]] = ("", {})
        self._start()

    def _start(self) -> None:
        self._indices = {x: defaultdict[Cell, int](count().__next__) for x in self._columns}
        self._codes: dict[str, list[Integers]] = {name: [] for name in self._columns}
        self._origins: list[Integers] = []
        self._rows = 0

    def add(self, block: Block, file: OpenFile, file_origin: int) -> Iterator[Chunk]:
        if self._rows >= _ROWS or self._style != (file.separator, file.labels):
            yield from self.finish()
        self._style = file.separator, file.labels
        for name, index in self._indices.items():
            self._codes[name].append(_codes(index, block.column(file.header.columns[name])))
        self._origins.append(line_origins(file_origin, block.lines))
        self._rows += len(block.lines)

    def finish(self) -> Iterator[Chunk]:
        """Yield the rows that are waiting, if there are any."""
        if self._rows:
            columns = {
                name: Coded(np.concatenate(self._codes[name]), list(index))
                for name, index in self._indices.items()
            }
            origins = np.concatenate(self._origins)
            self._start()
            yield Chunk(columns, origins, *self._style)
