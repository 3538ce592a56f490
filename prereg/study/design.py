"""`prereg design`: the sample size, and the chance of each verdict."""

from prereg.base.files import Location
from prereg.results.design import Design
from prereg.simulation.design import RUNS, SEED, Simulation, simulate_design
from prereg.study.loading import load_study


def design(
    study: Location = ".", *, runs: int = RUNS, seed: int = SEED, target: float | None = None
) -> Design:
    """Return a simulation of each scenario. `target` is a wanted chance of the right verdict."""
    return simulate_design(load_study(study).plan, Simulation(runs, seed, target))
