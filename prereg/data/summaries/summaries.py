"""Matches the observations to a plan's quantities."""

from collections.abc import Collection

from prereg.base.errors import Problems, quoted, suggest
from prereg.base.files import CARRIED, TOTAL
from prereg.data.summaries.forms import Summary
from prereg.data.summaries.observations import Observations
from prereg.plan.plan import Plan
from prereg.plan.quantities.quantity import Precision, QuantityKind

_FIXED = {
    "known": "the plan gives its value",
    "combined": "the plan combines it from other estimates",
    "measured": "the plan measures it from a raw table",
    "derived": "the plan derives both its value and its SE",
}


def names_taken(plan: Plan) -> set[str]:
    """Return the names that a plan's observations may hold."""
    quantities = plan.quantities.values()
    names = {
        q.name
        for q in quantities
        if q.kind is QuantityKind.OBSERVED or q.precision is Precision.GIVEN
    }
    names |= {key for key, table in plan.raw.tables.items() if len(table.sources) != 1}
    return names | {CARRIED, TOTAL}


def summaries_for(
    plan: Plan, observations: Observations, problems: Problems, others: Collection[str] = ()
) -> list[Summary]:
    """Return a summary of each entry that is a quantity's, and report any that doesn't belong.

    `others` are names that are wanted elsewhere, such as by the plan as first registered.
    """
    found, allowed = [], names_taken(plan)
    for key, node in observations.entries.items():
        quantity = plan.quantities.get(key)
        if key in allowed and quantity:
            found.append(Summary(quantity, node, problems))
        elif key in allowed or key in others:
            continue
        elif quantity:
            problems.error(
                node.start,
                f"{quoted(key)} can't be given here, since {_FIXED[quantity.kind]}.",
                "Remove it. The observations can't change how the analysis is done.",
            )
        else:
            remedy = suggest(key, sorted(allowed - {CARRIED, TOTAL}))
            problems.error(
                node.start, f"{quoted(key)} isn't something that the plan observes.", remedy
            )
    return found
