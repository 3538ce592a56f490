"""Resolves rules and reaches verdicts, on arrays: one study has length 1, a simulation thousands.

Rows are selected with masks, and each carries a status. The sheet keeps every step.
"""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from prereg.base import limits
from prereg.engine.estimates import Layout
from prereg.evidence import intervals
from prereg.evidence.densities import Real
from prereg.evidence.jzs import log_jzs
from prereg.evidence.marginal import log_bf
from prereg.evidence.models import shape_of
from prereg.evidence.shape import MOSTLY, Shape, take
from prereg.evidence.verdicts import H0, H1, NOT_RUN, UNRESOLVED, VERDICTS, bf_from_log
from prereg.formula.evaluate import is_true
from prereg.formula.labels import Labels
from prereg.formula.parse import fill
from prereg.formula.sheet import Sheet
from prereg.plan.hypotheses.rules import conditions
from prereg.plan.model import Mediation, Rule, Test

MEDIATIONS = ("none", "full", "partial", "at-least-partial", "inconclusive")
# The parts of a combination plainly disagree if Cochran's Q has a p below this.
DISAGREEMENT = 0.01


class Status(IntEnum):
    DECIDED = 0
    NOT_REQUIRED = 1
    NO_DATA = 2
    NO_RULE = 3
    NO_H0 = 4
    OUT_OF_RANGE = 5
    INSIDE_H0 = 6
    WRONG_SIGN = 7
    PARTS_DISAGREE = 8


class Decision(NamedTuple):
    """`rule` is the index of the rule used, or -1. `log_bf` is NaN where none was computed."""

    verdict: Real
    status: Real
    log_bf: Real
    rule: Real


class Trace:
    """The decisions on `size` studies. Tests in `blocked` lack their data."""

    def __init__(
        self, layout: Layout, sheet: Sheet, size: int = 1, blocked: Collection[str] = ()
    ) -> None:
        self.layout, self.plan, self.sheet, self.size = layout, layout.plan, sheet, size
        self.blocked, self.computed = blocked, 0
        self.tests: dict[str, Decision] = {}
        for key in self.plan.sequence:
            test = self.plan.tests[key]
            status = np.full(size, Status.NO_DATA if key in blocked else Status.DECIDED)
            status[~self.required(test)] = Status.NOT_REQUIRED
            self.tests[key] = decision = self._decide(test, test.rules, status)
            if key in blocked:
                decision.verdict[:] = NOT_RUN
            settled = np.where(decision.verdict < UNRESOLVED, decision.log_bf, np.nan)
            sheet.values[f"{key}.bf"] = np.minimum(bf_from_log(settled), np.finfo(float).max)
            sheet.values[f"{key}.verdict"] = Labels(decision.verdict, VERDICTS)

    def _filled(self, value: Real) -> Real:
        return np.broadcast_to(value, self.size)

    def meets(self, other: str, wanted: Collection[str]) -> Real:
        return Labels(self.tests[other].verdict, VERDICTS).among(wanted)

    def required(self, test: Test) -> Real:
        met = np.ones(self.size, bool)
        for other, wanted in test.requires.items():
            met &= self.meets(other, wanted)
        return met

    def disagrees(self, *combined: str) -> Real:
        """Return whether the parts of any of these combinations plainly disagree."""
        found = np.zeros(self.size, bool)
        for key in (f"{name}.heterogeneity.p" for name in combined):
            found |= self.sheet.get(key, 1.0) < DISAGREEMENT
        return found

    def rests_on_disagreement(self, test: Test) -> Real:
        return self.disagrees(*self.plan.quantities[test.effect].combines)

    def holds(self, rule: Rule, condition: str) -> Real:
        formula = fill(condition, **{key: f"{rule.key}.{key}" for key in rule.parameters})
        return self._filled(is_true(self.sheet.evaluate(formula)))

    def applies(self, rule: Rule) -> Real:
        return self._filled(rule.when is None or is_true(self.sheet[f"{rule.key}.when"]))

    def usable(self, rule: Rule, directional: bool) -> Real:
        fine = self.applies(rule)
        for _, condition in conditions(rule, directional):
            fine = fine & self.holds(rule, condition)
        return fine

    def _shape(self, rule: Rule, se: Real) -> Shape:
        values = {key: self.sheet[f"{rule.key}.{key}"] for key in rule.parameters}
        return shape_of(rule.distribution, values, rule.truncate).over(se)

    def problem(self, test: Test, rule: Rule) -> tuple[Real, Real, Shape, Shape | None]:
        """z, df, H1 and H0, in standard errors and in the predicted direction."""
        se = self.sheet[f"{test.name}.used_se"]
        is_t = test.likelihood == "t" and test.effect in self.layout.has_df
        with np.errstate(all="ignore"):
            h0 = test.h0 and self._shape(test.h0, se)
            return (
                self._filled(test.sign * self.sheet[test.effect] / se),
                self.sheet[f"{test.effect}.df"] if is_t else None,
                self._shape(rule, se),
                h0.mirrored() if h0 and test.sign < 0 else h0,
            )

    def _weigh(self, test: Test, rule: Rule, rows: Real, status: Real, out: Real) -> None:
        z, df, h1, h0 = self.problem(test, rule)
        with np.errstate(all="ignore"):
            fine = h1.computable(z) & (h0 is None or h0.computable(z))
            fine = fine & (df is None or df >= limits.SMALLEST_DF)
        status[rows & ~fine] = Status.OUT_OF_RANGE
        rows = np.nonzero(rows & fine)[0]
        if not rows.size:
            return
        h1, h0 = h1.take(rows), h0 and h0.take(rows)
        out[rows] = log_bf(z[rows], take(df, rows), h1, h0)
        self.computed += rows.size
        if h0:
            inside = h1.share_inside(h0) > MOSTLY
            status[rows[np.broadcast_to(inside, rows.size)]] = Status.INSIDE_H0

    def _jzs(self, test: Test, rule: Rule, status: Real, out: Real) -> None:
        keys = [f"{test.effect}.jzs_{field}" for field in ("t", "df", "n")]
        t, df, n = (self._filled(self.sheet[key] if key in self.layout else np.nan) for key in keys)
        rows = (status == Status.DECIDED) & (abs(t) <= limits.DISTANCE) & (df >= 1) & (n > 0)
        status[(status == Status.DECIDED) & ~rows] = Status.NO_RULE
        scale, one_sided = self.sheet[f"{rule.key}.scale"], test.predict != "either"
        out[rows] = log_jzs(test.sign * t[rows], df[rows], n[rows], scale, one_sided)
        self.computed += int(rows.sum())

    def _decide(self, test: Test, rules: tuple[Rule, ...], status: Real) -> Decision:
        value, chosen = np.full(self.size, np.nan), np.full(self.size, -1)
        directional = test.predict != "either"
        if rules[0].distribution == "jzs":
            self._jzs(test, rules[0], status, value)
        elif (status == Status.DECIDED).any():
            estimate, se = self.sheet[test.effect], self.sheet[f"{test.name}.used_se"]
            status[(status == 0) & ~(np.isfinite(estimate) & (se > 0))] = Status.NO_DATA
            if test.h0:
                status[(status == 0) & ~self.usable(test.h0, False)] = Status.NO_H0
            for index, rule in enumerate(rules):
                rows = (status == 0) & (chosen < 0) & self.usable(rule, directional)
                chosen[rows] = index
                self._weigh(test, rule, rows, status, value)
            status[(status == 0) & (chosen < 0)] = Status.NO_RULE
        verdict = test.threshold.verdict(value)
        if directional and (verdict == H1).any():
            wrong = (verdict == H1) & (test.sign * self.sheet[test.effect] < 0)
            status[wrong & (status == 0)] = Status.WRONG_SIGN
        if self.plan.quantities[test.effect].combines:
            barred = (verdict == H0) & (status == Status.DECIDED) & self.rests_on_disagreement(test)
            status[barred] = Status.PARTS_DISAGREE
        verdict[status != Status.DECIDED] = UNRESOLVED
        verdict[status == Status.NOT_REQUIRED] = NOT_RUN
        return Decision(verdict, status, value, chosen)

    def also(self, test: Test, rule: Rule) -> Decision:
        own = self.tests[test.name].status
        status = np.where(own <= Status.NO_DATA, own, Status.DECIDED)
        return self._decide(test, (rule,), status)

    def interval(self, test: Test) -> list[Real]:
        """The effect's 95% limits, then those of the null region."""
        keys = [
            f"{owner}.{end}"
            for owner in (test.effect, f"{test.name}.null_region")
            for end in ("lower", "upper")
        ]
        return [self._filled(self.sheet[key]) for key in keys]

    def conclusion(self, test: Test) -> Real:
        """Return which rule of inference by intervals applies, as an index into its CONCLUSIONS."""
        found = intervals.conclusion(*self.interval(test))
        barred = (found != intervals.REJECT_NULL) & self.rests_on_disagreement(test)
        return np.where(barred, intervals.SUSPEND, found)

    def opposite(self, test: Test) -> Real:
        """Whether the 95% interval lies wholly on the side that wasn't predicted."""
        ran = ~np.isin(self.tests[test.name].status, (Status.NOT_REQUIRED, Status.NO_DATA))
        if test.predict == "either" or not ran.any():
            return np.zeros(self.size, bool)
        nearest = self.sheet[f"{test.effect}.{'upper' if test.sign > 0 else 'lower'}"]
        return ran & (test.sign * nearest < 0)

    def mediation(self, mediation: Mediation) -> Real:
        """Indices into MEDIATIONS (Dienes 2019, p. 373)."""
        there, absent = ({"direct": np.False_} for _ in range(2))
        for role, key in mediation.paths.items():
            verdict = self.tests[key].verdict
            there[role] = verdict == H1
            absent[role] = (verdict == H0) & ~self.opposite(self.plan.tests[key])
        both = there["first"] & there["second"]
        cases = [
            absent["first"] | absent["second"],
            both & absent["direct"],
            both & there["direct"],
        ]
        return np.select([*cases, both], range(4), 4)
