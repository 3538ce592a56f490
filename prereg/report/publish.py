"""Writes a report's files, all or none."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from prereg.errors import MachineError, Problem
from prereg.files import RESULTS, write_files
from prereg.plan.model import Plan
from prereg.results import Protocol, Results, to_json, to_plain

Stage = TypeVar("Stage", Protocol, Results)


class Report(NamedTuple, Generic[Stage]):
    """`files` are the plan, lock and summaries that the report carries. `notes` stay out."""

    plan: Plan
    results: Stage
    files: Mapping[str, str]
    masked: bool
    notes: Sequence[Problem] = ()


class Published(NamedTuple):
    """`stale` is a PDF from an earlier run, and `lack` is why a wanted PDF wasn't made."""

    written: list[Path]
    stale: Path | None
    lack: MachineError | None

    def raise_lack(self) -> None:
        if self.lack:
            raise self.lack


def write_page(
    path: Path,
    html: str,
    for_pdf: Callable[[], tuple[str, Mapping[str, str]]] | None,
    others: Mapping[Path, str],
) -> Published:
    """`others` are written last, so that a lock never exists without its report."""
    contents: dict[Path, str | bytes] = {path: html}
    pdf, lack = path.with_suffix(".pdf"), None
    if for_pdf:
        from prereg.report.pdf import to_pdf

        try:
            contents[pdf] = to_pdf(*for_pdf())
        except MachineError as error:
            lack = error
    written = write_files(contents | dict(others))
    return Published(written, pdf if pdf not in written and os.path.exists(pdf) else None, lack)


def publish(
    report: Report[Stage], out: Path, pdf: bool, lock: Mapping[Path, str] | None = None
) -> Published:
    from prereg.report.page import study_page

    plan, results, files, masked, _ = report
    data = to_plain(results)
    carried = {**files, RESULTS: to_json(data) + "\n"}
    # The lodged Stage 1 report keeps its name to itself.
    amended = results.stage == 1 and results.registration == "amended"
    return write_page(
        out / f"stage{results.stage}{'-amended' * amended}.html",
        study_page(plan, data, carried, masked),
        (lambda: (study_page(plan, data, {}, masked), carried)) if pdf else None,
        {out / RESULTS: carried[RESULTS]} if results.stage == 2 else lock or {},
    )
