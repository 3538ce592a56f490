"""Passages and tables as LaTeX. A table needs the packages array and longtable."""

import re
import unicodedata
from collections.abc import Iterable

from prereg.base.numerals import LOWERED
from prereg.report.blocks import Table
from prereg.report.inline import Style, Styled, Text, inlines
from prereg.report.words import harmless

_COMMANDS = {
    Style.ITALIC: r"\textit",
    Style.BOLD: r"\textbf",
    Style.ALARM: r"\textbf",
    Style.SUBSCRIPT: r"\textsubscript",
    Style.SUPERSCRIPT: r"\textsuperscript",
    Style.CODE: r"\texttt",
}
_MATHEMATICS = {"−": "-", "×": r"\times", "∞": r"\infty", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq"}
_MATHEMATICS |= {"<": "<", ">": ">", "|": "|", "√": r"\surd", "→": r"\rightarrow", "✗": r"\times"}
_MATHEMATICS |= {
    "†": r"\dagger",
    "·": r"\cdot",
    "±": r"\pm",
    "°": r"^\circ",
    "≈": r"\approx",
    "µ": r"\mu",
    "′": "'",
    "∼": r"\sim",
    "≡": r"\equiv",
    "≪": r"\ll",
    "≫": r"\gg",
    "∈": r"\in",
    "∑": r"\sum",
    "∆": r"\Delta",
    "←": r"\leftarrow",
    "↔": r"\leftrightarrow",
    "⇒": r"\Rightarrow",
    "ϵ": r"\epsilon",
    "ϕ": r"\phi",
    "ς": r"\varsigma",
}
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1]
    return "\\" + (name.capitalize() if letter.isupper() else name.lower())


_MATHEMATICS |= {letter: _greek(letter) for letter in _GREEK} | {"λ": r"\lambda", "Λ": r"\Lambda"}
_ESCAPES = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        **{sign: "{" + sign + "}" for sign in "[]*-"},
        **{sign: rf"\ensuremath{{{command}}}" for sign, command in _MATHEMATICS.items()},
        **{sign: rf"\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        # LaTeX has no commands for the Greek letters that look like Latin ones.
        **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': "''",
        "\ufffd": "?",
    }
)
_RAISED = re.compile("[⁻⁰¹²³⁴-⁹]+")


def _escaped(text: str) -> str:
    escaped = harmless(re.sub(r"\s+", " ", text)).translate(_ESCAPES)
    return _RAISED.sub(lambda match: rf"\ensuremath{{^{{{match[0].translate(LOWERED)}}}}}", escaped)


def to_latex(text: Text) -> str:
    """Return running text, in which a user's words can't become a command."""
    parts = []
    for inline in inlines(text):
        if isinstance(inline, str):
            parts.append(_escaped(inline))
        elif isinstance(inline, Styled) and inline.style in _COMMANDS:
            parts.append(f"{_COMMANDS[inline.style]}{{{to_latex(inline.text)}}}")
        else:
            parts.append(to_latex(inline.text))
    return "".join(parts)


def passage(paragraphs: Iterable[Text]) -> str:
    """Return paragraphs with an empty line between them."""
    return "\n\n".join(map(to_latex, paragraphs)) + "\n"


def table(block: Table) -> str:
    """Return a longtable as wide as the text, whose header repeats on each page."""
    # Without the empty space, TeX won't hyphenate a cell's first word.
    columns = "".join(
        rf">{{\ragged{'left' if column.is_numeric else 'right'}\hspace{{0pt}}}}"
        rf"p{{\dimexpr {share:.3f}\linewidth-2\tabcolsep\relax}}"
        for column, share in zip(block.columns, block.shares, strict=True)
    )
    end = r" \tabularnewline"
    header = rf"\hline {' & '.join(to_latex(x.heading) for x in block.columns)}{end} \hline"
    lines = [r"{\footnotesize" if block.dense else r"{\small", rf"\begin{{longtable}}{{{columns}}}"]
    lines += [
        rf"\caption{{{to_latex(block.caption)}}}{end}",
        rf"{header} \endfirsthead",
        rf"{header} \endhead",
    ]
    for row in block.rows:
        cells = (r" \par ".join(to_latex(each) for each in cell if each) for cell in row.cells)
        lines.append(" & ".join(cells) + end + (r" \hline" if block.ruled else ""))
    if not block.ruled:
        lines.append(r"\hline")
    return "\n".join([*lines, r"\end{longtable}}", ""])
