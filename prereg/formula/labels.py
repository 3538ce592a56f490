"""Columns that aren't plain numbers: text, and numbers that have text among them or on them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from prereg.base.arrays import Bools, Floats, Integers, Mask, Selection, Values
from prereg.base.numerals import read_number


class Labels(NamedTuple):
    """Text, as small whole numbers. `codes` index `levels`, and -1 is a missing value."""

    codes: Integers
    levels: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Labels":
        """Return one text that stands for every row."""
        return cls(np.array(0), (text,))

    def mapped(self, numbers: Sequence[float | None]) -> Floats:
        """Return `numbers[i]` wherever the level is i, and NaN for None or a missing level."""
        return np.array([*numbers, None], float)[self.codes]

    def take(self, rows: Selection) -> "Labels":
        """Return some rows."""
        return Labels(self.codes[rows], self.levels)

    def among(self, wanted: Collection[str]) -> Bools:
        """Return the rows that have one of these levels."""
        return np.array([*(level in wanted for level in self.levels), False])[self.codes]

    def as_numbers(self) -> "Floats | Labels":
        """Return the numbers that the levels spell, or the labels again if one isn't a number."""
        numbers = [read_number(level) for level in self.levels]
        return self if None in numbers else self.mapped(numbers)

    def renamed(self, names: Sequence[str | None]) -> "Labels":
        """Return the labels under new names, merging those that match. None means missing."""
        index = {new: i for i, new in enumerate(dict.fromkeys(n for n in names if n is not None))}
        if len(index) == len(names):
            return Labels(self.codes, tuple(index))
        codes = np.array([*(-1 if new is None else index[new] for new in names), -1], np.int32)
        return Labels(codes[self.codes], tuple(index))


class Mixed(NamedTuple):
    """Cells that stay text until a formula needs them as numbers.

    A row with both a number and text is a labelled code. One with text alone isn't a number, and
    `origins` says which cell of which file it came from.
    """

    numbers: Floats
    text: Labels
    origins: Integers

    @property
    def only_text(self) -> Bools:
        """The rows that have text and no number."""
        return np.isnan(self.numbers) & (self.text.codes >= 0)


# Numbers or truths, for one row or for each.
Numbers: TypeAlias = Values | Mask
# Whatever a formula can come to.
Value: TypeAlias = Numbers | Labels | Mixed
# A value for each row of a table.
Column: TypeAlias = Floats | Labels | Mixed


def label_of(value: float) -> str:
    """Return a number as the level that it stands for."""
    return f"{value + 0.0:.15g}"


def as_mixed(value: Numbers | Mixed) -> Mixed:
    """Return a column of numbers as one that could hold text."""
    if isinstance(value, Mixed):
        return value
    numbers = np.asarray(value, float)
    return Mixed(numbers, Labels(np.full(numbers.shape, -1), ()), np.zeros(numbers.shape, np.int64))


def _number_labels(numbers: Floats) -> Labels:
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


def as_labels(value: Value, sought: Collection[str] = ()) -> Labels:
    """Return any column as text. A labelled code is its label, unless only the code is `sought`."""
    if isinstance(value, Labels):
        return value
    if not isinstance(value, Mixed):
        return _number_labels(np.asarray(value, float))
    numbers = _number_labels(value.numbers)
    by_code = (value.text.codes < 0) | (numbers.among(sought) & ~value.text.among(sought))
    (codes, texts), levels = aligned([numbers, value.text])
    return Labels(np.where(by_code, codes, texts), levels)


def aligned(columns: Sequence[Value]) -> tuple[list[Integers], tuple[str, ...]]:
    """Return the codes of several columns against one list of levels, and that list."""
    labels = [as_labels(column) for column in columns]
    levels = tuple(dict.fromkeys(level for each in labels for level in each.levels))
    index = {level: i for i, level in enumerate(levels)}
    return [np.array([*map(index.get, x.levels), -1], np.int32)[x.codes] for x in labels], levels
