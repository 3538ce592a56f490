"""A document as a page for the browser, with the files that it carries."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from prereg.report.blocks import (
    Block,
    Box,
    Document,
    Downloads,
    Field,
    Figures,
    Items,
    Kind,
    LogLines,
    Paragraph,
    Passage,
    Section,
    Slider,
    Table,
)
from prereg.report.inline import (
    Cited,
    Inline,
    Link,
    Own,
    Source,
    Style,
    Styled,
    Text,
    inlines,
    plain,
)
from prereg.report.words import direction, harmless
from prereg.report.writers.assets import asset

_TAGS = {
    Style.ITALIC: ("<i>", "</i>"),
    Style.BOLD: ("<b>", "</b>"),
    Style.ALARM: ("<b>", "</b>"),
    Style.SUBSCRIPT: ("<sub>", "</sub>"),
    Style.SUPERSCRIPT: ("<sup>", "</sup>"),
    Style.CODE: ("<code>", "</code>"),
    Style.SMALL: ("<small>", "</small>"),
    Style.WHOLE: ('<span class="whole">', "</span>"),
}
_CLASSES = {
    Kind.BODY: "",
    Kind.NOTE: ' class="note"',
    Kind.REFERENCE: ' class="reference"',
    Kind.SIGNPOST: ' class="note"',
}


class Page:
    """Sets a document's body in HTML."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def inline(self, inline: Inline) -> str:
        """Return the HTML of one piece of text."""
        match inline:
            case str():
                return escape(inline, quote=False)
            case Styled(style, text):
                opening, closing = _TAGS[style]
                return opening + self.text(text) + closing
            case Own(text):
                return f"<bdi>{escape(text)}</bdi>"
            case Link(text, target):
                return (
                    f'<a class="link" href="{escape(target)}" '
                    f'rel="noreferrer">{self.text(text)}</a>'
                )
            case Source(text, line) if line:
                # A button and not <details>, which can't stand inside a paragraph.
                return (
                    '<button class="source" type="button" aria-expanded="false">'
                    f'{escape(text)}</button><code class="line" hidden>{escape(line)}</code>'
                )
            case Cited(text, pointer, anchor):
                tagged = f'data-pointer="{escape(pointer)}">{escape(text)}'
                # The keyboard passes over these. Each test has one link to its derivation.
                if anchor:
                    return f'<a href="#{escape(anchor)}" tabindex="-1" {tagged}</a>'
                if direction(text) == "rtl":
                    return f'<span dir="auto" {tagged}</span>'
                return f"<span {tagged}</span>"
        return escape(inline.text)

    def text(self, text: Text) -> str:
        """Return the HTML of some running text."""
        return "".join([self.inline(each) for each in inlines(text)])

    def paragraphs(self, paragraphs: Iterable[Text]) -> str:
        """Return each text as a paragraph."""
        return "\n".join(f"<p>{self.text(each)}</p>" for each in paragraphs if each)

    def copy_button(self, what: str) -> str:
        """Return the button that copies the element before it."""
        return f'<button class="copy" type="button" hidden>Copy {what}</button>'

    def cell(self, paragraphs: Sequence[Text], attributes: str, heading: str) -> str:
        """Return one cell. On a phone, it stands under its column's heading."""
        return (
            f'<td{attributes} data-heading="{escape(heading)}">{self.paragraphs(paragraphs)}</td>'
        )

    def table(self, table: Table) -> str:
        """Return the HTML of a table."""
        looks = [name for name, has in (("ruled", table.ruled), ("dense", table.dense)) if has]
        kinds = [' class="numeric"' if column.is_numeric else "" for column in table.columns]
        headings = [plain(column.heading) for column in table.columns]
        lines = [f'<table id="table-{escape(table.name)}" class="{" ".join(looks)}">']
        lines.append(f"<caption><b>Table {table.number}.</b> {self.text(table.caption)}</caption>")
        heads = (
            f'<th scope="col"{kind} style="width:{share:.1%}">{self.text(column.heading)}</th>'
            for column, kind, share in zip(table.columns, kinds, table.shares, strict=True)
        )
        lines.append(f"<thead><tr>{''.join(heads)}</tr></thead>")
        for row in table.rows:
            cells = "".join(map(self.cell, row.cells, kinds, headings))
            lines.append(f'<tr class="marked">{cells}</tr>' if row.marked else f"<tr>{cells}</tr>")
        return "\n".join([*lines, "</table>", self.copy_button("table")])

    def figures(self, block: Figures) -> str:
        """Return one or two figures, side by side."""
        figures = (
            f"<figure>{x.plot.svg}<figcaption><b>Figure {x.number}.</b> "
            f"{self.text(x.caption)}</figcaption></figure>"
            for x in block.figures
        )
        return f'<div class="pair">{"".join(figures)}</div>'

    def log_lines(self, block: LogLines) -> str:
        """Return steps of the log, each with links to the steps that it uses."""
        lines = []
        for line in block.lines:
            uses = "".join(
                f'<a href="#{escape(x)}" tabindex="-1">{escape(x)}</a> ' for x in line.uses
            )
            basis = f"; <bdi>{escape(line.basis)}</bdi>" if line.basis else ""
            lines.append(
                f'<p class="step" id="{escape(line.anchor)}"><span class="id">'
                f"{escape(line.anchor)}</span> "
                f"{self.text(line.words)}: {self.text(line.working)} "
                f"<small>{uses}{self.inline(line.source)}{basis}</small></p>"
            )
        return (
            f'<div class="{"minor" if block.minor else "chain"}">\n' + "\n".join(lines) + "\n</div>"
        )

    def control(self, block: Slider | Downloads) -> str:
        """Return a part that only the script brings to life."""
        if isinstance(block, Downloads):
            return '<p class="downloads note" hidden>Save what this report carries:</p>'
        verdicts = "".join(f' data-{key}="{escape(said)}"' for key, said in block.verdicts.items())
        return (
            f'<form class="slider" data-test="{escape(block.test)}"{verdicts} hidden>\n'
            f'<label>{self.text(block.label)} <input type="text" inputmode="decimal" '
            'size="9" autocomplete="off"></label>\n'
            '<input type="range" step="any" aria-label="Size of H1">\n<output></output>\n</form>'
        )

    def block(self, block: Block, level: int) -> str:
        """Return the HTML of any block. A section's heading has this `level`."""
        match block:
            case Paragraph(text, kind):
                return f"<p{_CLASSES[kind]}>{self.text(text)}</p>"
            case Passage(_, paragraphs, quoted):
                tag, what = ("blockquote", "sentence") if quoted else ("div", "text")
                return f"<{tag}>{self.paragraphs(paragraphs)}</{tag}>{self.copy_button(what)}"
            case Box(paragraphs, warns):
                return (
                    f'<div class="{"box warns" if warns else "box"}">'
                    f"{self.paragraphs(paragraphs)}</div>"
                )
            case Items(items, numbered):
                tag = "ol" if numbered else "ul"
                return "\n".join(
                    [f"<{tag}>", *(f"<li>{self.text(x)}</li>" for x in items), f"</{tag}>"]
                )
            case Field(term, paragraphs):
                return self.field(term, paragraphs)
            case Table():
                return self.table(block)
            case Figures():
                return self.figures(block)
            case LogLines():
                return self.log_lines(block)
            case Section(heading, anchor, blocks, landscape):
                inner = "\n".join(self.block(each, level + 1) for each in blocks)
                wide = ' class="landscape"' if landscape else ""
                return (
                    f'<section id="{escape(anchor)}"{wide}>\n<h{level}>'
                    f"{self.text(heading)}</h{level}>\n{inner}\n</section>"
                )
        return self.control(block)

    def field(self, term: str, paragraphs: Sequence[Text]) -> str:
        """Return paragraphs with a term beside them."""
        return f"<dl><dt>{escape(term)}</dt><dd>{self.paragraphs(paragraphs)}</dd></dl>"

    def contents(self) -> str:
        """Return a link to each section."""
        links = (
            f'<li><a href="#{escape(x.anchor)}">{escape(plain(x.heading))}</a></li>'
            for x in self.document.sections
        )
        return f'<nav aria-label="Contents"><b>Contents</b><ul>{"".join(links)}</ul></nav>'

    def whole(self, head: Sequence[str], foot: Sequence[str] = ()) -> str:
        """Return the whole page, with more lines at the end of its head and of its body."""
        document, title = self.document, plain(self.document.title)
        lines = ["<!DOCTYPE html>", '<html lang="en">', "<head>", '<meta charset="utf-8">']
        lines += ['<meta name="generator" content="prereg">', f"<title>{escape(title)}</title>"]
        if document.masked:
            lines.append('<meta name="prereg-masked" content="true">')
        lines += [f'<meta name="author" content="{escape(author)}">' for author in document.authors]
        lines += [
            *head,
            "</head>",
            "<body>",
            "<main>",
            f'<p class="kicker">{escape(document.kicker)}</p>',
        ]
        lines.append(f'<h1 dir="{direction(title)}">{self.text(document.title)}</h1>')
        if document.byline:
            lines.append(f'<p dir="auto">{escape(document.byline)}</p>')
        lines += [self.block(block, 2) for block in document.opening]
        lines += [self.contents(), *(self.block(section, 2) for section in document.sections)]
        return harmless("\n".join([*lines, "</main>", *foot, "</body>", "</html>"]))


def _carried(name: str, text: str) -> str:
    """Return a file as JSON in a script element, which nothing in it can end."""
    data = (text if name.endswith(".json") else json.dumps(text)).replace("<", "\\u003c")
    return f'<script type="application/json" data-file="{escape(name)}">{data}</script>'


def to_html(document: Document, carried: Mapping[str, str]) -> str:
    """Return a page that loads nothing, and carries these files by their names."""
    script = asset("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = [
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<style>\n{asset('report.css')}</style>",
    ]
    foot = [*(_carried(*each) for each in carried.items()), f"<script>{script}</script>"]
    return Page(document).whole(head, foot)
