"""Assembles the results of Stage 1 and Stage 2 from a plan, its lock and its observations."""

import json
from pathlib import Path
from typing import NamedTuple

from prereg.document.loader import dump
from prereg.document.node import Node
from prereg.document.schema import conforms
from prereg.engine.analyse import analyse
from prereg.errors import InputError, Problem, Problems, in_order, refuse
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
    return build_plan(
        dump(study.lock.plan), str(Path(study.plan.file).with_suffix(".lock")) + " as YAML"
    )


def _carried(node: Node) -> Json:
    try:
        record: Json = json.loads(node.value, parse_constant=str)
    except (ValueError, RecursionError):
        record = {}
    if not conforms(record, "results", "data"):
        message = f'"{CARRIED}" isn\'t as prereg wrote it.'
        raise refuse(node.start, message, "Extract it again, or name the raw files in its place.")
    return record


def _raw_parts(plan: Plan) -> object:
    data = plan.data
    measured = {key: (q.estimator, q.pooled) for key, q in plan.quantities.items() if q.estimator}
    return data.get("tables"), data.get("models"), measured


def _measure(
    study: Study, first: Plan | None, observations: Observations
) -> tuple[Json | None, bool]:
    """What the raw tables give, and whether that was carried from an earlier report."""
    entries = observations.entries
    if not (study.plan.raw.tables or (first and first.raw.tables)):
        return None, False
    if CARRIED in entries and not any("files" in node.fields for node in entries.values()):
        return _carried(entries[CARRIED]), True
    from prereg.raw.measure import measure

    record = measure(study.plan, observations)
    if first and _raw_parts(first) != _raw_parts(study.plan):
        plain = first._replace(sampling=None, raw=first.raw._replace(sets={}))
        try:
            record["registered"] = {
                "quantities": measure(plain, observations)["quantities"],
                "why": "",
            }
        except InputError as error:
            record["registered"] = {"quantities": {}, "why": Notice.of(error.problems[0]).message}
    for each in record["files"].values() if study.masked else ():
        each["name"] = None
    return record, False


def _as_registered(
    first: Plan, observations: Observations, data: Json | None, entries: list[Derivation]
) -> Analysis:
    own = data and (data["registered"] or data)
    why = own.get("why", "") if own else ""
    others = observations.entries
    return analyse(
        first, observations, own, entries, prefix="registered.", others=others, excuse=why
    ).analysis


def stage2(study: Study, observations: Observations) -> tuple[Results, str]:
    """The results, and the summaries from which they can be computed again."""
    plan, first = study.plan, registered_plan(study)
    data, carried = _measure(study, first, observations)
    others = takes(first) if first else ()
    entries: list[Derivation] = []
    analysis, sampling = analyse(plan, observations, data, entries, others=others)
    summaries = as_summaries(observations, data)
    if study.masked:
        # Again from the carried copy, so that the log cites no file's own name.
        observations, entries = from_text(summaries, OBSERVED), []
        analysis, sampling = analyse(plan, observations, data, entries, others=others)
    sets = {
        key: analyse(
            plan,
            observations,
            own,
            entries,
            prefix=f"analysis_sets.{key}.",
            others=others,
            excuse="",
        ).analysis
        for key, own in (data["sets"] if data else {}).items()
    }
    tests = analysis.tests
    if study.lock:
        tests = {
            key: x._replace(registered=key in (first or plan).tests) for key, x in tests.items()
        }
    notices = [*map(Notice.of, study.warnings), *analysis.warnings]
    notices += [Notice(**each) for each in data["warnings"]] if data else []
    analysis = analysis._replace(tests=tests, warnings=notices)
    results = Results(
        **_heading(study, 2),
        **analysis._asdict(),
        sampling=sampling,
        registered=first and _as_registered(first, observations, data, entries),
        analysis_sets=sets,
        data=data,
        data_carried=carried,
        derivations=entries,
    )
    return results, summaries
