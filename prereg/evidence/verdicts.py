"""From a Bayes factor to a verdict."""

import math
from typing import NamedTuple

import numpy as np

from prereg.evidence.densities import Real

VERDICTS = ("h1", "h0", "inconclusive", "unresolved", "not-run")
H1, H0, INCONCLUSIVE, UNRESOLVED, NOT_RUN = range(5)


class Threshold(NamedTuple):
    """Evidence for H1 is B > above, and for H0 is B < below."""

    above: float
    below: float

    @property
    def logs(self) -> tuple[float, float]:
        return math.log(self.above), math.log(self.below)

    def verdict(self, log_bf: Real) -> Real:
        """Indices into VERDICTS."""
        above, below = self.logs
        return np.where(log_bf > above, H1, np.where(log_bf < below, H0, INCONCLUSIVE))


def bf_from_log(log_bf: Real) -> Real:
    """B, which is infinite or zero where floating point can't hold it."""
    if isinstance(log_bf, float):
        return math.exp(log_bf) if log_bf < 709.78 else math.inf
    with np.errstate(over="ignore"):
        return np.exp(log_bf)
