"""Lays out one sheet of steps for a plan and its data, and finds what the tests lack."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from prereg.evidence.densities import Real
from prereg.formula.parse import fill
from prereg.formula.sheet import Sheet, Step
from prereg.plan.model import Plan, Quantity, Test


def _inferential(quantity: Quantity, has_df: bool) -> Iterator[Step]:
    key = quantity.name
    critical = "t_quantile(0.975, df)" if has_df else "probit(0.975)"
    for field, template, basis in (
        ("lower", f"x - {critical} * se", "95% confidence interval"),
        ("upper", f"x + {critical} * se", "95% confidence interval"),
        ("t", "x / se", ""),
        ("p", "two_sided_p(t, df)" if has_df else "two_sided_p(t)", ""),
    ):
        formula = fill(template, x=key, se=f"{key}.se", df=f"{key}.df", t=f"{key}.t")
        yield Step(f"{key}.{field}", formula, quantity.place, basis)


def _standardising(quantity: Quantity, sheet: Sheet) -> list[Step]:
    """The t, n and df that the JZS Bayes factor takes, where the design can be told."""
    key = quantity.name
    parts = {"x": key, "se": f"{key}.se", "df": f"{key}.df", "n": f"{key}.n"}
    weights = quantity.estimator.weights if quantity.estimator else quantity.terms
    sides = [side for side, weight in weights.items() if weight]
    paired = len(sides) == 2 and sum(weights.values()) == 0
    prefix = f"{key}.groups." if quantity.estimator else ""
    for index, side in enumerate(sides[:2], 1):
        parts |= {f"{field}{index}": f"{prefix}{side}.{field}" for field in ("n", "sd")}
    two_groups = "n1 * n2 / (n1 + n2)"
    if quantity.precision == "inherited":
        # Shifting or scaling the estimate leaves its design alone.
        parts |= {f"own_{field}": f"{sides[0]}.jzs_{field}" for field in ("n", "df", "se")}
        parts["own"] = f"{sides[0]}.se"
        formulas = {"n": "own_n", "df": "own_df", "se": "own_se * se / own"}
    elif paired and (quantity.estimator or quantity.precision == "propagated"):
        variance = "((n1 - 1) * sd1^2 + (n2 - 1) * sd2^2) / (n1 + n2 - 2)"
        se = f"{abs(weights[sides[0]])!r} * sqrt({variance} * (1 / n1 + 1 / n2))"
        formulas = {"n": two_groups, "df": "n1 + n2 - 2", "se": se}
    elif paired and parts["n1"] in sheet and parts["n2"] in sheet and parts["n"] not in sheet:
        # Any other df leaves n without a value.
        other = f"{two_groups} if df == n1 + n2 - 2 else 0 / 0"
        formulas = {"n": f"n1 if n1 == n2 == df + 1 else {other}", "df": "df", "se": "se"}
    elif quantity.kind == "combined" or (
        quantity.estimator and (sides or quantity.estimator.kind != "mean")
    ):
        return []
    else:
        formulas = {"n": "n if n == df + 1 else 0 / 0", "df": "df", "se": "se"}
    steps = [
        Step(f"{key}.jzs_{field}", fill(template, **parts), quantity.place, "Rouder et al. (2009)")
        for field, template in formulas.items()
    ]
    t = fill("x / se", x=key, se=f"{key}.jzs_se")
    return [*steps, Step(f"{key}.jzs_t", t, quantity.place)]


def _used_se(plan: Plan, test: Test) -> Step:
    corrected = test.likelihood == "corrected" and not plan.quantities[test.effect].exact
    template = "se * (1 + 20 / df^2) if df < 30 else se" if corrected else "se"
    formula = fill(template, se=f"{test.effect}.se", df=f"{test.effect}.df")
    return Step(f"{test.name}.used_se", formula, test.place, "Dienes (2014)" * corrected)


class Layout:
    """The steps for one plan. `data` are the steps that observations give, and `given` the keys
    whose values come from outside.
    """

    def __init__(self, plan: Plan, data: Iterable[Step], given: Iterable[str] = ()) -> None:
        self.plan = plan
        # Until a test has run, its results are unknown.
        self._pending = {f"{x}.{field}": np.nan for x in plan.tests for field in ("bf", "verdict")}
        quantities = plan.quantities.values()
        steps = [*plan.steps, *data, *(_used_se(plan, test) for test in plan.tests.values())]
        steps += [step for quantity in quantities for step in _inferential(quantity, False)]
        sheet = Sheet(steps, self._pending | dict.fromkeys(given, np.nan))
        self.has_df = {q.name for q in quantities if not q.exact and f"{q.name}.df" in sheet}
        sheet.define(s for q in quantities if q.name in self.has_df for s in _inferential(q, True))
        if any(rule.distribution == "jzs" for test in plan.tests.values() for rule in test.also):
            sheet.define([step for each in quantities for step in _standardising(each, sheet)])
        self._blank = sheet

    def __contains__(self, key: str) -> bool:
        return key in self._blank

    def lacking(self, keys: Iterable[str]) -> list[str]:
        return sorted(frozenset().union(*map(self._blank.lacking, keys)))

    def test_lacks(self, test: Test) -> list[str]:
        keys = [test.effect, f"{test.name}.used_se", *(step.gives for step in test.steps)]
        if test.likelihood == "t" and not self.plan.quantities[test.effect].exact:
            keys.append(f"{test.effect}.df")
        return self.lacking(keys)

    def sheet(
        self, given: Mapping[str, Real] | None = None, nudges: Mapping[str, Real] | None = None
    ) -> Sheet:
        return Sheet(self._blank.steps.values(), self._pending | dict(given or {}), nudges)
