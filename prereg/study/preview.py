"""`prereg preview`: the Stage 1 report."""

from prereg.base.errors import InputError, Level, in_order
from prereg.base.files import Location
from prereg.report.compose.context import Report
from prereg.report.publish import Formats
from prereg.results.notices import Notice
from prereg.results.stages import Protocol
from prereg.simulation.design import RUNS, SEED, Simulation, simulate_design
from prereg.simulation.trial import try_rules
from prereg.study.heading import heading_of
from prereg.study.loading import Study, load_study
from prereg.study.output import Output, Written, write_report


def stage1_report(study: Study, simulation: Simulation) -> Report[Protocol]:
    """Return the report, with a simulation if the plan has scenarios."""
    tried = try_rules(study.plan)
    if any(problem.level is Level.ERROR for problem in tried):
        raise InputError(tried)
    design = simulate_design(study.plan, simulation) if study.plan.scenarios else None
    problems = in_order([*study.warnings, *tried])
    warnings = [Notice.of(problem) for problem in problems if problem.level is not Level.NOTE]
    results = Protocol(stage=1, design=design, warnings=warnings, **heading_of(study))
    return Report(study.plan, results, study.files, study.masked)


def write_preview(study: Location, output: Output, simulation: Simulation) -> Written[Protocol]:
    """Write the Stage 1 report, and return it."""
    return write_report(stage1_report(load_study(study, output.masked), simulation), study, output)


def preview(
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
    """Return the Stage 1 results. The report is written only if `out` names a folder."""
    simulation = Simulation(runs, seed, target)
    if out is None:
        return stage1_report(load_study(study, masked), simulation).results
    return write_preview(
        study, Output(out, Formats(pdf, docx, parts), masked), simulation
    ).report.results
