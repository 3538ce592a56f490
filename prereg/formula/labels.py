"""A column of text, held as small whole numbers and the levels that they stand for."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from prereg.evidence.densities import Real
from prereg.numerals import read_number


class Labels(NamedTuple):
    """`codes` index `levels`. A code of -1 is a missing value."""

    codes: Real
    levels: tuple[str, ...]

    def mapped(self, values: Sequence[object], missing: object) -> Real:
        """An array with `values[i]` wherever the level is i."""
        return np.array([*values, missing])[self.codes]

    def among(self, wanted: Collection[str]) -> Real:
        return self.mapped([level in wanted for level in self.levels], False)

    def as_numbers(self) -> Real:
        """The numbers that the levels spell, or the labels again if any is not a number."""
        numbers = [read_number(level) for level in self.levels]
        return self if None in numbers else self.mapped(numbers, np.nan)

    def renamed(self, names: Sequence[str | None]) -> "Labels":
        """Gives each level a new name, merging those that match. None makes a level missing."""
        index = {new: i for i, new in enumerate(dict.fromkeys(n for n in names if n is not None))}
        if len(index) == len(names):
            return Labels(self.codes, tuple(index))
        codes = [-1 if new is None else index[new] for new in names]
        return Labels(self.mapped(codes, -1), tuple(index))


def label_of(value: float) -> str:
    return f"{value + 0.0:.15g}"


def as_labels(value: Real) -> Labels:
    if isinstance(value, Labels):
        return value
    numbers = np.asarray(value, float)
    known = ~np.isnan(numbers)
    whole = np.clip(np.where(known, numbers, -1), -1, 2**16).astype(np.int32)
    if numbers.ndim and ((whole == numbers) & (whole >= 0) == known).all():
        # Blocks and item numbers: counting is much faster than sorting.
        present = np.bincount(whole + 1, minlength=1)[1:] > 0
        distinct, codes = present.nonzero()[0], np.append(present.cumsum() - 1, -1)[whole]
    else:
        distinct = np.unique(numbers[known])
        codes = np.where(known, np.searchsorted(distinct, numbers), -1)
    names = [label_of(each) for each in distinct.tolist()]
    return Labels(codes, tuple(names)).renamed(names)


def aligned(columns: Sequence[Real]) -> tuple[list[Real], tuple[str, ...]]:
    """The codes of several columns, against one list of levels."""
    labels = [as_labels(column) for column in columns]
    levels = tuple(dict.fromkeys(level for each in labels for level in each.levels))
    index = {level: i for i, level in enumerate(levels)}
    return [np.array([*map(index.get, x.levels), -1], np.int32)[x.codes] for x in labels], levels
