"""A parsed formula."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple


class Expr(NamedTuple):
    """One node. `op` is an operator, or one of:

    number, text: `value` holds it.    name: `value` is a key, and `written` is how to print it.
    call: `value` names the function.  compare: `value` lists the operators between `args`.
    if: then, condition, else.         list, table: the right side of `in`.
    where, by: a call's named arguments.
    """

    op: str
    args: tuple["Expr", ...] = ()
    value: Any = None
    written: str = ""

    def walk(self) -> Iterator["Expr"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def names(self) -> list[str]:
        return list(dict.fromkeys(node.value for node in self.walk() if node.op == "name"))

    def rewrite(self, change: Callable[["Expr"], "Expr | None"]) -> "Expr":
        """Replaces each node for which `change` gives another, from the top down."""
        changed = change(self)
        if changed is not None or not self.args:
            return self if changed is None else changed
        return self._replace(args=tuple([arg.rewrite(change) for arg in self.args]))

    def renamed(self, formulas: Mapping[str, "Expr"]) -> "Expr":
        """With each of these names replaced by its formula."""
        return self.rewrite(lambda part: formulas.get(part.value) if part.op == "name" else None)

    @property
    def operands(self) -> list["Expr"]:
        return [arg for arg in self.args if arg.op not in ("where", "by")]

    def option(self, keyword: str) -> "Expr | None":
        return next((arg for arg in self.args if arg.op == keyword), None)


def number(value: float, written: str = "") -> Expr:
    return Expr("number", (), float(value), written)


def name(key: str, written: str = "") -> Expr:
    return Expr("name", (), key, written)


def total(terms: list[Expr]) -> Expr:
    result = terms[0]
    for term in terms[1:]:
        result = Expr("+", (result, term))
    return result


# How tightly each operator binds.
POWER = {
    "if": 1,
    "or": 2,
    "and": 3,
    "not": 4,
    "compare": 5,
    "in": 5,
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "negate": 8,
    "^": 9,
}
