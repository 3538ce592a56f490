"""Passages and tables as Pandoc's Markdown, which Quarto and R Markdown read."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from prereg.report.blocks import Table
from prereg.report.inline import Style, Styled, Text, inlines, joined
from prereg.report.words import harmless

# A backslash wouldn't do for these: knitr runs `r code`, and Quarto {{< shortcodes >}}, before
# any Markdown is read, and R Markdown takes \[ for mathematics. [Method] would link to a heading.
_AS_ENTITY = re.compile(r"[`{}\\]|\[(?=[^\W\d])|<(?=[^\s\d=])|:(?=[\w+-]+:)")
_BY_BACKSLASH = re.compile(r"[*_~^|$@#&]|(?<=-)-|!(?=\[)|(?<=\.\.)\.")
# What would make a link, a list, a quotation or a definition.
_LINK_END = re.compile(r"\](?=[(\[:])")
_BLOCK_START = re.compile(r"^(?:(\(?\w{1,9})(?=[.)](?: |$))|(?=[-+>:%=]))(.)")
_MARKS = {
    Style.ITALIC: "*",
    Style.BOLD: "**",
    Style.ALARM: "**",
    Style.SUBSCRIPT: "~",
    Style.SUPERSCRIPT: "^",
}


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _escaped(text: str) -> str:
    parts = _AS_ENTITY.split(text)
    marks = map(_entity, _AS_ENTITY.finditer(text))
    escaped = (_BY_BACKSLASH.sub(r"\\\g<0>", part) for part in parts)
    return "".join(part + mark for part, mark in zip_longest(escaped, marks, fillvalue=""))


def _marked(text: Text, within: frozenset[str]) -> str:
    parts = []
    for inline in inlines(text):
        if isinstance(inline, str):
            parts.append(_escaped(re.sub(r"\s+", " ", inline)))
            continue
        mark = _MARKS.get(inline.style, "") if isinstance(inline, Styled) else ""
        if mark in within:
            mark = ""
        inner = _marked(inline.text, within | {mark})
        if mark in ("~", "^"):
            inner = inner.replace(" ", "\\ ")
        parts.append(f"{mark}{inner}{mark}" if inner.strip() else inner)
    return "".join(parts)


def to_markdown(text: Text) -> str:
    """Return running text, in which a user's words can't become markup or code."""
    line = _LINK_END.sub(_entity, harmless(_marked(text, frozenset())).strip())
    return _BLOCK_START.sub(lambda match: f"{match[1] or ''}&#{ord(match[2])};", line)


def passage(paragraphs: Iterable[Text]) -> str:
    """Return paragraphs with an empty line between them."""
    return "\n\n".join(map(to_markdown, paragraphs)) + "\n"


def table(block: Table) -> str:
    """Return a pipe table, whose dashes give its columns' widths, and then its caption."""
    rules = [
        "-" * max(3, round(100 * share)) + (":" if column.is_numeric else "")
        for column, share in zip(block.columns, block.shares, strict=True)
    ]
    rows = [[to_markdown(column.heading) for column in block.columns], rules]
    rows += [[to_markdown(joined(cell)) for cell in row.cells] for row in block.rows]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", f": {to_markdown(block.caption)}", ""])
