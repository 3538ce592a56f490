"""Writes a report's files, all or none."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from prereg.base.errors import MachineError, Problem
from prereg.base.files import RESULTS, write_files
from prereg.plan.plan import Plan
from prereg.report.replacing import Folder, check_audit, earlier_report
from prereg.results.stages import Protocol, Registration, Results

Stage = TypeVar("Stage", bound=Protocol | Results)
# The page to print, and the files to attach to it.
Printable = Callable[[], tuple[str, Mapping[str, str]]]


class Report(NamedTuple, Generic[Stage]):
    """`files` are the plan, lock and summaries that the report carries. `notes` stay out."""

    plan: Plan
    results: Stage
    files: Mapping[str, str]
    masked: bool
    notes: Sequence[Problem] = ()


class Published(NamedTuple):
    """`kept` files were as they should be already.

    `stale` is a PDF from an earlier run, and `lack` is why a wanted PDF wasn't made.
    """

    written: list[Path]
    kept: list[Path]
    stale: Path | None
    lack: MachineError | None

    def raise_lack(self) -> None:
        """Raise MachineError if a wanted PDF wasn't made."""
        if self.lack:
            raise self.lack


def _write(
    page: Path, targets: Sequence[Path], html: str, printable: Printable, others: Mapping[Path, str]
) -> Published:
    """Write the page and its PDF, as far as they are among the `targets`, and then the others."""
    contents: dict[Path, str | bytes] = {page: html} if page in targets else {}
    pdf, lack = page.with_suffix(".pdf"), None
    if pdf in targets:
        from prereg.report.writers.pdf import to_pdf

        try:
            contents[pdf] = to_pdf(*printable())
        except MachineError as error:
            lack = error
    written = [path for path in write_files(contents | dict(others)) if path.name[0] != "."]
    stale = pdf if page in written and pdf not in written and os.path.exists(pdf) else None
    return Published(written, [], stale, lack)


def publish_audit(page: Path, html: str, pdf: bool) -> Published:
    """Write an audit, in place of nothing but an earlier one."""
    targets = [page, page.with_suffix(".pdf")] if pdf else [page]
    for path in targets:
        check_audit(path)
    return _write(page, targets, html, lambda: (html, {}), {})


def _frozen_copies(page: Path, carried: Mapping[str, str]) -> dict[Path, bool]:
    """Return each frozen Stage 1 report of this name, and whether it carries just these files."""
    found = {path: earlier_report(path) for path in (page, page.with_suffix(".pdf"))}
    return {path: x.files == carried for path, x in found.items() if x and x.is_frozen_stage_1}


def publish(
    report: Report[Stage],
    plan_file: Path,
    out: Path,
    pdf: bool,
    lock: Mapping[Path, str],
) -> Published:
    """Write a study's report, and last of all any `lock`, which so never exists without it."""
    from prereg.report.writers.html import study_page

    plan, results, files, masked, _ = report
    carried = {**files, RESULTS: results.to_json() + "\n"}
    page, kept = out / f"stage{results.stage}.html", {}
    if results.stage == 1 and results.registration is Registration.AMENDED:
        page = out / "stage1-amended.html"
    elif results.stage == 1 and not lock:
        # The lodged report keeps its name to itself.
        kept = _frozen_copies(page, carried)
        if not all(kept.values()):
            page, kept = out / "stage1-preview.html", {}
    wanted = [page, page.with_suffix(".pdf")] if pdf else [page]
    targets = [path for path in wanted if path not in kept]
    others = {out / RESULTS: carried[RESULTS]} if results.stage == 2 else {}
    folder = Folder(out, plan_file)
    for path in (*targets, *others):
        folder.check(path, results, masked)
    published = _write(
        page,
        targets,
        study_page(plan, results, carried, masked),
        lambda: (study_page(plan, results, {}, masked), carried),
        {**others, **folder.record([*targets, *others]), **lock},
    )
    return published._replace(kept=[path for path in wanted if path in kept])
