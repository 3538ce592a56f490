"""The kinds of array that the code passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
# Row numbers, codes and counts.
Integers = NDArray[np.signedinteger]
