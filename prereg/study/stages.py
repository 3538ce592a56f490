"""Assembles the results of Stage 1 and Stage 2 from a plan, its lock and its observations."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from prereg.base.errors import InputError, Problem, Problems, in_order, listing
from prereg.base.files import LOCK, OBSERVED, PLAN
from prereg.base.software import software
from prereg.data.answers import Answers
from prereg.data.summaries.observations import Observations, as_summaries, from_text
from prereg.data.summaries.summaries import takes
from prereg.engine.analyse import Data, Demands, analyse, analyse_beside
from prereg.plan.build import build_plan
from prereg.plan.lock import IDENTIFYING, Lock, deviations, fingerprint, without
from prereg.plan.model import Plan
from prereg.results.found import (
    FORMAT,
    Analysis,
    Course,
    Derivation,
    Design,
    Deviation,
    Json,
    Notice,
    Protocol,
    Results,
)
from prereg.results.measured import DataRecord, SetRecord
from prereg.source.loader import dump
from prereg.study.measuring import raw_data


class Study(NamedTuple):
    """A plan that agrees with its lock, if it has one, but for its declared deviations.

    One `from_the_past` is an earlier release's, whose author can no longer be asked anything.
    """

    plan: Plan
    lock: Lock | None
    deviations: list[Deviation]
    warnings: list[Problem]
    masked: bool = False
    from_the_past: bool = False

    @property
    def registration(self) -> str:
        if self.lock is None:
            return "unregistered"
        return "amended" if any(each.changes for each in self.deviations) else "frozen"

    @property
    def files(self) -> dict[str, str]:
        return {PLAN: self.plan.text} | ({LOCK: self.lock.text} if self.lock else {})


def study_of(plan: Plan, lock: Lock | None, from_the_past: bool = False) -> Study:
    """Return the study. Raise InputError if the plan has a flaw or an undeclared change."""
    problems = Problems(plan.warnings)
    if not from_the_past:
        problems += [flaw.problem for flaw in plan.flaws]
    declared = deviations(plan, lock, problems)
    problems.raise_errors()
    return Study(plan, lock, declared, in_order(problems), from_the_past=from_the_past)


def masked(study: Study) -> Study:
    """Without the authors, the registry's address, or comments, any of which could name them."""
    plan = build_plan(dump(without(study.plan.data, IDENTIFYING)), PLAN)
    lock = study.lock and study.lock._replace(plan=without(study.lock.plan, IDENTIFYING))
    return study_of(plan, lock)._replace(masked=True)


def _heading(study: Study, stage: int) -> Json:
    own = fingerprint(study.plan.data)
    return {
        "prereg": FORMAT,
        "stage": stage,
        "title": study.plan.title,
        "fingerprint": study.lock.fingerprint if study.lock else own,
        "plan_fingerprint": own,
        "registration": study.registration,
        "frozen_at": study.lock.frozen_at if study.lock else None,
        "deviations": study.deviations,
        "software": software(),
    }


def stage1(study: Study, design: Design | None, tried: list[Problem]) -> Protocol:
    notices = [
        Notice.of(each) for each in in_order([*study.warnings, *tried]) if each.level != "note"
    ]
    return Protocol(design=design, warnings=notices, **_heading(study, 1))


def registered_plan(study: Study) -> Plan | None:
    """The plan as it was frozen, where that differs from the plan now."""
    if study.lock is None or study.registration != "amended":
        return None
    plan = build_plan(study.lock.plan_text, str(Path(study.plan.file).with_suffix(".lock")))
    return plan._replace(flaws=()) if study.from_the_past else plan


def _redefined(first: Plan, plan: Plan) -> set[str]:
    """Names that both plans take figures for, but that no longer mean the same."""
    changed: set[str] = set()
    for old in first.in_order:
        new = plan.quantities.get(old.name)
        meanings = [(x.formula, x.measure, x.estimator) if x else None for x in (old, new)]
        uses = {key.partition(".")[0] for key in old.formula.names()} if old.formula else set()
        if meanings[0] != meanings[1] or uses & changed:
            changed.add(old.name)
    return changed & takes(first) & takes(plan)


def _sets(
    plan: Plan,
    observations: Observations,
    sets: Mapping[str, SetRecord],
    entries: list[Derivation],
    key: str,
) -> dict[str, Analysis]:
    return {
        name: analyse_beside(plan, Data(observations, own["quantities"]), entries, f"{key}.{name}.")
        for name, own in sets.items()
        if name in plan.raw.sets
    }


def _as_registered(
    first: Plan,
    plan: Plan,
    observations: Observations,
    record: DataRecord | None,
    entries: list[Derivation],
) -> tuple[Analysis, dict[str, Analysis]]:
    frozen = record["registered"] if record else None
    own, why = frozen or record, frozen["why"] if frozen else ""
    if redefined := _redefined(first, plan):
        why += f" The figures for {listing(sorted(redefined))} are for the amended definition."
    kept = {key: node for key, node in observations.entries.items() if key not in redefined}
    data = Data(observations._replace(entries=kept), own["quantities"] if own else {})
    main = analyse_beside(first, data, entries, "registered.", why.strip())
    sets = own["sets"] if own else {}
    return main, _sets(first, data.observations, sets, entries, "registered_sets")


def _with_looks(analysis: Analysis, record: DataRecord | None, plan: Plan) -> Analysis:
    """Return the analysis with B at each look, if that was worked out for this very plan."""
    looks = record["looks"] if record else None
    if not looks or not analysis.sampling or looks["plan_fingerprint"] != fingerprint(plan.data):
        return analysis
    courses = {key: Course(**course) for key, course in looks["courses"].items()}
    return analysis._replace(
        tests={key: x._replace(course=courses.get(key)) for key, x in analysis.tests.items()},
        sampling=analysis.sampling._replace(first_met=looks["first_met"]),
    )


class Stage2(NamedTuple):
    """The results, the summaries from which they can be computed again, and notes for the user."""

    results: Results
    summaries: str
    notes: list[Problem]


def stage2(study: Study, observations: Observations) -> Stage2:
    """Return the results of a study. Raise InputError with any fault or question in the data."""
    plan, first, answers = study.plan, registered_plan(study), Answers(observations)
    raw = raw_data(plan, first, observations, answers)
    record, notes = raw.record, [*observations.notes, *raw.notes]
    if record and study.masked:
        for each in record["files"].values():
            each["name"] = None
    measured = record["quantities"] if record else {}
    demands = Demands(
        None if study.from_the_past else answers, raw.failures, takes(first) if first else ()
    )
    entries: list[Derivation] = []
    analysis = analyse(plan, Data(observations, measured), demands, entries)
    if not study.from_the_past and (unasked := answers.unasked()):
        raise InputError(unasked)
    summaries = as_summaries(observations, record)
    if study.masked:
        # Again from the carried copy, so that the log cites no file's own name.
        observations, entries = from_text(summaries, OBSERVED), []
        analysis = analyse(plan, Data(observations, measured), demands, entries)
    sets = _sets(plan, observations, record["sets"] if record else {}, entries, "analysis_sets")
    frozen, frozen_sets = (
        _as_registered(first, plan, observations, record, entries) if first else (None, {})
    )
    analysis = _with_looks(analysis, record, plan)
    tests = analysis.tests
    if study.lock:
        tests = {
            key: x._replace(registered=key in (first or plan).tests) for key, x in tests.items()
        }
    notices = [*map(Notice.of, study.warnings), *analysis.warnings]
    notices += [Notice(**each) for each in record["warnings"]] if record else []
    results = Results(
        **_heading(study, 2),
        **analysis._replace(tests=tests, warnings=notices)._asdict(),
        answers=list(dict.fromkeys([*(record["answers"] if record else []), *answers.statements])),
        registered=frozen,
        analysis_sets=sets,
        registered_sets=frozen_sets,
        data=record,
        data_carried=raw.carried,
        derivations=entries,
    )
    return Stage2(results, summaries, notes)
