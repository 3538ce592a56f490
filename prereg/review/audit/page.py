"""Writes the audit of a table of claims."""

from collections.abc import Sequence
from pathlib import Path

from prereg.base.files import Location
from prereg.base.software import software
from prereg.report.compose.audit import audit_document
from prereg.report.publish import Formats, Published, publish_audit
from prereg.results.claims import Claim


def write_audit(
    claims: Sequence[Claim], table: Path, out: Location | None, formats: Formats
) -> Published:
    """Write audit.html into `out`, or report/ beside the table, and return what was written."""
    document = audit_document(claims, table.name, software())
    return publish_audit(document, Path(out or table.parent / "report", "audit.html"), formats)
