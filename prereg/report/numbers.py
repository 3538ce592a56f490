"""Numbers as APA style prints them. Nothing is rounded before this point."""

import math
from collections.abc import Mapping

from prereg.evidence.notation import notation_parts
from prereg.results.found import Json

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float, decimals: int) -> str:
    text = f"{value:,.{decimals}f}"
    return text.replace("-", "−" if text.strip("-0.,") else "")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def scientific(log: float, digits: int = 3) -> str:
    """From a natural logarithm, so that it works beyond floating point."""
    exponent = math.floor(log / math.log(10))
    mantissa = round(10 ** (log / math.log(10) - exponent), digits - 1)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{mantissa:.{digits - 1}f} × {power_of_ten(exponent)}"


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def size(value: float, digits: int = 3, beside: float | None = None) -> str:
    """To `digits` figures, or to the place that many figures of `beside` reach.

    A value that is exact with fewer keeps no trailing zeros.
    """
    if value == 0:
        return "0"
    if not 1e-5 <= abs(beside or value) < 1e7 or abs(value) >= 1e12:
        extra = max(0, round(math.log10(abs(value)) - math.log10(beside or abs(value))))
        return "−" * (value < 0) + scientific(math.log(abs(value)), digits + min(extra, 7))
    decimals = _decimals(beside or value, digits)
    # No thousands separator: these stand in lists, as in [950, 1200].
    text = fixed(value, decimals).replace(",", "")
    exact = abs(round(value, decimals) - value) <= 1e-11 * abs(value)
    return text.rstrip("0").rstrip(".") if exact and decimals else text


def bayes_factor(log: float, threshold: Mapping[str, float] | None = None) -> str:
    """Two decimals or two figures, and more where rounding would reach or cross a threshold."""
    value = math.exp(min(log, 700))
    edges = list(threshold.values()) if threshold else []
    small, large = value < 0.001, value >= 1e5
    for extra in range(10):
        decimals = 0 if value >= 1000 else 2 if small else max(2, _decimals(value, 2))
        shown = (
            float(f"{value:.{2 + extra}e}") if small or large else round(value, decimals + extra)
        )
        if all((shown - edge) * (value - edge) > 0 or value == edge for edge in edges):
            break
    return scientific(log, 3 + extra) if small or large else fixed(value, decimals + extra)


def limit(value: float | None, log: float | None, largest: float | None = None) -> str:
    """A region's limit. As in JSON, None is infinity or overflow."""
    if largest and (value is None or value > largest):
        return f"> {size(largest, 6)}"
    if log is None:
        return "∞" if value is None else "0"
    return size(value) if value and 1e-5 <= value < 1e5 else scientific(log)


def p_value(p: float) -> str:
    if not 0.001 <= p <= 0.9994:
        return "< .001" if p < 0.5 else "> .999"
    # More digits, rather than a p that seems to be exactly .05.
    decimals = next((k for k in range(3, 8) if round(p, k) != 0.05), 3)
    return f"{p:.{decimals}f}"[1:]


def correlation(r: float) -> str:
    return fixed(r, 2 if abs(r) < 0.995 else 4).replace("0.", ".", abs(r) < 1)


def degrees(df: float) -> str:
    """No separator, which would read as two values."""
    return f"{df:.2f}".removesuffix(".00")


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}"


def threshold(value: float) -> str:
    inverse = 1 / value
    if value < 1 and abs(inverse - round(inverse)) < 1e-9 * inverse:
        return f"1/{round(inverse)}"
    return size(value, 6)


def parameter(value: float) -> str:
    """Three figures, or four if those make it exact."""
    return size(value, 3 + math.isclose(float(f"{value:.4g}"), value, rel_tol=1e-11))


def notation(model: Json) -> str:
    opening, keys, closing = notation_parts(model)
    return opening + ", ".join(parameter(model[key]) if key else "0" for key in keys) + closing


def region(found: Json, largest: float | None = None) -> str:
    low, high = (limit(found[end], found[f"log_{end}"], largest) for end in ("low", "high"))
    return f"[{low}, {high}]"
