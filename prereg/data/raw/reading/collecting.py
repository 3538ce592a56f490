"""Gathers the wanted cells of many files into chunks, holding a repeated cell once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Integers
from prereg.data.files.cells import Block, Cell, OpenFile
from prereg.data.raw.inquiry import line_origins

# As text, cells take far more memory than as numbers, so only so many rows wait.
_ROWS = 250_000
_MANY = 10_000


class Coded(NamedTuple):
    """One column: each row's index into `cells`."""

    codes: Integers
    cells: list[Cell]


class Chunk(NamedTuple):
    """Rows of files that write their numbers and labels alike."""

    columns: Mapping[str, Coded]
    origins: Integers
    separator: str
    labels: Mapping[str, Mapping[Cell, str]]


class _Column:
    """One column's cells so far. Where few of them repeat, seeking the repeats isn't worth it."""

    def __init__(self) -> None:
        self._index = defaultdict[Cell, int](count().__next__)
        self._codes: list[Integers] = []
        self._coded = 0
        self._uncoded: list[Cell] = []

    def add(self, cells: Sequence[Cell]) -> None:
        if len(self._index) > max(_MANY, 0.8 * self._coded):
            self._uncoded += cells
            return
        self._coded += len(cells)
        # A participant or a condition often fills a whole block.
        if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
            self._codes.append(np.full(len(cells), self._index[cells[0]], np.int32))
        else:
            self._codes.append(np.fromiter(itemgetter(*cells)(self._index), np.int32, len(cells)))

    def coded(self) -> Coded:
        rest = len(self._index) + np.arange(len(self._uncoded), dtype=np.int32)
        return Coded(np.concatenate([*self._codes, rest]), [*self._index, *self._uncoded])


class Collector:
    """Takes blocks of rows, and gives a chunk whenever one is full."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._style: tuple[str, Mapping[str, Mapping[Cell, str]]] = ("", {})
        self._start()

    def _start(self) -> None:
        self._gathered = {name: _Column() for name in self._columns}
        self._origins: list[Integers] = []
        self._rows = 0

    def add(self, block: Block, file: OpenFile, file_origin: int) -> Iterator[Chunk]:
        """Take in a block, first yielding the waiting rows if enough, or of another style."""
        if self._rows >= _ROWS or self._style != (file.separator, file.labels):
            yield from self.finish()
        self._style = file.separator, file.labels
        for name, column in self._gathered.items():
            column.add(block.column(file.header.columns[name]))
        self._origins.append(line_origins(file_origin, block.lines))
        self._rows += len(block.lines)

    def finish(self) -> Iterator[Chunk]:
        """Yield the rows that are waiting, if there are any."""
        if self._rows:
            columns = {name: column.coded() for name, column in self._gathered.items()}
            origins = np.concatenate(self._origins)
            self._start()
            yield Chunk(columns, origins, *self._style)
