"""Takes a report apart. It may be a stranger's, so nothing in it is run, fetched or opened."""

import io
import json
import logging
import os
import re
from html import unescape
from pathlib import Path
from typing import NamedTuple

from prereg.base import limits
from prereg.base.errors import InputError, Place, refuse
from prereg.base.files import LOCK, OBSERVED, PLAN, RESULTS, decode_text, read_bytes
from prereg.results.plain import FORMAT, JsonObject

_MOST = {PLAN: limits.YAML_BYTES, LOCK: limits.LOCK_BYTES, OBSERVED: limits.YAML_TEXT}
_MOST[RESULTS] = limits.REPORT_BYTES
_CARRIED = re.compile(
    r'<script type="application/json" data-file="([\w.]{1,20})">([^<]*+)</script>'
)
# A tag holds text and nothing else, so one that holds more fails to match its value.
_TAGGED = re.compile(r'data-pointer="([^"<>]*+)"[^<>]{0,200}+>([^<]*+)(</(?:a|span)>)?')


class Contents(NamedTuple):
    """`page` is the HTML, or None for a PDF."""

    files: dict[str, str]
    results: JsonObject
    page: str | None

    def tagged(self) -> list[tuple[str, str]]:
        """Return each pointer on the page, with the text that a reader sees."""
        found = _TAGGED.findall(self.page or "")
        return [(unescape(at), unescape(text) if end else "(markup)") for at, text, end in found]


def _not_a_report(path: Path, why: str) -> InputError:
    remedy = (
        "Ask for the Stage 1 or Stage 2 file as prereg wrote it: printing or merging strips it."
    )
    return refuse(Place(str(path)), f"this isn't a report that can be verified: {why}.", remedy)


def _from_pdf(path: Path, data: bytes) -> dict[str, str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        listed = [(each.name, each) for each in PdfReader(io.BytesIO(data)).attachment_list]
        attached = [(name, each) for name, each in listed if name in _MOST]
        if len(attached) > len(dict(attached)):
            raise ValueError
        return {name: each.content.decode() for name, each in attached}
    # A damaged PDF raises nearly anything.
    except Exception:
        raise _not_a_report(path, "the PDF is damaged") from None


def _from_page(page: str) -> dict[str, str]:
    found = _CARRIED.findall(page)
    files = {
        name: text if name == RESULTS else json.loads(text) for name, text in found if name in _MOST
    }
    if len(files) < len(found) or not all(isinstance(text, str) for text in files.values()):
        raise ValueError
    return files


def _number(text: str) -> float:
    """Return a number, but refuse NaN and infinity, however they are spelt."""
    if not abs(value := float(text)) < float("inf"):
        raise ValueError
    return value


def _whole(text: str) -> int:
    return int(text) if len(text) < 18 else int(_number(text))


def read_report(path: Path) -> Contents:
    """Return what an HTML or PDF report carries, or raise InputError if it isn't one."""
    if os.path.isdir(path):
        raise refuse(Place(str(path)), "this is a folder.", "Name a report, such as stage2.html.")
    if path.suffix.lower() == ".docx":
        message = "a Word file is for editing, and carries nothing to verify."
        raise refuse(Place(str(path)), message, "Ask for the HTML or PDF report: it is the record.")
    data = read_bytes(path, limits.REPORT_BYTES)
    page = None if data.startswith(b"%PDF") else decode_text(data, str(path))
    try:
        files = _from_pdf(path, data) if page is None else _from_page(page)
        if not {PLAN, RESULTS} <= files.keys():
            raise _not_a_report(path, "it carries no plan and results")
        if any(len(text.encode()) > _MOST[name] for name, text in files.items()):
            raise _not_a_report(path, "a file that it carries is too large")
        results = json.loads(
            files[RESULTS], parse_float=_number, parse_int=_whole, parse_constant=_number
        )
        version, stage = results["prereg"], results["stage"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _not_a_report(path, "what it carries is damaged") from None
    if version != FORMAT:
        raise refuse(Place(str(path)), "this report is in a later format.", "Upgrade prereg.")
    if stage not in (1, 2) or (stage == 2 and OBSERVED not in files):
        raise _not_a_report(path, "it carries no summaries")
    return Contents(files, results, page)
