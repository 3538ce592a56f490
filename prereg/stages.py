"""Assembles the results of Stage 1 and Stage 2 from a plan, its lock and its observations."""

import json
from pathlib import Path
from typing import NamedTuple

from prereg.document.loader import dump
from prereg.document.node import Node
from prereg.document.schema import conforms
from prereg.engine.analyse import analyse
from prereg.errors import InputError, Problem, Problems, in_order, listing, refuse
from prereg.files import LOCK, OBSERVED, PLAN
from prereg.lock import IDENTIFYING, Lock, deviations, fingerprint, without
from prereg.observe.observations import CARRIED, Observations, as_summaries, from_text
from prereg.observe.summaries import takes
from prereg.plan.build import build_plan
from prereg.plan.model import Plan
from prereg.results import (
    FORMAT,
    Analysis,
    Derivation,
    Design,
    Deviation,
    Json,
    Notice,
    Protocol,
    Results,
)
from prereg.software import software


class Study(NamedTuple):
    """A plan that agrees with its lock, if it has one, but for its declared deviations."""

    plan: Plan
    lock: Lock | None
    deviations: list[Deviation]
    warnings: list[Problem]
    masked: bool = False

    @property
    def registration(self) -> str:
        if self.lock is None:
            return "unregistered"
        return "amended" if any(each.changes for each in self.deviations) else "frozen"

    @property
    def files(self) -> dict[str, str]:
        return {PLAN: self.plan.text} | ({LOCK: self.lock.text} if self.lock else {})


def study_of(plan: Plan, lock: Lock | None) -> Study:
    problems = Problems(plan.warnings)
    declared = deviations(plan, lock, problems)
    problems.raise_errors()
    return Study(plan, lock, declared, in_order(problems))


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
    return build_plan(study.lock.plan_text, str(Path(study.plan.file).with_suffix(".lock")))


def _carried(node: Node, definition: str) -> Json:
    try:
        record: Json = json.loads(node.value, parse_constant=str)
    except (ValueError, RecursionError):
        record = {}
    if not conforms(record, "results", "data"):
        message = f'"{CARRIED}" isn\'t as prereg wrote it.'
        raise refuse(node.start, message, "Extract it again, or name the raw files in its place.")
    if record["definition"] != definition:
        raise refuse(
            node.start,
            "the plan's tables, models or measured quantities have changed since these "
            "were measured.",
            "Undo that change, or name the raw files in place of this entry.",
        )
    return record


def _raw_definition(plan: Plan) -> str:
    """A fingerprint of all in a plan that decides what the raw tables give."""
    data = plan.data
    measured = {
        key: without(entry, ("label", "unit"))
        for key, entry in data["quantities"].items()
        if entry and entry.keys() & {"from", "model"}
    }
    parts = {key: data.get(key) for key in ("tables", "models", "analysis_sets")}
    return fingerprint(parts | {"quantities": measured})


def _measure(
    study: Study, first: Plan | None, observations: Observations
) -> tuple[Json | None, bool]:
    """What the raw tables give, and whether that was carried from an earlier report."""
    if not (study.plan.raw.tables or (first and first.raw.tables)):
        return None, False
    definition = _raw_definition(study.plan)
    if CARRIED in observations.entries and not observations.name_files:
        return _carried(observations.entries[CARRIED], definition), True
    from prereg.raw.measure import measure

    record: Json = {"definition": definition} | measure(study.plan, observations)
    if first and _raw_definition(first) != definition:
        try:
            frozen = measure(first._replace(sampling=None), observations)
            record["registered"] = {key: frozen[key] for key in ("quantities", "sets")} | {
                "why": ""
            }
        except InputError as error:
            why = Notice.of(error.problems[0]).message
            record["registered"] = {"quantities": {}, "sets": {}, "why": why}
    for each in record["files"].values() if study.masked else ():
        each["name"] = None
    return record, False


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
    plan: Plan, observations: Observations, data: Json | None, entries: list[Derivation], key: str
) -> dict[str, Analysis]:
    return {
        name: analyse(plan, observations, own, entries, prefix=f"{key}.{name}.", excuse="")
        for name, own in (data["sets"] if data else {}).items()
        if name in plan.raw.sets
    }


def _as_registered(
    first: Plan,
    plan: Plan,
    observations: Observations,
    data: Json | None,
    entries: list[Derivation],
) -> tuple[Analysis, dict[str, Analysis]]:
    own = data and (data["registered"] or data)
    why = own.get("why", "") if own else ""
    if redefined := _redefined(first, plan):
        why += f" The figures for {listing(sorted(redefined))} are for the amended definition."
    kept = {key: node for key, node in observations.entries.items() if key not in redefined}
    observations = observations._replace(entries=kept)
    main = analyse(first, observations, own, entries, prefix="registered.", excuse=why.strip())
    return main, _sets(first, observations, own, entries, "registered_sets")


def stage2(study: Study, observations: Observations) -> tuple[Results, str]:
    """The results, and the summaries from which they can be computed again."""
    plan, first = study.plan, registered_plan(study)
    data, carried = _measure(study, first, observations)
    others = takes(first) if first else ()
    entries: list[Derivation] = []
    analysis = analyse(plan, observations, data, entries, others=others)
    summaries = as_summaries(observations, data)
    if study.masked:
        # Again from the carried copy, so that the log cites no file's own name.
        observations, entries = from_text(summaries, OBSERVED), []
        analysis = analyse(plan, observations, data, entries, others=others)
    sets = _sets(plan, observations, data, entries, "analysis_sets")
    frozen, frozen_sets = (
        _as_registered(first, plan, observations, data, entries) if first else (None, {})
    )
    tests = analysis.tests
    if study.lock:
        tests = {
            key: x._replace(registered=key in (first or plan).tests) for key, x in tests.items()
        }
    notices = [*map(Notice.of, study.warnings), *analysis.warnings]
    notices += [Notice(**each) for each in data["warnings"]] if data else []
    results = Results(
        **_heading(study, 2),
        **analysis._replace(tests=tests, warnings=notices)._asdict(),
        registered=frozen,
        analysis_sets=sets,
        registered_sets=frozen_sets,
        data=data,
        data_carried=carried,
        derivations=entries,
    )
    return results, summaries
