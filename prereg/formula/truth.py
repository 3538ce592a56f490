"""Logic with unknowns. A missing number is NaN, and so is an unknown truth.

`and` and `or` give an answer whenever the known side settles it. A truth that is known everywhere
is kept as booleans.
"""

import numpy as np

from prereg.base.arrays import Mask, Truths, anywhere
from prereg.formula.labels import Column, Labels, Mixed, Numbers, Value, aligned, as_mixed


def _is_boolean(value: Numbers) -> bool:
    return bool(np.asarray(value).dtype == bool)


def unknown(value: Value) -> Truths:
    """Return where a value is missing."""
    if isinstance(value, Labels):
        return value.codes < 0
    if isinstance(value, Mixed):
        return np.isnan(value.numbers) & unknown(value.text)
    return np.False_ if _is_boolean(value) else np.isnan(value)


def is_true(value: Numbers) -> Truths:
    """Return where a value is known, and isn't false or 0."""
    return np.asarray(value, bool) if _is_boolean(value) else np.abs(value) > 0


def is_false(value: Numbers) -> Truths:
    """Return where a value is false or 0."""
    return np.logical_not(value) if _is_boolean(value) else np.equal(value, 0)


def truth(true: Truths, doubt: Truths) -> Numbers:
    """Return the truths, made unknown where there is `doubt`."""
    return np.where(doubt, np.nan, true) if anywhere(doubt) else true


def both(a: Numbers, b: Numbers) -> Numbers:
    """Return `a and b`, which is false if either is, even where the other is unknown."""
    doubt = unknown(a) | unknown(b)
    if anywhere(doubt):
        doubt = doubt & ~is_false(a) & ~is_false(b)
    return truth(is_true(a) & is_true(b), doubt)


def negated(a: Numbers) -> Numbers:
    """Return `not a`, which is unknown where a is."""
    return truth(is_false(a), unknown(a))


def _choose_labels(true: Mask, then: Value, otherwise: Value, doubt: Mask) -> Labels:
    (first, second), levels = aligned([then, otherwise])
    return Labels(np.where(doubt, -1, np.where(true, first, second)), levels)


def choose(true: Mask, then: Value, otherwise: Value, doubt: Mask = False) -> Column:
    """Return `then` where true and `otherwise` elsewhere, but a missing value where in `doubt`."""
    if isinstance(then, Labels) or isinstance(otherwise, Labels):
        return _choose_labels(true, then, otherwise, doubt)
    if isinstance(then, Mixed) or isinstance(otherwise, Mixed):
        one, other = as_mixed(then), as_mixed(otherwise)
        return Mixed(
            np.where(doubt, np.nan, np.where(true, one.numbers, other.numbers)),
            _choose_labels(true, one.text, other.text, doubt),
            np.where(true, one.origins, other.origins),
        )
    return np.where(doubt, np.nan, np.where(true, then, otherwise))


def blank(column: Column, rows: Mask) -> Column:
    """Return a column with these rows missing."""
    return choose(np.True_, column, column, rows)
