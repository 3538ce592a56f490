"""Bayes factors and regions for Python users. Checks the arguments, then broadcasts them."""

from typing import NamedTuple

import numpy as np

from prereg.base import limits
from prereg.base.errors import ArgumentError
from prereg.evidence import regions
from prereg.evidence.densities import Real, anywhere
from prereg.evidence.jzs import DEFAULT_SCALE, log_jzs
from prereg.evidence.marginal import log_bf
from prereg.evidence.models import Model, checked, checked_df
from prereg.evidence.shape import Shape, facing_right
from prereg.evidence.verdicts import Threshold, bf_from_log

OUT_OF_RANGE = (
    "the estimate or H1's centre is more than a million SEs from zero, or H1 is more than 1e30 "
    "times wider or narrower than the SE"
)


class BayesFactor(NamedTuple):
    """B10 and its natural logarithm. The logarithm is finite even where B overflows."""

    bf: Real
    log_bf: Real


class Region(NamedTuple):
    """The least and greatest size of H1 that give the same verdict, and their logarithms."""

    low: Real
    high: Real
    log_low: Real
    log_high: Real


class Arguments(NamedTuple):
    """Checked arguments in standard errors, as floats or flat arrays, with H1 facing right."""

    z: Real
    se: Real
    df: Real
    h1: Shape
    h0: Shape | None
    size: tuple[int, ...] | None


def _flatten(values: list[Real]) -> tuple[list[Real], tuple[int, ...] | None]:
    shapes = [value.shape for value in values if isinstance(value, np.ndarray)]
    if not shapes:
        return values, None
    try:
        size = np.broadcast_shapes(*shapes)
    except ValueError:
        raise ArgumentError(f"the arrays have shapes that don't broadcast: {shapes}.") from None
    return [
        np.broadcast_to(value, size).ravel() if isinstance(value, np.ndarray) else value
        for value in values
    ], size


def prepare(estimate: Real, se: Real, h1: Model, df: Real, h0: Model | None = None) -> Arguments:
    if not isinstance(h1, Model) or not (h0 is None or isinstance(h0, Model)):
        raise ArgumentError("h1 and h0 must be models, such as prereg.HalfNormal(sd=56).")
    if h0 is not None and h0.shape.cut:
        raise ArgumentError("h0 must be a whole model, such as prereg.Uniform(-1, 1).")
    given = [checked("estimate", estimate), checked("se", se, 1 / limits.MAGNITUDE)]
    given += [df if df is None else checked_df(df), *h1.shape[:3], *(h0.shape[:3] if h0 else ())]
    (estimate, se, df, start, width, model_df, *rest), size = _flatten(given)
    z, cut, flat = estimate / se, h1.shape.cut, h1.shape.flat
    model = Shape(start / se, width / se, model_df, cut, flat)
    null = Shape(rest[0], rest[1], rest[2], False, h0.shape.flat).over(se) if h0 else None
    sign, model, null = facing_right(model, null)
    z = z * sign
    fine = model.computable(z) & (null is None or null.computable(z))
    if not (fine.all() if isinstance(fine, np.ndarray) else fine):
        raise ArgumentError(f"{OUT_OF_RANGE}. Check that all are in the same units.")
    return Arguments(z, se, df, model, null, size)


def _shaped(values: Real, size: tuple[int, ...] | None) -> Real:
    return float(values) if size is None else values.reshape(size)


def bayes_factor(
    estimate: Real, se: Real, h1: Model, df: Real = None, *, h0: Model | None = None
) -> BayesFactor:
    """The evidence for `h1` over `h0`, which defaults to an effect of exactly zero.

    With `df` the likelihood is a t, and without it a normal. Arguments and parameters broadcast.
    """
    z, _, df, model, null, size = prepare(estimate, se, h1, df, h0)
    value = _shaped(log_bf(z, df, model, null), size)
    return BayesFactor(bf_from_log(value), value)


def checked_threshold(threshold: float | tuple[float, float]) -> Threshold:
    above, below = threshold if isinstance(threshold, tuple) else (threshold, None)
    above = checked("threshold", above, 1)
    below = 1 / above if below is None else checked("the lower threshold", below, 0)
    if not isinstance(above + below, float) or below >= 1:
        raise ArgumentError("threshold must be one number above 1, or a pair such as (10, 1/3).")
    return Threshold(above, below)


def robustness_region(
    estimate: Real,
    se: Real,
    h1: Model,
    df: Real = None,
    threshold: float | tuple[float, float] = 3,
    *,
    h0: Model | None = None,
    scale_alone: bool = False,
) -> Region:
    """The unbroken range of sizes of `h1`, around the given one, that give the same verdict.

    A size is a zero-centred model's scale, a uniform's far limit, or how far a shifted model's
    centre is from zero. With `scale_alone`, a shifted model keeps its centre.
    """
    z, se, df, model, null, size = prepare(estimate, se, h1, df, h0)
    z = z + np.zeros(1 if size is None else int(np.prod(size)))
    models = regions.family(model, scale_alone)
    logs = regions.log_limits(z, df, models, checked_threshold(threshold), null) + np.log(se)
    low, high = (_shaped(row[0] if size is None else row, size) for row in logs)
    return Region(bf_from_log(low), bf_from_log(high), low, high)


def jzs_bayes_factor(
    t: Real, n: Real, n2: Real = None, *, scale: Real = DEFAULT_SCALE, one_sided: bool = False
) -> BayesFactor:
    """The default B of a one-sample or paired t, or with `n2` of two groups' pooled t.

    `one_sided` predicts a positive t.
    """
    given = [checked("t", t), checked("n", n, 1.5), checked("scale", scale, 1e-30)]
    (t, n, scale, n2), size = _flatten([*given, n2 if n2 is None else checked("n2", n2, 0.5)])
    if anywhere(abs(t) > limits.DISTANCE):
        raise ArgumentError("t must be within a million of zero.")
    df, count = (n - 1, n) if n2 is None else (n + n2 - 2, n * n2 / (n + n2))
    value = _shaped(log_jzs(t, df, count, scale, one_sided), size)
    return BayesFactor(bf_from_log(value), value)
