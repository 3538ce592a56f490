"""Evaluates a tree on NumPy arrays, for rules and for table steps alike."""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Floats, Truths, Values, anywhere
from prereg.formula.functions import ARITHMETIC, COMPARISONS
from prereg.formula.labels import Labels, Mixed, Numbers, Value, aligned, as_labels
from prereg.formula.parse import FormulaError
from prereg.formula.show import show
from prereg.formula.tree import Expr
from prereg.formula.truth import both, choose, is_false, is_true, negated, truth, unknown


class _Side(NamedTuple):
    """One side of a comparison."""

    expr: Expr
    value: Value


def _spelt_numbers(value: Value) -> Value:
    return value.as_numbers() if isinstance(value, Labels) else value


class Evaluator:
    """Subclasses say what names stand for, and may add functions.

    `live` marks the rows where a value is wanted, so that `log(x) if x > 0 else 0` is no fault.
    """

    def lookup(self, key: str) -> Value:
        """Return what a name stands for."""
        raise NotImplementedError

    def call(self, expr: Expr, live: Truths) -> Value:
        """Return the value of a function that isn't arithmetic."""
        raise NotImplementedError

    def undefined(self, expr: Expr, result: Values, rows: Truths) -> Floats:
        """Return the result, given `rows` in which good inputs have no answer, as in log(0)."""
        return np.where(np.isfinite(result), result, np.nan)

    def numbers_of(self, column: Mixed, expr: Expr, live: Truths) -> Floats:
        """Return a column's numbers, or refuse if a live row has only text."""
        raise NotImplementedError

    def among(self, column: Value, expr: Expr, live: Truths) -> Bools:
        """Return whether each value is on the right of `in`."""
        left, listed = expr.args
        wanted = {level for arg in listed.args for level in as_labels(self.value(arg)).levels}
        if isinstance(column, Mixed) and all(arg.op == "number" for arg in listed.args):
            column = self.numbers_of(column, left, live)
        labels = as_labels(column, wanted)
        self.compared(labels, wanted, left)
        return labels.among(wanted)

    def compared(self, column: Labels, wanted: set[str], expr: Expr) -> None:
        """Take note of the levels that a column was searched for."""

    def evaluate(self, expr: Expr) -> Numbers:
        """Return the value of a whole formula of numbers, with NaN where it has none."""
        with np.errstate(all="ignore"):
            return self.condition(expr)

    def number(self, expr: Expr, live: Truths = np.True_) -> Floats:
        """Return a node's value as numbers, in which a truth is 0 or 1."""
        return np.asarray(self.condition(expr, live), float)

    def condition(self, expr: Expr, live: Truths = np.True_) -> Numbers:
        """Return a node's value as numbers or truths. Raise FormulaError if it is text."""
        value = self.value(expr, live)
        if isinstance(value, Mixed):
            return self.numbers_of(value, expr, live)
        if isinstance(value, Labels):
            raise FormulaError(
                f"uses {show(expr)} as a number, but it is text",
                'Compare text with == or "in", as in group == "control".',
            )
        return value

    def value(self, expr: Expr, live: Truths = np.True_) -> Value:
        """Return a node's value, of whatever kind."""
        args = expr.args
        match expr.op:
            case "number":
                return np.float64(expr.number)
            case "text":
                return Labels.of(expr.word)
            case "name":
                return self.lookup(expr.word)
            case "not":
                return negated(self.condition(args[0], live))
            case "and":
                left = self.condition(args[0], live)
                return both(left, self.condition(args[1], live & ~is_false(left)))
            case "or":
                left = negated(self.condition(args[0], live))
                right = negated(self.condition(args[1], live & ~is_false(left)))
                return negated(both(left, right))
            case "if":
                test = self.condition(args[1], live)
                then = self.value(args[0], live & is_true(test))
                otherwise = self.value(args[2], live & is_false(test))
                return choose(is_true(test), then, otherwise, unknown(test))
            case "compare":
                sides = [_Side(arg, self.value(arg, live)) for arg in args]
                pairs = zip(expr.signs, pairwise(sides), strict=True)
                return reduce(both, [self._compare(sign, *pair, live) for sign, pair in pairs])
            case "in":
                column = self.value(args[0], live)
                return truth(self.among(column, expr, live), unknown(column))
        if expr.operation in ARITHMETIC:
            return self._arithmetic(expr, live)
        return self.call(expr, live)

    def _arithmetic(self, expr: Expr, live: Truths) -> Values:
        inputs = [self.number(arg, live) for arg in expr.args]
        result = ARITHMETIC[expr.operation](*inputs)
        lost = ~np.isfinite(result)
        if not anywhere(lost):
            return result
        missing = reduce(np.logical_or, map(np.isnan, inputs))
        return self.undefined(expr, result, lost & live & ~missing)

    def _comparable(self, side: _Side, other: _Side, sign: str, live: Truths) -> Value:
        """Return one side of a comparison as numbers or as text, whichever the other calls for."""
        value = side.value
        if not isinstance(value, Mixed):
            return value
        if sign not in ("==", "!=") or not isinstance(other.value, Labels | Mixed):
            return self.numbers_of(value, side.expr, live)
        if other.expr.op == "text":
            return as_labels(value, [other.expr.word])
        if not isinstance(_spelt_numbers(other.value), Labels):
            # Two columns of codes are compared by their codes, whatever their labels.
            return choose(np.isnan(value.numbers), value.text, value.numbers)
        return as_labels(value)

    def _compare(self, sign: str, left: _Side, right: _Side, live: Truths) -> Numbers:
        a, b = self._comparable(left, right, sign, live), self._comparable(right, left, sign, live)
        doubt = unknown(a) | unknown(b)
        # Unless it is compared with quoted text, the cell 0.50 is the number 0.5.
        if "text" not in (left.expr.op, right.expr.op):
            numbers = _spelt_numbers(a), _spelt_numbers(b)
            if not any(isinstance(side, Labels) for side in numbers):
                a, b = numbers
        if not (isinstance(a, Labels) or isinstance(b, Labels)):
            return truth(COMPARISONS[sign](a, b), doubt)
        if sign not in ("==", "!="):
            # Text has no order, so this raises the error for text that is used as a number.
            self.number(left.expr if isinstance(a, Labels) else right.expr)
        for column, own, other in ((a, left.expr, right.expr), (b, right.expr, left.expr)):
            if other.op == "text":
                self.compared(as_labels(column), {other.word}, own)
        codes, _ = aligned([a, b])
        return truth(COMPARISONS[sign](*codes), doubt)
