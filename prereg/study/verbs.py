"""The public verbs. A study is a folder with plan.yaml, or a plan file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from prereg.base import limits
from prereg.base.errors import InputError, MachineError, Place, Problem, in_order, quoted, refuse
from prereg.base.files import OBSERVED, PLAN, Location, read_text
from prereg.data.summaries import observations as observing
from prereg.data.summaries.observations import Observations
from prereg.plan.build import build_plan
from prereg.plan.lock import fingerprint, new_lock, read_lock
from prereg.report.publish import Published, Report, publish
from prereg.results.found import Design, Json, Protocol, Results, to_plain
from prereg.simulation import design as simulation
from prereg.simulation.trial import try_rules
from prereg.study import stages
from prereg.study.stages import Study

Observed = Location | Mapping[str, object] | None


def plan_path(study: Location) -> Path:
    path = Path(study)
    if os.path.isdir(path) or path.suffix == ".lock":
        named = path / PLAN if os.path.isdir(path) else path
        usual = [named.with_suffix(suffix) for suffix in (".yaml", ".yml")]
        if all(map(os.path.exists, usual)):
            message = f"{usual[1].name} might be the plan too."
            raise refuse(Place(str(usual[0])), message, "Remove one, or name the one to use.")
        path = next(filter(os.path.exists, usual), usual[0])
    if not os.path.exists(path):
        remedy = 'Name a study\'s folder or its plan, or start one with "prereg init".'
        raise refuse(Place(str(path)), "there is no plan here.", remedy)
    return path


def load(study: Location, masked: bool = False) -> Study:
    path = plan_path(study)
    plan, lock_path = build_plan(read_text(path), str(path)), path.with_suffix(".lock")
    lock = (
        read_lock(read_text(lock_path, limits.LOCK_BYTES), str(lock_path))
        if lock_path.exists()
        else None
    )
    loaded = stages.study_of(plan, lock)
    return stages.masked(loaded) if masked else loaded


def _observations_in(folder: Path) -> list[Path]:
    """Return the files that are named as observations are, with any in YAML first."""
    suffixes = [*observing.YAML, *observing.TABLES]
    suffixes.remove(".txt")
    names = [Path(OBSERVED).with_suffix(suffix).name for suffix in suffixes]
    found = [path for path in folder.glob("[Oo]*") if path.name.lower() in names]
    return sorted(found, key=lambda path: (names.index(path.name.lower()), path.name))


def read_observed(study: Study, folder: Path, observed: Observed) -> Observations:
    if isinstance(observed, Mapping):
        return observing.from_mapping(observed, folder)
    if observed is not None:
        return observing.from_file(Path(observed))
    found = _observations_in(folder)
    if not found:
        raise refuse(
            Place(str(folder / OBSERVED)),
            "there are no observations yet. Save these lines in this file, and fill in each ___:",
            "\n".join(observing.blank_lines(study.plan).values()),
        )
    first = observing.from_file(found[0]) if found[0].suffix.lower() in observing.YAML else None
    # One of the others may be a raw table that the first names.
    entries = first.entries.values() if first else ()
    raw = [Path(node.value).name.casefold() for entry in entries for node in entry.each("files")]
    if rivals := [
        x for x in found[1:] if not any(fnmatch(x.name.casefold(), each) for each in raw)
    ]:
        message = f"{rivals[0].name} might hold the observations too."
        raise refuse(Place(str(found[0])), message, "Remove one, or name one with --observed.")
    return first or observing.from_file(found[0])


class Check(NamedTuple):
    """`columns` lists what each raw table's files need, and `counts` what a pilot's steps left."""

    plan: str
    ok: bool
    problems: list[Problem]
    fingerprint: str | None = None
    registration: str | None = None
    columns: Mapping[str, Mapping[str, str]] = {}
    counts: Json | None = None


def _pilot(study: Study, observations: Observations) -> tuple[Json | None, list[Problem]]:
    if not study.plan.raw.tables:
        stages.stage2(study, observations)
        return None, []
    from prereg.data.raw.measure import count

    counts, problems = count(study.plan, observations)
    return to_plain(counts), problems


def check(study: Location = ".", observed: Observed = None, *, strict: bool = False) -> Check:
    """Lists every problem, without raising. With `observed`, tries the plan on pilot data."""
    counts, name = None, str(study)
    try:
        name = str(plan_path(study))
        loaded = load(study)
        problems = [*loaded.warnings, *try_rules(loaded.plan)]
        if observed is not None:
            counts, more = _pilot(loaded, read_observed(loaded, Path(name).parent, observed))
            problems += more
    except InputError as error:
        return Check(name, False, error.problems)
    if strict and loaded.lock is None:
        problems.append(
            Problem(Place(name, 1, 1), "the plan isn't frozen.", 'Run "prereg freeze".')
        )
    failing = ("error", "warning") if strict else ("error",)
    columns = {
        key: {
            column: "joined" if need.optional else need.kind
            for column, need in sorted(table.needs.items())
        }
        | {f"{first} to {last}": kind for (first, last), kind in table.spans.items()}
        for key, table in loaded.plan.raw.tables.items()
        if not table.sources
    }
    ok = not any(problem.level in failing for problem in problems)
    return Check(
        name,
        ok,
        in_order(problems),
        fingerprint(loaded.plan.data),
        loaded.registration,
        columns,
        counts,
    )


def design(
    study: Location = ".",
    *,
    runs: int = simulation.RUNS,
    seed: int = simulation.SEED,
    target: float | None = None,
) -> Design:
    """Simulates the study in each scenario. `target` is a wanted chance of the right verdict."""
    return simulation.design(load(study).plan, runs, seed, target)


def stage1_report(
    study: Study,
    runs: int = simulation.RUNS,
    seed: int = simulation.SEED,
    target: float | None = None,
) -> Report[Protocol]:
    tried = try_rules(study.plan)
    if any(problem.level == "error" for problem in tried):
        raise InputError(tried)
    simulated = simulation.design(study.plan, runs, seed, target) if study.plan.scenarios else None
    return Report(study.plan, stages.stage1(study, simulated, tried), study.files, study.masked)


def freezing(study: Location, masked: bool) -> tuple[Study, dict[Path, str]]:
    """The study as it will be once frozen, and the lock that is yet to be written."""
    path = plan_path(study).with_suffix(".lock")
    if os.path.lexists(path):
        raise refuse(
            Place(str(path)),
            "the plan is frozen already, and a lock is never overwritten.",
            '"prereg preview" writes its Stage 1 report again. Declare changes under "deviations". '
            "If you haven't lodged this plan anywhere, delete the lock and that report, and "
            "freeze again.",
        )
    plan = load(study).plan
    if declared := plan.document.each("deviations"):
        raise refuse(
            declared[0].place, "a plan can't deviate before it is frozen.", "Remove these."
        )
    lock = new_lock(plan)
    frozen = stages.study_of(plan, lock)
    return stages.masked(frozen) if masked else frozen, {path: lock.text}


def stage2_report(study: Location, observed: Observed, masked: bool) -> Report[Results]:
    loaded = load(study, masked)
    observations = read_observed(loaded, plan_path(study).parent, observed)
    results, summaries, notes = stages.stage2(loaded, observations)
    return Report(loaded.plan, results, loaded.files | {OBSERVED: summaries}, masked, notes)


def report_folder(study: Location, out: Location | None) -> Path:
    return plan_path(study).parent / "report" if out is None else Path(out)


def write_report(
    report: Report[Protocol] | Report[Results],
    study: Location,
    out: Location | None,
    pdf: bool,
    lock: Mapping[Path, str] | None = None,
) -> Published:
    """Write a report into `out`, or into report/ beside the plan."""
    return publish(report, plan_path(study), report_folder(study, out), pdf, lock or {})


@contextmanager
def _naming_old_report(page: Path) -> Iterator[None]:
    """Add to any failure that the report on disk is from before it."""
    words = "this run wrote nothing, so this report is the old one, from an earlier run."
    try:
        yield
    except InputError as error:
        if page.is_file() and all(problem.place.file != str(page) for problem in error.problems):
            error.problems.append(Problem(Place(str(page)), words, level="note"))
            error.args = (f"{error}\n{error.problems[-1]}",)
        raise
    except MachineError as error:
        if page.is_file():
            error.args = (f"{error}\n{page}: {words}",)
        raise


def run_and_write(
    study: Location, observed: Observed, out: Location | None, pdf: bool, masked: bool
) -> tuple[Report[Results], Published]:
    """Return the Stage 2 report, and the files that it was written to."""
    with _naming_old_report(report_folder(study, out) / "stage2.html"):
        report = stage2_report(study, observed, masked)
        return report, write_report(report, study, out, pdf)


def preview(
    study: Location = ".", *, out: Location | None = None, pdf: bool = False, masked: bool = False
) -> Protocol:
    """Stage 1. The report is written only if `out` names a folder."""
    report = stage1_report(load(study, masked))
    if out is not None:
        write_report(report, study, out, pdf).raise_lack()
    return report.results


def freeze(
    study: Location = ".", *, out: Location | None = None, pdf: bool = False, masked: bool = False
) -> Protocol:
    """Writes the lock, and the Stage 1 report to `out` or to report/ beside the plan."""
    frozen, lock = freezing(study, masked)
    report = stage1_report(frozen)
    write_report(report, study, out, pdf, lock).raise_lack()
    return report.results


def run(
    study: Location = ".",
    observed: Observed = None,
    *,
    out: Location | None = None,
    pdf: bool = False,
    masked: bool = False,
) -> Results:
    """Stage 2. `observed` is a file or a mapping. The report is written only if `out` is given."""
    if out is None:
        return stage2_report(study, observed, masked).results
    report, published = run_and_write(study, observed, out, pdf, masked)
    published.raise_lack()
    return report.results


def unresolved(report: Report[Results]) -> list[Problem]:
    """The tests for which the plan gave no verdict."""
    return [
        Problem(
            report.plan.tests[key].place,
            f"{quoted(key)} is unresolved. {test.reason}",
            "Check the signs and units of the observations. If they are right, report the test as "
            "unresolved, or declare a new rule as a deviation.",
        )
        for key, test in report.results.tests.items()
        if test.verdict == "unresolved"
    ]
