"""Formulas over the columns of a table."""

from prereg.base.errors import quoted, suggest
from prereg.formula.functions import FUNCTIONS
from prereg.formula.parse import FormulaError
from prereg.formula.show import show
from prereg.formula.tree import Expr, name, number
from prereg.plan.scope import Scope, check_arity
from prereg.source.node import Node

# The least and the most values that each takes.
AGGREGATES = {
    **dict.fromkeys(("mean", "sd", "median", "mad", "sum"), (1, 1)),
    "quantile": (2, 2),
    "count": (0, 1),
    "corr": (2, 2),
}
# These take any number of columns, and columns(first, last) among them.
ACROSS = ("row_mean", "count_missing", "missing", "coalesce", "min", "max")
_ARITY = (
    {key: (function.least, function.most) for key, function in FUNCTIONS.items()}
    | AGGREGATES
    | dict.fromkeys(ACROSS, (1, 1000))
    | {"lag": (1, 2)}
)


def _column(part: Expr) -> Expr:
    if part.is_call("col") and [x.op for x in part.args] == ["text"]:
        return name(part.args[0].word, show(part))
    if part.op != "name":
        raise FormulaError(
            f"has {show(part)} where a column belongs", 'Write its name, or col("its name").'
        )
    return part


def _constant(call: Expr, fine: bool, wanted: str) -> None:
    if not fine:
        raise FormulaError(f"misuses {call.word}()", f"Its second value is {wanted}.")


def _call(scope: Scope, call: Expr, nested: bool) -> Expr:
    function = call.word
    if function == "col":
        return _column(call)
    if function not in _ARITY:
        remedy = suggest(function, _ARITY)
        if function == "columns":
            remedy = f"It belongs inside {', '.join(ACROSS)}."
        raise FormulaError(f"can't use {function}() here", remedy)
    check_arity(call, *_ARITY[function])
    aggregate = function in AGGREGATES
    second = call.operands[1] if len(call.operands) > 1 else number(1)
    if aggregate and nested:
        raise FormulaError(
            "has one aggregate inside another", "Define the inner one a step earlier."
        )
    if function == "quantile":
        _constant(call, second.op == "number" and 0 <= second.number <= 1, "between 0 and 1")
    if function == "lag":
        whole = second.op == "number" and second.number.is_integer() and 0 < second.number < 1e6
        _constant(call, whole, "a whole number of rows")
    args = []
    for arg in call.args:
        if arg.op in ("where", "by") and (not aggregate or call.option(arg.op) is not arg):
            raise FormulaError(f"can't use {arg.op}= there", "An aggregate takes it, once.")
        if arg.op == "by":
            args.append(arg._replace(args=tuple(map(_column, arg.args))))
        elif arg.is_call("columns") and function in ACROSS:
            if len(arg.args) != 2:
                raise FormulaError("misuses columns()", "Write columns(first, last).")
            ends = [name(x.word, show(x)) if x.op == "text" else _column(x) for x in arg.args]
            args.append(arg._replace(args=tuple(ends)))
        else:
            args.append(_checked(scope, arg, nested or aggregate))
    return call._replace(args=tuple(args))


def _checked(scope: Scope, part: Expr, nested: bool) -> Expr:
    if part.op == "call":
        return _call(scope, part, nested)
    if part.op == "list":
        raise FormulaError("has a list where one value belongs", 'A list goes after "in".')
    if part.op != "in":
        return part._replace(args=tuple([_checked(scope, arg, nested) for arg in part.args]))
    left, right = part.args
    if right.op == "name":
        if right.word not in scope.declared["tables"]:
            remedy = suggest(right.word, scope.declared["tables"])
            raise FormulaError(f"uses {quoted(right.word)}, which isn't a table", remedy)
        right = right._replace(op="table")
    elif right.op != "list" or any(x.op not in ("number", "text") for x in right.args):
        raise FormulaError(
            'misuses "in"', 'Follow it with a table, or a list such as [1, 2] or ["a", "b"].'
        )
    return part._replace(args=(_checked(scope, left, nested), right))


def score(scope: Scope, node: Node) -> Expr:
    """Return a formula over a table's columns, with its functions and their arguments checked."""
    try:
        return _checked(scope, scope.parsed(node), False)
    except FormulaError as error:
        raise scope.bad_formula(node, error) from None


def is_aggregate(part: Expr) -> bool:
    """Return whether a node is a call such as mean(), which takes in many rows."""
    return part.is_call(*AGGREGATES)


def tables_used(expr: Expr) -> list[str]:
    """Return the tables that stand on the right of an `in`."""
    return [part.word for part in expr.walk() if part.op == "table"]
