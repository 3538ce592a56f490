"""From a Bayes factor to a verdict, and the rules about an estimate of the wrong sign."""

import math
from typing import NamedTuple, overload

import numpy as np

from prereg.base.arrays import Floats, Integers, Mask, Values
from prereg.base.enums import Word
from prereg.evidence.densities import two_sided_p


class Verdict(Word):
    """What a test comes to."""

    H1 = "h1"
    H0 = "h0"
    INCONCLUSIVE = "inconclusive"
    UNRESOLVED = "unresolved"
    NOT_RUN = "not-run"


# An array of verdicts holds these codes, which are indices into VERDICTS.
VERDICTS = tuple(Verdict)
H1, H0, INCONCLUSIVE, UNRESOLVED, NOT_RUN = range(len(VERDICTS))


class Threshold(NamedTuple):
    """Evidence for H1 is B > above, and for H0 is B < below."""

    above: float
    below: float

    @property
    def logs(self) -> tuple[float, float]:
        """The logarithms of `above` and `below`."""
        return math.log(self.above), math.log(self.below)

    def verdict(self, log_bf: Values) -> Integers:
        """Return the code of each verdict."""
        above, below = self.logs
        return np.where(log_bf > above, H1, np.where(log_bf < below, H0, INCONCLUSIVE))


@overload
def bf_from_log(log_bf: float) -> float: ...
@overload
def bf_from_log(log_bf: Floats) -> Floats: ...
def bf_from_log(log_bf: Values) -> Values:
    """Return B, which is infinite or zero where floating point can't hold it."""
    if isinstance(log_bf, float):
        return math.exp(log_bf) if log_bf < 709.78 else math.inf
    with np.errstate(over="ignore"):
        return np.exp(log_bf)


def is_wrong_sign(verdict: int | Integers, estimate: Values, predicted_sign: Values) -> Mask:
    """Return whether B favours H1 for an estimate of the sign that wasn't predicted.

    H1 then only fits less badly than H0, which is no support. A sign of 0 predicts either.
    """
    return (verdict == H1) & (predicted_sign * estimate < 0)


def is_opposite(t: Values, df: Values, predicted_sign: Values) -> Mask:
    """Return whether the 95% interval lies wholly on the side that wasn't predicted."""
    return (predicted_sign * t < 0) & (two_sided_p(t, df) < 0.05)
