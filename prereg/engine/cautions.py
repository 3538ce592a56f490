"""What a reader should know about a result that was properly computed."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from prereg.base.errors import listing, quoted
from prereg.engine.decide import DISAGREEMENT, Trace
from prereg.engine.models import standardised
from prereg.formula.sheet import Sheet, Step
from prereg.formula.show import show
from prereg.plan.model import Rule, Test
from prereg.results.found import Notice, TestResult

_SMALL_DF = 20


def _imprecise(trace: Trace, rule: Rule) -> Iterator[str]:
    """Inputs that would move the size of H1 by over half of itself, if moved by one SE."""
    sizes = [rule.size] if rule.size else [x for key, x in rule.parameters.items() if key != "df"]
    for formula in sizes:
        for key in (key for key in formula.names() if f"{key}.se" in trace.layout):
            given = {each: trace.sheet[each] for each in formula.names()}
            given[key] = given[key] + np.array([0, -1, 1]) * trace.sheet[f"{key}.se"]
            size, *moved = Sheet([Step("", formula, rule.place)], given)[""]
            if abs(moved[1] - moved[0]) > abs(size):
                yield key


def about_rule(trace: Trace, test: Test, rule: Rule) -> Iterator[str]:
    sheet, study = trace.sheet, standardised(trace, test, rule)
    estimate = abs(float(sheet[test.effect]))
    written = [rule.size] if rule.size else list(rule.parameters.values())
    inputs = {key: sheet[key] for each in written for key in each.names() if "." not in key}
    inputs |= {show(each): each.value for each in written if each.op == "number"}
    if same := [
        key for key, value in inputs.items() if estimate and math.isclose(abs(value), estimate)
    ]:
        yield (
            f"H1 is sized from a value equal to the estimate that it tests ({listing(same)}). If "
            "that is the same figure, the data have been counted twice."
        )
    largest = max(map(abs, study.h1.bulk()))
    if largest <= 1 + 1e-9:
        yield (
            f"The SE ({abs(study.unit):.3g}) is as large as the most that H1 allows "
            f"({largest * abs(study.unit):.3g}). With such a floor effect the data can hardly tell "
            "H1 from H0."
        )
    if loose := list(dict.fromkeys(_imprecise(trace, rule))):
        yield (
            f"H1 is sized from an imprecise estimate ({listing(loose)}): one SE would "
            f"move the size "
            "by more than half. Read the verdict with its robustness region."
        )


def about_study(trace: Trace, tests: Mapping[str, TestResult]) -> Iterator[Notice]:
    plan = trace.plan
    for difference, *pair in plan.untested:
        verdicts = sorted(tests[key].verdict for key in pair)
        if verdicts in (["h0", "h1"], ["h1", "inconclusive"]):
            yield Notice(
                f"{listing(map(quoted, pair))} have different verdicts, but no difference between "
                f"their effects has been shown: {quoted(difference)} wasn't tested.",
                plan.quantities[difference].place.brief,
            )
    for key, quantity in plan.quantities.items():
        if quantity.kind == "combined" and trace.disagrees(key)[0]:
            yield Notice(
                f"The parts of {quoted(key)} disagree by more than chance allows (Cochran's Q, "
                f"p < {DISAGREEMENT}). They don't estimate one effect, so their combination can't "
                "give evidence for H0.",
                quantity.place.brief,
            )
        sizes = [(x, trace.sheet.get(f"{x}.df", trace.sheet.get(f"{x}.n"))) for x in quantity.terms]
        small = [part for part, size in sizes if size is not None and size < _SMALL_DF]
        if quantity.kind == "combined" and small:
            yield Notice(
                f"{quoted(key)} combines small samples ({listing(small)}). Their SEs are too rough "
                "to be sure weights, so the combined SE is likely to be too small.",
                quantity.place.brief,
            )
