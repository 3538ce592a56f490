"""Finds a person's trials that were pasted in again, or saved again under another name."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from prereg.base.arrays import Bools, Floats
from prereg.data.raw.frame import Frame, pick, same
from prereg.data.raw.inquiry import files_of
from prereg.formula.labels import Labels, Mixed, as_labels

# So many trials of a finely measured column, such as reaction time, are never alike by chance.
_OPENING = 6
_FINE = 20
_MOST_BLOCKS = 20_000


def _openings(values: Floats, blocks: list[range]) -> list[bytes]:
    return [values[block.start : block.start + _OPENING].tobytes() for block in blocks]


def _telling_column(frame: Frame, blocks: list[range]) -> Floats | None:
    """Return a finely measured column in which most blocks open differently, if there is one."""
    for column in frame.columns.values():
        if isinstance(column, Labels):
            continue
        values: Floats = column.numbers if isinstance(column, Mixed) else column
        is_fine = np.unique(values[:1000]).size > _FINE
        if is_fine and 2 * len(set(_openings(values, blocks))) > len(blocks):
            return values
    return None


def _candidates(values: Floats, blocks: list[range]) -> Iterator[tuple[int, range]]:
    """Yield the first row of some trials, and the rows that open just as they do."""
    first: dict[bytes, range] = {}
    longest_first = sorted(blocks, key=len, reverse=True)
    for block, opening in zip(longest_first, _openings(values, longest_first), strict=True):
        if len(set(np.frombuffer(opening, np.int64).tolist())) < _OPENING - 1:
            continue
        if first.setdefault(opening, block) != block:
            yield first[opening].start, block
        half = block[len(block) // 2 :]
        if len(half) >= _OPENING and _openings(values, [half]) == [opening]:
            yield block.start, half


def pasted_again(frame: Frame, id_column: str) -> Bools:
    """Return the rows of each block of one person's trials that repeats another's, or its own."""
    repeated = np.zeros(frame.size, bool)
    people = as_labels(frame.columns[id_column]).codes
    starts = np.flatnonzero(np.diff(people) | np.diff(files_of(frame))) + 1
    if starts.size > _MOST_BLOCKS:
        return repeated
    spans = pairwise([0, *starts.tolist(), frame.size])
    blocks = [range(start, stop) for start, stop in spans if stop - start >= _OPENING]
    values = _telling_column(frame, blocks)
    if values is None:
        return repeated
    names = frame.columns.keys() - {id_column, "file_name"}
    for start, copy in _candidates(values, blocks):
        one, other = slice(start, start + len(copy)), slice(copy.start, copy.stop)
        if all(same(pick(frame.columns[x], one), pick(frame.columns[x], other)) for x in names):
            repeated[other] = True
    return repeated
