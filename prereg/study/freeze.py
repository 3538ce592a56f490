"""`prereg freeze`: the lock, and the Stage 1 report to lodge."""

import os

from prereg.base.errors import Place, refuse
from prereg.base.files import OBSERVED, Location
from prereg.plan.lock import new_lock
from prereg.report.publish import Formats
from prereg.results.stages import Protocol
from prereg.simulation.design import RUNS, SEED, Simulation
from prereg.study.loading import load_study, plan_path, study_of
from prereg.study.output import Output, Written, write_report
from prereg.study.preview import stage1_report


def write_frozen(study: Location, output: Output, simulation: Simulation) -> Written[Protocol]:
    """Write the lock and the Stage 1 report, and return the report."""
    lock_path = plan_path(study).with_suffix(".lock")
    if os.path.lexists(lock_path):
        raise refuse(
            Place(str(lock_path)),
            "the plan is frozen already, and a lock is never overwritten.",
            '"prereg preview" writes its Stage 1 report again. Declare changes under "deviations". '
            "If you haven't lodged this plan anywhere, delete the lock and that report, and "
            "freeze again.",
        )
    plan = load_study(study).plan
    if declared := plan.document.each("deviations"):
        message = "a plan can't deviate before it is frozen."
        raise refuse(declared[0].place, message, "Remove these.")
    lock = new_lock(plan)
    frozen = study_of(plan, lock)
    report = stage1_report(frozen.without_names() if output.masked else frozen, simulation)
    return write_report(report, study, output, {lock_path: lock.text})


def has_observations(study: Location) -> bool:
    """Return whether the usual file of observations lies beside the plan."""
    return plan_path(study).with_name(OBSERVED).exists()


def freeze(
    study: Location = ".",
    *,
    out: Location | None = None,
    pdf: bool = False,
    docx: bool = False,
    parts: bool = False,
    masked: bool = False,
    runs: int = RUNS,
    seed: int = SEED,
    target: float | None = None,
) -> Protocol:
    """Return the Stage 1 results, having written the lock, and the report to `out` or report/."""
    return write_frozen(
        study, Output(out, Formats(pdf, docx, parts), masked), Simulation(runs, seed, target)
    ).report.results
