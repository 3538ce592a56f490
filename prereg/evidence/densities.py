"""The t distribution in logs. A df of None means the normal."""

import math
from typing import Any, TypeAlias

import numpy as np
from scipy import special

# A float or an array of floats. Floats stay floats, which is what makes one B fast.
Real: TypeAlias = Any

HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)
# Above this, the t and the normal agree to the last digit that is reported.
NORMAL_DF = 1e12


def anywhere(mask: Real) -> bool:
    """`np.any` without its cost on a single value."""
    return bool(mask.any() if isinstance(mask, np.ndarray) else mask)


def log_t_constant(df: Real) -> Real:
    a = 0.5 * df
    return np.log(special.poch(a, 0.5) / a**0.5) - HALF_LOG_2PI


def log_gamma_constant(a: Real) -> Real:
    """a ln a - a - ln Gamma(a), by Stirling's remainder where the terms would cancel."""
    c = np.minimum(a, 1000.0)
    remainder = special.gammaln(c) - (c - 0.5) * np.log(c) + c - HALF_LOG_2PI
    return 0.5 * np.log(a) - HALF_LOG_2PI - remainder * c / a


def log_pdf(x: Real, df: Real) -> Real:
    if df is None:
        return -0.5 * x * x - HALF_LOG_2PI
    return log_t_constant(df) - 0.5 * (df + 1) * np.log1p(x * x / df)


def log_cdf(x: Real, df: Real) -> Real:
    if df is None:
        return special.log_ndtr(x)
    p = special.stdtr(df, x)
    lost = p < 1e-290
    if not anywhere(lost):
        return np.log(p)
    # The tail's hypergeometric series. Underflow needs x < -36, where 8 terms are exact.
    far = np.minimum(x, -30.0)
    term = total = 1.0
    for k in range(8):
        term = -term * (2 * k + 1) / far**2 * df / (df + 2 * k + 2)
        total = total + term
    tail = log_pdf(far, df) + np.log(total * (1 + far**2 / df) / -far)
    return np.where(lost, tail, np.log(np.maximum(p, 1e-290)))


def log_difference(larger: Real, smaller: Real) -> Real:
    """ln(e^larger - e^smaller), kept finite when rounding makes the two equal."""
    return larger + np.log(-np.expm1(np.minimum(smaller - larger, -1e-16)))


def log_mean_pdf(start: Real, width: Real, df: Real) -> Real:
    """ln of the mean density over [start, start + width]."""
    # Reflect into the lower tail, where the distribution function keeps its digits.
    end = np.minimum(start + width, -start)
    upper, lower = log_cdf(end, df), log_cdf(end - width, df)
    wide = log_difference(upper, lower) - np.log(width)
    narrow = upper - lower < 0.01
    if not anywhere(narrow):
        return wide
    # The difference would cancel, so use three-point Gauss-Legendre.
    middle, step = start + 0.5 * width, math.sqrt(0.15) * width
    sides = np.logaddexp(log_pdf(middle - step, df), log_pdf(middle + step, df))
    rule = np.logaddexp(sides + math.log(5 / 18), log_pdf(middle, df) + math.log(8 / 18))
    return np.where(narrow, rule, wide)


def t_quantile(p: Real, df: Real) -> Real:
    """The quantile of t, or of the normal where df is infinite."""
    return special.stdtrit(df, p)


def two_sided_p(t: Real, df: Real = math.inf) -> Real:
    return 2 * special.stdtr(df, -np.abs(t))
