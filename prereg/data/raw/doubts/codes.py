"""Tells which numbers in a column look like codes for a missing value, and not like scores."""

import re
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Floats, Integers

# 99, -77, 998, 9997, 99.9, -1000 and their like.
_LONG_CODE = re.compile(r"-?(([1-9])\2\2+|55|66|77|88|99|9+[5-8]|9+\.9+)|-100+|-22|-33|-44")
_MOST_CODES = 6


def _is_long_code(value: float) -> bool:
    return bool(_LONG_CODE.fullmatch(f"{value:.15g}"))


def _is_short_code(value: float) -> bool:
    return value in (-11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 8, 9)


def looks_like_a_code(value: float) -> bool:
    """Return whether a number is one that people use for a missing value, wherever it stands."""
    return value == -9 or (_is_long_code(value) and (value < 0 or "9" in f"{value:g}"))


class _Scores(NamedTuple):
    """The distinct values that are taken for scores, in order, and how often each occurs."""

    values: Floats
    counts: Integers

    @property
    def span(self) -> float:
        return float(self.values[-1] - self.values[0])

    @property
    def is_whole(self) -> bool:
        return bool((self.values % 1 == 0).all())

    @property
    def is_unbroken(self) -> bool:
        """Whether they are whole numbers with none left out, as on a rating scale."""
        return self.is_whole and self.span == self.values.size - 1

    @property
    def is_closed_scale(self) -> bool:
        """Whether they run from 1 to at most 7, with the top in common use."""
        n = self.counts.sum()
        ends = self.values[0] == 1 and 2 <= self.values[-1] <= 7
        return bool(self.is_unbroken and ends and n >= 15 and self.counts[-1] >= max(2, n / 20))

    def gap_to(self, value: float) -> float:
        return float(max(self.values[0] - value, value - self.values[-1]))

    def near_the_edge(self, value: float) -> int:
        """Return how many scores are as near the edge as the value, but inside it."""
        edge = self.values[0] if value < self.values[0] else self.values[-1]
        return int(self.counts[np.abs(self.values - edge) < self.gap_to(value)].sum())


def _stands_out(value: float, count: int, scores: _Scores) -> bool:
    """Whether a value beyond the scores is too far from them to be one, given how it looks."""
    gap, n, span = scores.gap_to(value), int(scores.counts.sum()), scores.span
    if gap <= 1 and scores.is_whole:
        return False
    # Two or three levels of a design, such as doses, can be any distance apart.
    varied = scores.values.size >= 5 or scores.is_unbroken
    if value == 0 and scores.values[0] >= 100:
        # A time of 0 is how many programs record no response.
        return varied and n >= 10 and 4 * scores.near_the_edge(value) >= n
    if _is_long_code(value):
        least = span if value in (55, 66) else span / 2
        is_far = gap > least if n >= 10 else gap > 2 * span and n >= 2
        if is_far and (varied or looks_like_a_code(value)):
            return True
    elif _is_short_code(value):
        is_far = gap > span and (n >= 10 or (value == -9 and n >= 3))
        if varied and (is_far or scores.is_closed_scale):
            return True
    else:
        is_far = gap > 2 * span and n >= 10
        return (
            varied
            and is_far
            and (count > 1 or scores.is_closed_scale or value < 0 < scores.values[0])
        )
    # Nearer in, it takes an empty stretch beside a crowded edge.
    crowd = scores.near_the_edge(value)
    wide = gap >= 5 or not scores.is_whole
    is_apart = wide or value < 0 <= scores.values[0]
    return varied and ((count >= 3 and crowd >= 3 and is_apart) or (wide and crowd >= 15))


def _spikes(values: Floats, counts: Integers) -> list[float]:
    """Return codes that lie among the scores, but are far commoner than any score."""
    if values.size < 20:
        return []
    common = np.argsort(counts)[-_MOST_CODES:]
    codes = [index for index in common if looks_like_a_code(values[index])]
    others = np.delete(counts, codes).max()
    return [float(values[index]) for index in codes if counts[index] >= max(5, 3 * others)]


def _is_bipolar(values: Floats) -> bool:
    """Return whether most positive values have their negatives too, as on a scale from -3 to 3."""
    positive = values[(values > 0) & (values < 10)]
    return bool(2 * np.isin(-positive, values).sum() > positive.size > 0)


def _unsure(values: Floats) -> tuple[int, int]:
    """Return how many of the least and of the greatest values may be codes."""
    bipolar = _is_bipolar(values)

    def may_be_code(value: float) -> bool:
        if value == 0:
            return bool(values[values > 0].min(initial=np.inf) >= 100)
        return _is_long_code(value) or (_is_short_code(value) and not (bipolar and value != -9))

    def outer(ordered: Floats) -> int:
        count = 0
        for index in range(min(_MOST_CODES, ordered.size - 1)):
            rest = ordered[index + 1 :]
            is_beyond = abs(ordered[index] - rest[0]) > 2 * abs(_inner_span(rest))
            if rest.size <= _MOST_CODES and all(map(may_be_code, rest)):
                is_beyond = False
            if (may_be_code(ordered[index]) and count == index) or is_beyond:
                count = index + 1
        return count

    def _inner_span(rest: Floats) -> float:
        # Codes at the other end would widen it.
        end = rest.size
        while end > 1 and rest.size - end < _MOST_CODES and _is_long_code(rest[end - 1]):
            end -= 1
        return float(rest[end - 1] - rest[0]) or np.inf

    return outer(values), outer(values[::-1])


def suspect_codes(column: Floats) -> list[float]:
    """Return the values of a column that may be codes, in order."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    low, high = _unsure(values)
    start, stop = low, values.size - high
    if start >= stop:
        return []
    # Working outwards, each value that could be a score is taken for one.
    grown = True
    while grown:
        scores, grown = _Scores(values[start:stop], counts[start:stop]), False
        if start > 0 and not _stands_out(values[start - 1], counts[start - 1], scores):
            start, grown = start - 1, True
        if stop < values.size and not _stands_out(values[stop], counts[stop], scores):
            stop, grown = stop + 1, True
    among = _spikes(values[start:stop], counts[start:stop])
    return [*values[:start].tolist(), *among, *values[stop:].tolist()]
