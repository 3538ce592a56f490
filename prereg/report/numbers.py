"""Numbers as APA style prints them. Nothing is rounded before this point."""

import math
from datetime import datetime

from prereg.results.findings import Region, Thresholds

# Not strftime's, which follow the machine's language.
_MONTHS = """January February March April May June July August September October November
    December""".split()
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


def matching(value: float, se: float | None) -> str:
    """Return an estimate, an SE or a limit with the decimals that three figures of the SE have."""
    if not se or not 1e-5 <= se < 1e7 or abs(value) >= 1e12:
        return size(value, beside=se)
    return fixed(value, _decimals(se, 3)).replace(",", "")


def _inward(value: float, log: float, digits: int, upwards: bool) -> tuple[float, str]:
    """Return a limit rounded one way to so many figures: its logarithm, and its text."""
    if math.isinf(log):
        return log, "∞" if log > 0 else "0"

    def rounded(scaled: float) -> int:
        # A limit that is exact but for floating point stays as it is.
        return math.ceil(scaled - 1e-9) if upwards else math.floor(scaled + 1e-9)

    if 1e-5 <= value < 1e5:
        decimals = _decimals(value, digits)
        value = rounded(value * 10**decimals) / 10**decimals
        return math.log(value), fixed(value, decimals).replace(",", "")
    place = math.floor(log / math.log(10)) - digits + 1
    log = math.log(rounded(10 ** (log / math.log(10) - place))) + place * math.log(10)
    return log, scientific(log + 1e-13 * abs(log), digits)


def region_limits(region: Region, largest: float | None = None) -> tuple[str, str]:
    """Return a region's limits rounded inward, so that each gives the verdict itself.

    A limit past the `largest` possible effect is printed as "> 6".
    """
    for digits in range(3, 10):
        log_low, low = _inward(region.low, region.log_low, digits, upwards=True)
        log_high, high = _inward(region.high, region.log_high, digits, upwards=False)
        if log_low < log_high:
            break
    if largest and region.low > largest:
        low = f"> {size(largest, 6)}"
    if largest and region.high > largest:
        high = f"> {size(largest, 6)}"
    return low, high


def moment(stamp: str) -> str:
    """Return "2 January 2027 at 10:23 UTC" for 2027-01-02T10:23:18Z."""
    time = datetime.strptime(stamp, "%Y-%m-%dT%H:%M:%SZ")
    return f"{time.day} {_MONTHS[time.month - 1]} {time.year} at {time:%H:%M} UTC"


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
