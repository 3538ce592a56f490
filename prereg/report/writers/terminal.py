"""Text for the terminal, in ASCII where it can be."""

import re
from collections.abc import Sequence

from prereg.base.numerals import LOWERED
from prereg.report.inline import Style, Styled, Text, inlines

_POWER = re.compile(r" × 10([⁻⁰¹²³⁴-⁹]+)")
_PLAIN = str.maketrans({"−": "-", "–": "-", "∞": "inf", "’": "'", "“": '"', "”": '"'})
_MARKS = {Style.SUBSCRIPT: "_", Style.SUPERSCRIPT: "^"}


def _characters(text: Text) -> str:
    parts = []
    for inline in inlines(text):
        own = inline if isinstance(inline, str) else _characters(inline.text)
        if isinstance(inline, Styled):
            own = own.upper() if inline.style is Style.ALARM else _MARKS.get(inline.style, "") + own
        parts.append(own)
    return "".join(parts)


def to_line(text: Text) -> str:
    """Return some text on one line, with 2.86e5 for 2.86 × 10⁵."""
    line = " ".join(_characters(text).split())
    return _POWER.sub(lambda match: "e" + match[1].translate(LOWERED), line).translate(_PLAIN)


def to_columns(rows: Sequence[Sequence[Text]], indent: str = "") -> str:
    """Return rows with their cells lined up."""
    cells = [[to_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
