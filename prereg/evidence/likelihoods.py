"""The likelihoods that a plan may choose. To add one, add it here and to the plan's schema."""

from typing import NamedTuple


class Likelihood(NamedTuple):
    """How an estimate varies about the true effect.

    It is a t with the estimate's df if `is_t`, and otherwise a normal. Its scale is `used_se`, a
    formula of `se` and `df`, which comes from `source`. A report calls it `label`.
    """

    name: str
    label: str
    is_t: bool = False
    used_se: str = "se"
    source: str = ""

    @property
    def needs_df(self) -> bool:
        """Whether the estimate must come with a df."""
        return self.is_t or "df" in self.used_se

    def for_effect(self, se_is_known: bool) -> "Likelihood":
        """Return the likelihood that applies. A known SE, as Fisher's z's is, has no df."""
        return NORMAL if se_is_known else self


NORMAL = Likelihood("normal", "normal")
STUDENT_T = Likelihood("t", "t", is_t=True)
CORRECTED = Likelihood(
    "corrected",
    "corrected normal",
    used_se="se * (1 + 20 / df^2) if df < 30 else se",
    source="Dienes (2014)",
)
LIKELIHOODS = {likelihood.name: likelihood for likelihood in (NORMAL, STUDENT_T, CORRECTED)}
