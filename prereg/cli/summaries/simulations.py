"""A simulation's results, for the terminal."""

from prereg.cli.summaries.stages import notices
from prereg.cli.terminal import say, table
from prereg.evidence.verdicts import Verdict
from prereg.report import numbers
from prereg.results.design import Chances, Design, SampleSize

_SHARES = ("for H1", "for H0", "inconclusive", "unresolved", "not run")


def _cells(chances: Chances, searched_to: int) -> list[str]:
    shares = [f"{chances.shares[x]:.1%} ({100 * chances.error[x]:.1f})" for x in Verdict]
    if chances.right is Verdict.NOT_RUN:
        return [*shares, "not run", "-", "-"]
    needed = chances.target_n or f"> {searched_to}"
    return [*shares, chances.right.upper(), str(needed), str(chances.quick_n or "none")]


def _final_size(n: SampleSize, is_fixed: bool) -> str:
    if is_fixed:
        return str(n.median)
    return f"median {n.median}, mean {n.mean:.1f}, 10th to 90th percentile {n.low} to {n.high}"


def design(found: Design) -> None:
    """Print a table for each scenario, and what its columns mean."""
    target = numbers.percent(found.target, 0)
    headings = ["test", *_SHARES, "right", f"n for {target}", "quick n"]
    for name, scenario in found.scenarios.items():
        say(f"Scenario {name}. Final n: {_final_size(scenario.n, len(found.looks) == 1)}")
        rows = [[key, *_cells(own, found.searched_to)] for key, own in scenario.tests.items()]
        table([headings, *rows], "  ")
        for key, shares in scenario.mediations.items():
            say(f"  {key}: " + ", ".join(f"{word} {share:.1%}" for word, share in shares.items()))
        say()
    say(f"{found.runs:,} studies a scenario, seed {found.seed}. Monte Carlo SEs are in brackets.")
    say(f'"n for {target}" is the smallest maximum n that gives the right verdict that often.')
    say('"quick n" is where the scenario\'s own values would pass the threshold.')
    if found.searched_to == found.looks[-1]:
        say("To search beyond the planned sizes, add --target 0.8.")
    notices(found.warnings)
