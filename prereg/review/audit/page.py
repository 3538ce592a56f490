"""Writes the audit of a table of claims."""

from collections.abc import Sequence
from pathlib import Path

from prereg.base.files import Location
from prereg.base.software import software
from prereg.report.publish import Published, publish_audit
from prereg.report.writers.html import audit_page
from prereg.results.claims import Claim


def write_audit(claims: Sequence[Claim], table: Path, out: Location | None, pdf: bool) -> Published:
    """Write audit.html into `out`, or report/ beside the table, and return what was written."""
    page = audit_page(claims, table.name, software())
    return publish_audit(Path(out or table.parent / "report", "audit.html"), page, pdf)
