"""What the calculator finds, and what an audit makes of printed figures."""

from collections.abc import Mapping
from typing import NamedTuple

from prereg.base.enums import Word
from prereg.evidence.verdicts import Verdict
from prereg.results.findings import Region, ResolvedModel, Thresholds


class Slip(Word):
    """A usual mistake that would explain a printed figure."""

    SIGN = "sign"
    TAILS = "tails"
    NORMAL_LIKELIHOOD = "normal-likelihood"
    CORRECTED_LIKELIHOOD = "corrected-likelihood"
    INVERSE = "inverse"


class Reported(NamedTuple):
    """One printed figure. `rounding` means that the inputs' own rounding could explain it.

    It then `follows`, unless that takes so large a change that the inputs are no real check.
    """

    text: str
    follows: bool
    rounding: bool


class Audit(NamedTuple):
    """`reported` may have bf, low and high."""

    follows: bool
    reported: Mapping[str, Reported]
    slip: Slip | None


class Claim(NamedTuple):
    """One Bayes factor from the calculator."""

    name: str
    estimate: float
    se: float
    df: float | None
    threshold: Thresholds
    h1: ResolvedModel
    verdict: Verdict
    bf: float
    log_bf: float
    opposite: bool
    region: Region
    note: str | None = None
    audit: Audit | None = None
