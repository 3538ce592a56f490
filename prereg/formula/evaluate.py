"""Evaluates a tree on NumPy arrays, for rules and for table steps alike.

A missing number is NaN, and so is an unknown truth. `and` and `or` give an answer whenever the
known side settles it. A truth that is known everywhere is kept as booleans.
"""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import special

from prereg.evidence.densities import Real, anywhere, t_quantile, two_sided_p
from prereg.formula.labels import Labels, Mixed, aligned, as_labels, as_mixed
from prereg.formula.parse import FormulaError
from prereg.formula.show import show
from prereg.formula.tree import Expr

# Name: (function, least arguments, most arguments).
FUNCTIONS: dict[str, tuple[Callable[..., Real], int, int]] = {
    "abs": (np.abs, 1, 1),
    "min": (lambda *values: reduce(np.minimum, values), 2, 1000),
    "max": (lambda *values: reduce(np.maximum, values), 2, 1000),
    "sqrt": (np.sqrt, 1, 1),
    "log": (np.log, 1, 1),
    "exp": (np.exp, 1, 1),
    "logit": (special.logit, 1, 1),
    "probit": (special.ndtri, 1, 1),
    "fisher_z": (np.arctanh, 1, 1),
}
_ARITHMETIC: dict[str, Callable[..., Real]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda base, power: np.power(base, power) + 0 * base + 0 * power,
    "negate": np.negative,
    # The next three appear only in prereg's own steps.
    "chi_square_p": lambda statistic, df: special.chdtrc(df, statistic),
    "t_quantile": t_quantile,
    "two_sided_p": two_sided_p,
    **{key: entry[0] for key, entry in FUNCTIONS.items()},
}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def unknown(value: Real) -> Real:
    if isinstance(value, Labels):
        return value.codes < 0
    if isinstance(value, Mixed):
        return np.isnan(value.numbers) & unknown(value.text)
    return np.False_ if np.asarray(value).dtype == bool else np.isnan(value)


def is_true(value: Real) -> Real:
    return value if np.asarray(value).dtype == bool else np.abs(value) > 0


def _is_false(value: Real) -> Real:
    return np.logical_not(value) if np.asarray(value).dtype == bool else np.equal(value, 0)


def _truth(true: Real, doubt: Real) -> Real:
    return np.where(doubt, np.nan, true) if anywhere(doubt) else true


def _both(a: Real, b: Real) -> Real:
    doubt = unknown(a) | unknown(b)
    if anywhere(doubt):
        doubt = doubt & ~_is_false(a) & ~_is_false(b)
    return _truth(is_true(a) & is_true(b), doubt)


def _negated(a: Real) -> Real:
    return _truth(_is_false(a), unknown(a))


def choose(true: Real, then: Real, otherwise: Real, doubt: Real = False) -> Real:
    if isinstance(then, Labels) or isinstance(otherwise, Labels):
        (first, second), levels = aligned([then, otherwise])
        return Labels(np.where(doubt, -1, np.where(true, first, second)), levels)
    if isinstance(then, Mixed) or isinstance(otherwise, Mixed):
        one, other = as_mixed(then), as_mixed(otherwise)
        return Mixed(
            choose(true, one.numbers, other.numbers, doubt),
            choose(true, one.text, other.text, doubt),
            np.where(true, one.origins, other.origins),
        )
    return np.where(doubt, np.nan, np.where(true, then, otherwise))


class Evaluator:
    """Subclasses say what names stand for, and may add functions.

    `live` marks the rows where a value is wanted, so that `log(x) if x > 0 else 0` is no fault.
    """

    def lookup(self, key: str) -> Real:
        raise NotImplementedError

    def call(self, expr: Expr, live: Real) -> Real:
        raise NotImplementedError

    def undefined(self, expr: Expr, result: Real, rows: Real) -> Real:
        """Return the result, given `rows` in which good inputs have no answer, as in log(0)."""
        return np.where(np.isfinite(result), result, np.nan)

    def numbers_of(self, column: Mixed, expr: Expr, live: Real) -> Real:
        """Return a column's numbers, or refuse if a live row has only text."""
        raise NotImplementedError

    def among(self, column: Real, expr: Expr, live: Real) -> Real:
        """Return whether each value is on the right of `in`."""
        left, listed = expr.args
        wanted = {level for arg in listed.args for level in as_labels(self.value(arg)).levels}
        if isinstance(column, Mixed) and all(arg.op == "number" for arg in listed.args):
            column = self.numbers_of(column, left, live)
        labels = as_labels(column, wanted)
        self.compared(labels, wanted, left)
        return labels.among(wanted)

    def compared(self, column: Labels, wanted: set[str], expr: Expr) -> None:
        """Told which levels a column was searched for."""

    def evaluate(self, expr: Expr, live: Real = True) -> Real:
        with np.errstate(all="ignore"):
            return self.value(expr, live)

    def number(self, expr: Expr, live: Real = True) -> Real:
        return np.asarray(self.condition(expr, live), float)

    def condition(self, expr: Expr, live: Real = True) -> Real:
        value = self.value(expr, live)
        if isinstance(value, Mixed):
            return self.numbers_of(value, expr, live)
        if isinstance(value, Labels):
            raise FormulaError(
                f"uses {show(expr)} as a number, but it is text",
                'Compare text with == or "in", as in group == "control".',
            )
        return value

    def value(self, expr: Expr, live: Real = True) -> Real:
        args = expr.args
        match expr.op:
            case "number":
                return np.float64(expr.value)
            case "text":
                return Labels(np.array(0), (expr.value,))
            case "name":
                return self.lookup(expr.value)
            case "not":
                return _negated(self.condition(args[0], live))
            case "and":
                left = self.condition(args[0], live)
                return _both(left, self.condition(args[1], live & ~_is_false(left)))
            case "or":
                left = _negated(self.condition(args[0], live))
                right = _negated(self.condition(args[1], live & ~_is_false(left)))
                return _negated(_both(left, right))
            case "if":
                test = self.condition(args[1], live)
                then = self.value(args[0], live & is_true(test))
                otherwise = self.value(args[2], live & _is_false(test))
                return choose(is_true(test), then, otherwise, unknown(test))
            case "compare":
                sides = [(arg, self.value(arg, live)) for arg in args]
                pairs = zip(expr.value, sides, sides[1:], strict=False)
                return reduce(_both, [self._compare(*pair, live) for pair in pairs])
            case "in":
                column = self.value(args[0], live)
                return _truth(self.among(column, expr, live), unknown(column))
        function = _ARITHMETIC.get(expr.value if expr.op == "call" else expr.op)
        if function is None:
            return self.call(expr, live)
        inputs = [self.number(arg, live) for arg in args]
        result = function(*inputs)
        lost = ~np.isfinite(result)
        if not anywhere(lost):
            return result
        missing = reduce(np.logical_or, map(np.isnan, inputs))
        return self.undefined(expr, result, lost & live & ~missing)

    def _side(
        self, side: tuple[Expr, Real], other: tuple[Expr, Real], sign: str, live: Real
    ) -> Real:
        """Return one side of a comparison as numbers or as text, whichever the other calls for."""
        (expr, value), (other_expr, other_value) = side, other
        if not isinstance(value, Mixed):
            return value
        if sign not in ("==", "!=") or not isinstance(other_value, Labels | Mixed):
            return self.numbers_of(value, expr, live)
        if other_expr.op == "text":
            return as_labels(value, [other_expr.value])
        if isinstance(other_value, Mixed) or isinstance(other_value.as_numbers(), np.ndarray):
            # Two columns of codes are compared by their codes, whatever their labels.
            return choose(np.isnan(value.numbers), value.text, value.numbers)
        return as_labels(value)

    def _compare(
        self, sign: str, left: tuple[Expr, Real], right: tuple[Expr, Real], live: Real
    ) -> Real:
        a_expr, a = left[0], self._side(left, right, sign, live)
        b_expr, b = right[0], self._side(right, left, sign, live)
        doubt = unknown(a) | unknown(b)
        # Unless it is compared with quoted text, the cell 0.50 is the number 0.5.
        numbers = [x.as_numbers() if isinstance(x, Labels) else x for x in (a, b)]
        if "text" not in (a_expr.op, b_expr.op) and not any(isinstance(x, Labels) for x in numbers):
            a, b = numbers
        if isinstance(a, Labels) or isinstance(b, Labels):
            if sign not in ("==", "!="):
                self.number(a_expr if isinstance(a, Labels) else b_expr)
            for column, expr, other in ((a, a_expr, b_expr), (b, b_expr, a_expr)):
                if other.op == "text":
                    self.compared(as_labels(column), {other.value}, expr)
            (a, b), _ = aligned([a, b])
        return _truth(_COMPARISONS[sign](a, b), doubt)
