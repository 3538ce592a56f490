"""Finds and reads a study. A study is a folder with plan.yaml, or a plan file."""

import os
from pathlib import Path
from typing import NamedTuple

from prereg.base import limits
from prereg.base.errors import Place, Problem, Problems, in_order, refuse
from prereg.base.files import LOCK, PLAN, Location, read_text
from prereg.plan.build import build_plan
from prereg.plan.deviations import deviations
from prereg.plan.lock import IDENTIFYING, Lock, read_lock, without
from prereg.plan.plan import Plan
from prereg.results.stages import Deviation, Registration
from prereg.source.loader import dump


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
    def registration(self) -> Registration:
        """How the plan stands to its lock."""
        if self.lock is None:
            return Registration.UNREGISTERED
        if any(deviation.changes for deviation in self.deviations):
            return Registration.AMENDED
        return Registration.FROZEN

    @property
    def files(self) -> dict[str, str]:
        """The text of the plan and of any lock, as a report carries them."""
        if self.lock is None:
            return {PLAN: self.plan.text}
        return {PLAN: self.plan.text, LOCK: self.lock.text}

    def registered_plan(self) -> Plan | None:
        """Return the plan as it was frozen, if that differs from the plan now."""
        if self.lock is None or self.registration is not Registration.AMENDED:
            return None
        plan = build_plan(self.lock.plan_text, str(Path(self.plan.file).with_suffix(".lock")))
        return plan._replace(flaws=()) if self.from_the_past else plan

    def without_names(self) -> "Study":
        """Return the study without authors, registry or comments, any of which could name them."""
        plan = build_plan(dump(without(self.plan.data, IDENTIFYING)), PLAN)
        lock = self.lock and self.lock._replace(plan=without(self.lock.plan, IDENTIFYING))
        return study_of(plan, lock)._replace(masked=True)


def study_of(plan: Plan, lock: Lock | None, from_the_past: bool = False) -> Study:
    """Return the study. Raise InputError if the plan has a flaw or an undeclared change."""
    problems = Problems(plan.warnings)
    if not from_the_past:
        problems += [flaw.problem for flaw in plan.flaws]
    declared = deviations(plan, lock, problems)
    problems.raise_errors()
    return Study(plan, lock, declared, in_order(problems), from_the_past=from_the_past)


def plan_path(study: Location) -> Path:
    """Return the plan file that a folder, a lock or a plan's own name stands for."""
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


def load_study(study: Location, masked: bool = False) -> Study:
    """Return the plan with its lock, if there is one beside it."""
    path = plan_path(study)
    plan = build_plan(read_text(path), str(path))
    lock, lock_path = None, path.with_suffix(".lock")
    if lock_path.exists():
        lock = read_lock(read_text(lock_path, limits.LOCK_BYTES), str(lock_path))
    loaded = study_of(plan, lock)
    return loaded.without_names() if masked else loaded
