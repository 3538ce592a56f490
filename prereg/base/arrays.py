"""The kinds of array that the code passes around."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
# Row numbers, codes and counts.
Integers: TypeAlias = NDArray[np.signedinteger]

# One number, or one for each row. A float stays a float, which is what makes one B fast.
Values: TypeAlias = float | Floats
# One truth, or one for each row.
Mask: TypeAlias = bool | np.bool_ | Bools
# NumPy gives these, and never a plain bool, whose ~ would be a whole number.
Truths: TypeAlias = np.bool_ | Bools
# Anything that selects rows.
Selection: TypeAlias = Integers | Bools | slice

# The built-in, which is quick on a float, with a type that holds for an array too.
absolute: Callable[[Values], Values] = abs  # type: ignore[assignment]

_Selectable = TypeVar("_Selectable", bound=Values | None)


def anywhere(mask: Mask) -> bool:
    """Return `np.any(mask)`, without its cost on a single value."""
    return bool(mask.any() if isinstance(mask, np.ndarray) else mask)


def everywhere(mask: Mask) -> bool:
    """Return `np.all(mask)`, without its cost on a single value."""
    return bool(mask.all() if isinstance(mask, np.ndarray) else mask)


def take(values: _Selectable, rows: Selection) -> _Selectable:
    """Return some rows of an array. One value stands for every row, and is returned as it is."""
    if isinstance(values, np.ndarray) and values.ndim:
        return values[rows]  # type: ignore[return-value]
    return values


def single(values: Values) -> float:
    """Return the one number of a float, or of an array that holds just one."""
    return float(np.asarray(values).item())
