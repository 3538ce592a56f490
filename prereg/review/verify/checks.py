"""The checks that `verify` makes, in order."""

import math
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from prereg.base.errors import ArgumentError, InputError, Level, quoted, refuse
from prereg.base.files import LOCK, OBSERVED, PLAN, RESULTS, Location, refuse_existing, write_files
from prereg.base.software import build_digest
from prereg.data.summaries.finding import Observed, read_observed
from prereg.data.summaries.observations import from_text
from prereg.plan.build import build_plan
from prereg.plan.lock import read_lock
from prereg.report.compose.context import Report
from prereg.report.contents import Contents, read_report
from prereg.results.design import Design
from prereg.results.plain import JsonObject, from_plain, to_plain
from prereg.results.stages import Protocol, Results
from prereg.review.verify.compare import differences
from prereg.review.verify.mended import mended_faults
from prereg.review.verify.misprints import misprints
from prereg.simulation.design import Simulation
from prereg.study.loading import Study, study_of
from prereg.study.preview import stage1_report
from prereg.study.stage2 import stage2

_MOST_FAILURES = 30


class Verification(NamedTuple):
    """`results` are the recomputed ones, if the report's files allowed that."""

    ok: bool
    checked: list[str]
    failed: list[str]
    not_checked: list[str]
    results: Protocol | Results | None


def _lodged(fingerprint: str) -> str:
    digits = "".join(fingerprint.split()).lower().removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise ArgumentError(f"{quoted(fingerprint)} isn't a fingerprint: sha256: and 64 digits.")
    return f"sha256:{digits}"


def _stage2(study: Study, contents: Contents, observed: Observed) -> Results:
    observations = from_text(contents.files[OBSERVED], f"{OBSERVED} in the report")
    if observations.name_files:
        raise refuse(observations.place, "it names files, which no report of prereg's does.")
    if observed is not None:
        own = read_observed(study.plan, Path(), observed)
        observations = own._replace(entries={**observations.entries, **own.entries})
    return stage2(study, observations).results


def _stage1(study: Study, stored: JsonObject) -> Protocol:
    design = stored.get("design")
    if not isinstance(design, dict) or not study.plan.sampling:
        return stage1_report(study, Simulation()).results
    runs, seed, target = (design.get(key) for key in ("runs", "seed", "target"))
    searched = design.get("searched_to") != study.plan.sampling.maximum
    if type(runs) is not int or type(seed) is not int or type(target) is not float:
        raise ArgumentError("the design's runs, seed and target are damaged.")
    return stage1_report(study, Simulation(runs, seed, target if searched else None)).results


def _other_draws(stored: JsonObject, fresh: Design) -> Iterator[str]:
    """Yield each share that differs by more than Monte Carlo error, as another seed's might."""
    for name, scenario in fresh.scenarios.items():
        for key, chances in scenario.tests.items():
            for verdict, share in chances.shares.items():
                path = ("design", "scenarios", name, "tests", key, verdict)
                own: object = stored
                for part in path:
                    own = own.get(part) if isinstance(own, dict) else None
                slack = 5 * math.sqrt(2) * chances.error[verdict] + 10 / fresh.runs
                yield from differences(own, share, False, "/" + "/".join(path), slack=slack)


def _page_changes(study: Study, contents: Contents) -> Iterator[str]:
    """Yield the first place where the page isn't as prereg writes it for the stored results."""
    from prereg.report.publish import document_of
    from prereg.report.writers.html import to_html

    assert contents.page is not None
    stored: Protocol | Results
    if contents.results["stage"] == 1:
        stored = from_plain(Protocol, contents.results)
    else:
        stored = from_plain(Results, contents.results)
    report = Report(study.plan, stored, contents.files, study.masked, study.registered_plan())
    expected = to_html(document_of(report), contents.files)
    lines = (filter(None, map(str.strip, page.split("\n"))) for page in (contents.page, expected))
    for seen, wanted in zip_longest(*lines, fillvalue=""):
        if seen != wanted:
            alike = next(i for i, (a, b) in enumerate(zip_longest(seen, wanted)) if a != b)
            start = max(alike - 15, 0)
            yield (
                f"the page has {quoted(seen[start:][:99])} where prereg writes "
                f"{quoted(wanted[start:][:99])}"
            )
            return


class _Verifier:
    """Sorts each check of one report into those that passed, failed or couldn't be made."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.checked: list[str] = []
        self.failed: list[str] = []
        self.not_checked: list[str] = []
        made = contents.results.get("software")
        self.software = made if isinstance(made, dict) else {}
        self.same_build = self.software.get("build") == build_digest()
        self.is_earlier = not self.same_build and self.software.get("prereg") == "0.1.0"

    def unexplained(
        self, faults: Iterator[str], study: Study, fresh: Protocol | Results
    ) -> Iterator[str]:
        """Yield the differences, but for those that a fault of an earlier release explains."""
        mended = list(mended_faults(study.plan, fresh)) if self.is_earlier else []
        for fault in faults:
            cause = next((each for each in mended if re.match(each.pointers, fault)), None)
            if cause is None:
                yield fault
            elif cause.decisive:
                yield f"{fault}: {cause.explanation}"
            elif cause.explanation not in self.not_checked:
                self.not_checked.append(cause.explanation)

    def note(self, claim: str, faults: Iterator[str]) -> bool:
        """Record a claim as checked, or else its faults, and return whether it held."""
        found = list(islice(faults, _MOST_FAILURES))
        self.failed += found
        if not found:
            self.checked.append(claim)
        return not found

    def study(self) -> Study:
        files, page = self.contents.files, self.contents.page
        lock = read_lock(files[LOCK], f"{LOCK} in the report") if LOCK in files else None
        plan = build_plan(files[PLAN], f"{PLAN} in the report")
        study = study_of(plan, lock, from_the_past=self.is_earlier)
        self.not_checked += [
            f"That the plan is sound. This release would refuse it: {flaw.problem.message}"
            for flaw in plan.flaws
        ]
        if lock:
            self.checked.append(
                "The plan matches its lock, apart from any deviations that it declares."
            )
        masked = '<meta name="prereg-masked"' in page if page else False
        return study._replace(masked=masked)

    def results(self, study: Study, observed: Observed) -> Protocol | Results:
        """Return the results as they recompute, having compared them with those stored."""
        stored = self.contents.results
        fresh: Protocol | Results
        if stored["stage"] == 2:
            fresh = _stage2(study, self.contents, observed)
        else:
            fresh = _stage1(study, stored)
        wanted = to_plain(fresh)
        same_draws = self.same_build and self.software.get("NumPy") == fresh.software["NumPy"]
        if isinstance(fresh, Protocol) and fresh.design and not same_draws:
            faults = self.unexplained(_other_draws(stored, fresh.design), study, fresh)
            self.note("The simulated shares agree within Monte Carlo error.", faults)
            self.not_checked.append("The simulated sample sizes, which other software drew.")
            wanted["design"], self.same_build = stored.get("design"), False
        faults = self.unexplained(differences(stored, wanted, self.same_build), study, fresh)
        self.note("The stored results match a recomputation, to one part in a million.", faults)
        if isinstance(fresh, Results):
            self.sources(fresh)
        return fresh

    def sources(self, fresh: Results) -> None:
        if fresh.data and not fresh.data_carried:
            if not self.failed:
                self.checked.append(
                    "Your raw files have the report's hashes, and give its summaries."
                )
            self.not_checked.append(
                "That the raw files hold all of the data, as they were collected."
            )
        elif fresh.data:
            self.not_checked.append(
                "The raw data and B at each look. With the files, --observed recomputes them."
            )
        if any(quantity.origin == "supplied" for quantity in fresh.quantities.values()):
            self.not_checked.append("That the supplied summaries are true to the data.")

    def page(self, study: Study) -> None:
        contents = self.contents
        if contents.page is None:
            self.not_checked.append(
                "The printed pages: only the PDF's attachments were read. Compare the pages with "
                "the figures above, or verify the HTML report."
            )
            return
        tagged = contents.tagged()
        claim = (
            f"All {len(tagged):,} tagged numbers, verdicts and phrases on the page match "
            f"the results."
        )
        if not self.note(claim, misprints(tagged, contents.results)):
            return
        if self.same_build:
            claim = (
                "The rest of the page, its wording and figures too, is just as prereg writes it."
            )
            self.note(claim, _page_changes(study, contents))
        else:
            self.not_checked.append(
                "The page's wording, figures and derivation log, since other software made it. "
                '"--extract" and "prereg run" give a fresh page to compare.'
            )

    def registration(self, study: Study, fresh: Protocol | Results, lodged: str | None) -> None:
        if lodged is None and study.lock:
            self.not_checked.append(
                "That this is the plan that was lodged. Add --fingerprint, from the lodged "
                "Stage 1 report."
            )
        elif lodged is None:
            self.not_checked.append("That the plan came before the data: it was never frozen.")
        elif lodged == fresh.fingerprint:
            self.checked.append("The fingerprint is the one that you gave.")
        else:
            self.failed.append(f"the fingerprint is {fresh.fingerprint}, not the one that you gave")
        self.not_checked.append(
            "Times, authors, the registry's address and the wording of deviations, which are all "
            "self-declared."
        )


def verify(
    report: Location,
    fingerprint: str | None = None,
    *,
    observed: Observed = None,
    extract: Location | None = None,
) -> Verification:
    """Return what recomputing a report shows. `fingerprint` is the one that was lodged.

    `observed` recomputes from your own copy of the data. `extract` is a folder for the study,
    which is written if it could be recomputed.
    """
    lodged = None if fingerprint is None else _lodged(fingerprint)
    contents = read_report(Path(report))
    if extract is not None:
        refuse_existing(Path(extract, name) for name in (PLAN, LOCK, OBSERVED))
    verifier, fresh = _Verifier(contents), None
    try:
        study = verifier.study()
        fresh = verifier.results(study, observed)
        if not verifier.failed:
            verifier.page(study)
        verifier.registration(study, fresh, lodged)
    except InputError as error:
        verifier.failed += [
            f"{x.place}: {x.message}" for x in error.problems if x.level is Level.ERROR
        ]
    except ArgumentError as error:
        verifier.failed.append(str(error))
    if extract is not None and fresh is not None:
        write_files({Path(extract, k): text for k, text in contents.files.items() if k != RESULTS})
    failed = verifier.failed[:_MOST_FAILURES]
    return Verification(not failed, verifier.checked, failed, verifier.not_checked, fresh)
