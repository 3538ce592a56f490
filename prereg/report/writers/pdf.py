"""HTML to PDF/A-3, with files attached."""

import contextlib
import io
from collections.abc import Mapping
from typing import Any

from prereg.base.errors import MachineError

_PANGO = """The HTML report was written, but a PDF needs the Pango library. To install it:
  Linux    sudo apt install libpango-1.0-0 libpangoft2-1.0-0   (Fedora: sudo dnf install pango)
  macOS    brew install pango
  Windows  install MSYS2, then in its shell: pacman -S mingw-w64-x86_64-pango"""


def _weasyprint() -> Any:
    try:
        # When Pango is missing, it prints advice of its own.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        raise MachineError(_PANGO) from None
    return weasyprint


def to_pdf(html: str, attachments: Mapping[str, str]) -> bytes:
    """Return a page as PDF/A-3b. Nothing is fetched for it."""
    weasyprint = _weasyprint()
    attached = [
        weasyprint.Attachment(file_obj=io.BytesIO(text.encode()), name=name, relationship="Source")
        for name, text in attachments.items()
    ]
    page = weasyprint.HTML(
        string=html, url_fetcher=weasyprint.URLFetcher(allowed_protocols=["data"])
    )
    document: bytes = page.write_pdf(pdf_variant="pdf/a-3b", attachments=attached)
    return document
