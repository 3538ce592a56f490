"""A document as a tagged PDF/A-3, with files attached.

WeasyPrint's time goes by the element, so this page has as few as will set it well.
"""

import base64
import contextlib
import gc
import io
import logging
import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any

from prereg.base.errors import MachineError
from prereg.report.blocks import Document, Downloads, LogLine, LogLines, Slider
from prereg.report.figures.plot import Plot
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
    italic,
    plain,
)
from prereg.report.words import has_right_to_left
from prereg.report.writers.html import Page, asset

_PANGO = """The HTML report was written, but a PDF needs the Pango library. To install it:
  Linux    sudo apt install libpango-1.0-0 libpangoft2-1.0-0   (Fedora: sudo dnf install pango)
  macOS    brew install pango
  Windows  install MSYS2, then in its shell: pacman -S mingw-w64-x86_64-pango"""
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def _flat(text: Text) -> str:
    """Return mathematics as one run of characters, with a subscript in brackets."""
    parts = []
    for inline in inlines(text):
        own = inline if isinstance(inline, str) else _flat(inline.text)
        if isinstance(inline, Styled) and inline.style is Style.SUBSCRIPT:
            own = f"({own})"
        elif isinstance(inline, Styled) and inline.style is Style.SUPERSCRIPT:
            own = own.translate(_RAISED)
        parts.append(own)
    return "".join(parts)


class _Printed(Page):
    """A page without controls, in which only Bayes factors link to their steps.

    Its figures have `spellings` in place of the characters that no font has.
    """

    def __init__(self, document: Document, spellings: Mapping[int, str]) -> None:
        super().__init__(document)
        self._spellings = spellings
        logs = (block for block in document.walk() if isinstance(block, LogLines))
        self._anchors = {line.anchor for block in logs if not block.minor for line in block.lines}

    def inline(self, inline: Inline) -> str:
        match inline:
            case Cited(text, at, str(anchor)) if anchor in self._anchors and at.endswith("/bf"):
                return f'<a href="#{escape(anchor)}">{escape(text)}</a>'
            case Cited(text) | Own(text) | Source(text):
                return f"<bdi>{escape(text)}</bdi>" if has_right_to_left(text) else escape(text)
            case Styled(Style.WHOLE, text):
                return re.sub(r" (?![^<]*>)", "\u00a0", self.text(text))
            case Link(text, target) if target.startswith("#d"):
                return self.text(text)
        return super().inline(inline)

    def copy_button(self, what: str) -> str:
        return ""

    def control(self, block: Slider | Downloads) -> str:
        return ""

    def contents(self) -> str:
        return ""

    def picture(self, plot: Plot) -> str:
        svg = base64.b64encode(plot.svg.translate(self._spellings).encode()).decode()
        return f'<img src="data:image/svg+xml;base64,{svg}" alt="{escape(plot.title)}">'

    def cell(self, paragraphs: Sequence[Text], attributes: str, heading: str) -> str:
        inner = self.text(paragraphs[0]) if len(paragraphs) == 1 else self.paragraphs(paragraphs)
        return f"<td{attributes}>{inner}</td>"

    def field(self, term: str, paragraphs: Sequence[Text]) -> str:
        return self.paragraphs([[italic(f"{term}:"), " ", paragraphs[0]], *paragraphs[1:]])

    def log_lines(self, block: LogLines) -> str:
        def origin(line: LogLine) -> str:
            return "; ".join(filter(None, (line.source.text, line.basis)))

        if block.minor:
            rows = (
                " ".join([*(f"{plain(x.words)}: {_flat(x.working)}." for x in lines), f"[{source}]"])
                for source, lines in groupby(block.lines, origin)
            )
            text = "\n".join(rows)
            return f'<p class="minor">{escape(text)}</p>'
        return "".join(
            f'<p class="step" id="{escape(line.anchor)}">{self.text(line.words)}: '
            f"{escape(_flat(line.working))} [{escape(origin(line))}]</p>"
            for line in block.lines
        )


class _MissingGlyphs(logging.Handler):
    """Collects the characters that WeasyPrint warns it has no font for."""

    def __init__(self) -> None:
        super().__init__()
        self.characters: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(".notdef glyph") and isinstance(record.args, tuple):
            self.characters.add(str(record.args[0]))


def _weasyprint() -> Any:
    try:
        # When Pango is missing, it prints advice of its own.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        raise MachineError(_PANGO) from None
    return weasyprint


def _render(html: str, attachments: Mapping[str, str]) -> tuple[bytes, set[str]]:
    """Return the PDF, and the characters in it that no font has."""
    weasyprint = _weasyprint()
    attached = [
        weasyprint.Attachment(file_obj=io.BytesIO(text.encode()), name=name, relationship="Source")
        for name, text in attachments.items()
    ]
    page = weasyprint.HTML(
        string=html, url_fetcher=weasyprint.URLFetcher(allowed_protocols=["data"])
    )
    missing, logger, collecting = _MissingGlyphs(), logging.getLogger("weasyprint"), gc.isenabled()
    level = logger.level
    logger.addHandler(missing)
    logger.setLevel(logging.WARNING)
    # Layout keeps all that it makes, so sweeping for garbage would only cost time.
    gc.disable()
    try:
        pdf = page.write_pdf(pdf_variant="pdf/a-3b", pdf_tags=True, attachments=attached)
    finally:
        logger.removeHandler(missing)
        logger.setLevel(level)
        if collecting:
            gc.enable()
    return pdf, missing.characters


def to_pdf(document: Document, attachments: Mapping[str, str]) -> bytes:
    """Return a document as PDF/A-3b. Nothing is fetched for it.

    PDF/A forbids a character that has no glyph, so any such is printed as its code: [U+4E2D].
    """
    head = [f"<style>{asset('report.css')}{asset('print.css')}</style>"]
    pdf, missing = _render(_Printed(document, {}).whole(head), attachments)
    if not missing:
        return pdf
    spellings = {ord(character): f"[U+{ord(character):04X}]" for character in missing}
    html = _Printed(document, spellings).whole(head)
    start = html.index("<body>")
    return _render(html[:start] + html[start:].translate(spellings), attachments)[0]
