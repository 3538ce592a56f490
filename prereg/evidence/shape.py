"""A model of the effect as plain numbers, which is what the numerics work on."""

from typing import NamedTuple

import numpy as np

from prereg.base import limits
from prereg.evidence.densities import Real, anywhere, log_cdf, log_pdf

# H1 and H0 make nearly the same claim if more than this share of H1 lies inside H0.
MOSTLY = 0.5


class Shape(NamedTuple):
    """A uniform from `start` to `start + width` if `flat`, else a bell.

    A bell has its centre at `start` and its scale in `width`. It is a t with `df`, or a normal
    if that is None. `cut` keeps the part above zero and renormalises it.
    """

    start: Real
    width: Real
    df: Real = None
    cut: bool = False
    flat: bool = False

    def over(self, unit: Real) -> "Shape":
        return Shape(self.start / unit, self.width / unit, self.df, self.cut, self.flat)

    def take(self, rows: Real) -> "Shape":
        start, width, df = (take(value, rows) for value in self[:3])
        return Shape(start, width, df, self.cut, self.flat)

    def mirrored(self) -> "Shape":
        """The reflection about zero of a model that isn't cut."""
        return self._replace(start=-self.start - self.width if self.flat else -self.start)

    def log_kept(self) -> Real:
        """ln of the share of the bell that the cut keeps."""
        return log_cdf(self.start / self.width, self.df) if self.cut else 0.0

    def log_density(self, effect: Real) -> Real:
        x = (effect - self.start) / self.width
        if self.flat:
            return np.where((x >= 0) & (x <= 1), -np.log(self.width), -np.inf)
        bell = log_pdf(x, self.df) - np.log(self.width) - self.log_kept()
        return np.where(effect < 0, -np.inf, bell) if self.cut else bell

    def share_above(self, effect: Real) -> Real:
        if self.flat:
            return np.clip((self.start + self.width - effect) / self.width, 0, 1)
        edge = np.maximum(effect, 0) if self.cut else effect
        return np.exp(log_cdf((self.start - edge) / self.width, self.df) - self.log_kept())

    def share_inside(self, other: "Shape") -> Real:
        """Return the share of this model that lies in the bulk of another."""
        low, high = other.bulk()
        return self.share_above(low) - self.share_above(high)

    def bulk(self) -> tuple[Real, Real]:
        """The rough least and greatest effect: 2 SDs, or 7 Cauchy scales (Dienes 2019, Box 1)."""
        if self.flat:
            return self.start, self.start + self.width
        reach = self.width * (2 if self.df is None else 2 + 5 / self.df)
        low = self.start - reach
        return np.maximum(low, 0) if self.cut else low, self.start + reach

    def computable(self, z: Real) -> Real:
        """Whether an estimate and this model, both in standard errors, are within the limits."""
        reach = limits.SCALE_RATIO if self.flat else limits.DISTANCE + 100 * self.width
        return (
            (abs(z) <= limits.DISTANCE)
            & (abs(self.start) <= reach)
            & (self.width >= 1 / limits.SCALE_RATIO)
            & (self.width <= limits.SCALE_RATIO)
        )


def take(value: Real, rows: Real) -> Real:
    """Selects rows of an array. One value stands for every row."""
    return value[rows] if isinstance(value, np.ndarray) and value.ndim else value


def facing_right(h1: Shape, h0: Shape | None) -> tuple[Real, Shape, Shape | None]:
    """Mirrors both models where H1 lies left of zero. Gives the sign for the estimate too."""
    left = h1.start + h1.width <= 0 if h1.flat else h1.start < 0
    if not anywhere(left):
        return 1, h1, h0

    def turned(model: Shape) -> Shape:
        start: Real = np.where(left, model.mirrored().start, model.start)
        return model._replace(start=start[()])

    return 1 - 2 * left, turned(h1), h0 and turned(h0)
