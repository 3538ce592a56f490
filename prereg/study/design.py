"""`prereg design`: the sample size, and the chance of each verdict."""

from prereg.base.files import Location
from prereg.plan.plan import Plan
from prereg.results.design import Design
from prereg.simulation.design import RUNS, SEED, Simulation, simulate_design
from prereg.study.loading import load_study


def simulated(study: Location, simulation: Simulation) -> tuple[Plan, Design]:
    """Return a study's plan, and a simulation of each of its scenarios."""
    plan = load_study(study).plan
    return plan, simulate_design(plan, simulation)


def design(
    study: Location = ".", *, runs: int = RUNS, seed: int = SEED, target: float | None = None
) -> Design:
    """Return a simulation of each scenario. `target` is a wanted chance of the right verdict."""
    return simulated(study, Simulation(runs, seed, target))[1]
