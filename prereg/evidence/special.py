"""The special functions that prereg takes from SciPy, which has no types of its own."""

from collections.abc import Callable

from scipy import special

from prereg.base.arrays import Values

_OfOne = Callable[[Values], Values]
_OfTwo = Callable[[Values, Values], Values]

normal_cdf: _OfOne = special.ndtr
normal_log_cdf: _OfOne = special.log_ndtr
normal_quantile: _OfOne = special.ndtri
logit: _OfOne = special.logit
log_gamma: _OfOne = special.gammaln
# Gamma(a + m) / Gamma(a), of a and m.
rising_factorial: _OfTwo = special.poch
# Each of these takes the df first.
t_cdf: _OfTwo = special.stdtr
t_inverse_cdf: _OfTwo = special.stdtrit
chi_square_tail: _OfTwo = special.chdtrc
