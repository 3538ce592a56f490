"""Inference by intervals, against a null region (Dienes 2014, Figure 2 and footnote 11)."""

import numpy as np

from prereg.evidence.densities import NORMAL_DF, Real, log_difference, log_mean_pdf
from prereg.evidence.marginal import log_overlap
from prereg.evidence.shape import Shape

CONCLUSIONS = ("accept-null", "reject-null", "reject-positive", "reject-negative", "suspend")
REJECT_NULL, SUSPEND = CONCLUSIONS.index("reject-null"), CONCLUSIONS.index("suspend")


def conclusion(lower: Real, upper: Real, low: Real, high: Real) -> Real:
    """Indices into CONCLUSIONS, for the interval [lower, upper] and the region [low, high]."""
    inside, outside = (lower >= low) & (upper <= high), (lower > high) | (upper < low)
    return np.select([inside, outside, upper <= high, lower >= low], range(4), 4)


def _log_above(z: float, df: Real, model: Shape, edge: float) -> float:
    """ln of the integral of model times likelihood above `edge`, ignoring any cut."""
    if not model.flat:
        moved = model._replace(start=model.start - edge, cut=True)
        return float(log_overlap(z - edge, df, moved))
    start = max(model.start, edge)
    width = model.start + model.width - start
    if width <= 0:
        return -np.inf
    return float(log_mean_pdf(start - z, width, df) + np.log(width / model.width))


def log_bf_outside(z: float, df: float, model: Shape, low: float, high: float) -> float | None:
    """ln of posterior over prior odds that the effect is outside a region that holds zero.

    None if the model puts all of its mass on one side of that question.
    """
    prior = float(model.share_above(low) - model.share_above(high))
    if not 1e-12 < prior < 1 - 1e-12:
        return None
    tails = None if df > NORMAL_DF else df
    low = max(low, 0) if model.cut else low
    above = [_log_above(z, tails, model, edge) for edge in (low, high)]
    below = [_log_above(-z, tails, model.mirrored(), -edge) for edge in (high, low)]
    # Either pair of tails gives the inside. The smaller pair loses fewer digits.
    inside = log_difference(*min(above, below))
    outside = above[1] if model.cut else np.logaddexp(above[1], below[1])
    return float(outside - inside - np.log((1 - prior) / prior))
