"""Numbers as APA style prints them. Nothing is rounded before this point."""

import math

from prereg.plan.hypotheses.test import notation_for
from prereg.results.findings import Region, ResolvedModel, Thresholds

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float, decimals: int) -> str:
    """Return a number to so many decimals, with a true minus sign unless it rounds to zero."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def power_of_ten(exponent: int) -> str:
    """Return 10⁵ for 5."""
    return "10" + str(exponent).translate(_RAISED)


def scientific(log: float, digits: int = 3) -> str:
    """Return 2.86 × 10⁵ from its natural logarithm, so that it works beyond floating point."""
    exponent = math.floor(log / math.log(10))
    mantissa = round(10 ** (log / math.log(10) - exponent), digits - 1)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{mantissa:.{digits - 1}f} × {power_of_ten(exponent)}"


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def size(value: float, digits: int = 3, beside: float | None = None) -> str:
    """Return a number to `digits` figures, or to the place that as many of `beside` reach.

    A value that is exact with fewer keeps no trailing zeros.
    """
    if value == 0:
        return "0"
    if not 1e-5 <= abs(beside or value) < 1e7 or abs(value) >= 1e12:
        extra = max(0, round(math.log10(abs(value)) - math.log10(beside or abs(value))))
        sign = "−" if value < 0 else ""
        return sign + scientific(math.log(abs(value)), digits + min(extra, 7))
    decimals = _decimals(beside or value, digits)
    # No thousands separator: these stand in lists, as in [950, 1200].
    text = fixed(value, decimals).replace(",", "")
    exact = abs(round(value, decimals) - value) <= 1e-11 * abs(value)
    return text.rstrip("0").rstrip(".") if exact and decimals else text


def bayes_factor(log: float, threshold: Thresholds | None = None) -> str:
    """Return B to two decimals or figures, and more where rounding would reach a threshold."""
    value = math.exp(min(log, 700))
    edges = [threshold["above"], threshold["below"]] if threshold else []
    is_plain = 0.001 <= value < 1e5
    decimals = max(2, _decimals(value, 2)) if 0.001 <= value < 1000 else 0
    for extra in range(10):
        shown = round(value, decimals + extra) if is_plain else float(f"{value:.{2 + extra}e}")
        if all((shown - edge) * (value - edge) > 0 or value == edge for edge in edges):
            break
    return fixed(value, decimals + extra) if is_plain else scientific(log, 3 + extra)


def limit(value: float, log: float, largest: float | None = None) -> str:
    """Return a region's limit from its value and its logarithm, or "> 6" past the `largest`."""
    if largest and value > largest:
        return f"> {size(largest, 6)}"
    if math.isinf(log):
        return "∞" if log > 0 else "0"
    return size(value) if 1e-5 <= value < 1e5 else scientific(log)


def p_value(p: float) -> str:
    """Return a p with no leading zero, or "< .001"."""
    if not 0.001 <= p <= 0.9994:
        return "< .001" if p < 0.5 else "> .999"
    # More digits, rather than a p that seems to be exactly .05.
    decimals = next((k for k in range(3, 8) if round(p, k) != 0.05), 3)
    return f"{p:.{decimals}f}"[1:]


def correlation(r: float) -> str:
    """Return an r with no leading zero, and with more digits where it would round to 1."""
    text = fixed(r, 2 if abs(r) < 0.995 else 4)
    return text.replace("0.", ".", 1) if abs(r) < 1 else text


def degrees(df: float) -> str:
    """Return a df with no thousands separator, which would read as two values."""
    return f"{df:.2f}".removesuffix(".00")


def percent(share: float, decimals: int = 1) -> str:
    """Return a share as a percentage."""
    return f"{share:.{decimals}%}"


def threshold(value: float) -> str:
    """Return a threshold, as 1/6 if it is the inverse of a whole number."""
    inverse = 1 / value
    if value < 1 and abs(inverse - round(inverse)) < 1e-9 * inverse:
        return f"1/{round(inverse)}"
    return size(value, 6)


def parameter(value: float) -> str:
    """Return a model's parameter to three figures, or to four if those make it exact."""
    is_exact = math.isclose(float(f"{value:.4g}"), value, rel_tol=1e-11)
    return size(value, 4 if is_exact else 3)


def notation(model: ResolvedModel) -> str:
    """Return a model as the field writes it, such as HN(0, 56)."""
    written = notation_for(model.distribution, model.truncate)
    return written.filled(lambda key: parameter(model.figures[key]))


def region(found: Region, largest: float | None = None) -> str:
    """Return a robustness region in square brackets."""
    low, high = limit(found.low, found.log_low, largest), limit(found.high, found.log_high, largest)
    return f"[{low}, {high}]"
