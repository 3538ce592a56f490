"""Numbers as people write them."""

import re

from prereg import limits

_STRAIGHT = str.maketrans("−–‐‑“”„‘’\u00a0\u2009\u202f", '----"""\'\'   ')
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.(\d*))?|\.(\d+))(?:[eE]([+-]?\d{1,3}))?", re.ASCII)


def straighten(text: str) -> str:
    """Undoes a word processor's minus signs, quotes and spaces."""
    return text.translate(_STRAIGHT)


def read_number(text: str) -> float | None:
    """The value of a decimal numeral, or None if it is anything else or absurdly large."""
    plain = straighten(text).strip()
    if len(plain) > 100 or not _NUMBER.fullmatch(plain):
        return None
    value = float(plain)
    return value if abs(value) < limits.MAGNITUDE else None


def half_unit(text: str) -> float:
    """How far rounding may have moved a numeral: 0.005 for 29.35."""
    match = _NUMBER.fullmatch(straighten(text).strip())
    if not match:
        return 0.0
    return 0.5 * 10.0 ** min(int(match[3] or 0) - len(match[1] or match[2] or ""), 100)
