"""A document in pieces, for a manuscript in Quarto, R Markdown or LaTeX."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prereg.report.blocks import (
    Block,
    Box,
    Document,
    Field,
    Figures,
    Items,
    Paragraph,
    Passage,
    Section,
    Table,
)
from prereg.report.inline import Cited, Text, inlines, joined
from prereg.report.writers import latex, markdown
from prereg.report.writers.png import require_font, to_png

# Text by name, nested as the results are.
Variables = dict[str, "str | Variables"]
_DPI = 300


class Parts(NamedTuple):
    """Each file's contents by its name, and every figure and sentence as Markdown."""

    files: dict[str, str | bytes]
    variables: Variables


def _texts(block: Block) -> list[Text]:
    match block:
        case Paragraph(text) | Section(text):
            return [text]
        case Passage(_, texts) | Box(texts) | Items(texts) | Field(_, texts):
            return list(texts)
        case Table():
            return [row.cells for row in block.rows]
        case Figures(figures):
            return [figure.caption for figure in figures]
    return []


def _cited(text: Text) -> Iterator[Cited]:
    for inline in inlines(text):
        if isinstance(inline, Cited):
            yield inline
        elif not isinstance(inline, str):
            yield from _cited(inline.text)


def _put(variables: Variables, path: Sequence[str], text: Text) -> None:
    for key in path[:-1]:
        inner = variables.setdefault(key, {})
        assert isinstance(inner, dict)
        variables = inner
    variables.setdefault(path[-1], markdown.to_markdown(text))


def to_parts(document: Document) -> Parts:
    """Return each passage and table as Markdown and LaTeX, and each figure as SVG and PNG."""
    files: dict[str, str | bytes] = {}
    variables: Variables = {}
    if pictured := next((x for x in document.walk() if isinstance(x, Figures)), None):
        require_font(pictured.figures[0].plot)
    for block in document.walk():
        if isinstance(block, Passage):
            files[f"{block.name}.md"] = markdown.passage(block.paragraphs)
            files[f"{block.name}.tex"] = latex.passage(block.paragraphs)
            kind, _, owner = block.name.partition("-")
            _put(
                variables,
                ["text", kind, owner] if owner else ["text", kind],
                joined(block.paragraphs),
            )
        elif isinstance(block, Table):
            files[f"table-{block.name}.md"] = markdown.table(block)
            files[f"table-{block.name}.tex"] = latex.table(block)
        elif isinstance(block, Figures):
            for figure in block.figures:
                files[f"figure-{figure.name}.svg"] = figure.plot.svg
                files[f"figure-{figure.name}.png"] = to_png(figure.plot, _DPI)
                _put(variables, ["captions", figure.name], figure.caption)
        for cited in _cited(_texts(block)):
            _put(variables, cited.pointer.split("/")[1:], cited.text)
    return Parts({f"{document.name}-{name}": content for name, content in files.items()}, variables)
