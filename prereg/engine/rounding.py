"""Finds the verdicts that rest on how an estimate and its statistic were rounded."""

import numpy as np

from prereg.base.arrays import Floats
from prereg.base.errors import listing
from prereg.data.summaries.agreement import Rounding
from prereg.data.summaries.forms import STATISTICS, Summary
from prereg.engine.decide import Status, Trace
from prereg.evidence.verdicts import VERDICTS
from prereg.results.notices import Notice


def _corners(summary: Summary, rounding: Rounding) -> dict[str, Floats]:
    """Return four studies: the estimate and the statistic that gives its SE, rounded each way."""
    name = summary.name
    statistic = f"{name}.given_{summary.ses[0].key}"
    half = min(rounding.half(name), 0.9 * abs(float(rounding.sheet[name])))
    return {
        name: half * np.array([-1.0, -1, 1, 1]),
        statistic: rounding.half(statistic) * np.array([-1.0, 1, -1, 1]),
    }


def cautions(trace: Trace, summaries: list[Summary], rounding: Rounding) -> list[Notice]:
    """Return a caution for each verdict that unrounded figures could change."""
    rough = [
        x for x in summaries if x.ses and x.ses[0].key in STATISTICS and x.name in rounding.sheet
    ]
    if not rough:
        return []
    nudges = {key: x for summary in rough for key, x in _corners(summary, rounding).items()}
    rounded = Trace(trace.blueprint, trace.blueprint.sheet(nudges=nudges), 4, trace.blocked)
    notices = []
    for key, test in trace.plan.tests.items():
        own, others = trace.tests[key], rounded.tests[key]
        changed = set(others.verdict[others.status == Status.DECIDED].tolist()) - {own.verdict[0]}
        if not changed or own.status[0] != Status.DECIDED:
            continue
        verdicts = listing([VERDICTS[each] for each in sorted(changed)], "or")
        message = (
            "An SE was worked out from a rounded estimate and statistic, and unrounded figures "
            f"could give the verdict {verdicts}. Give them with more digits, or give the SE."
        )
        notices.append(Notice(message, test.place.brief, key))
    return notices
