"""The formula evaluator, over the rows of a table."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from prereg.errors import Place, Problems, listing, quoted, refuse, suggest
from prereg.evidence.densities import Real
from prereg.formula.evaluate import Evaluator, choose, is_true, unknown
from prereg.formula.labels import Labels, as_labels
from prereg.formula.parse import FormulaError
from prereg.formula.show import show
from prereg.formula.tree import Expr, name
from prereg.raw import aggregates
from prereg.raw.frame import Frame, Groups, as_keys, grouped, pick, present, same, spread


class Context(NamedTuple):
    """The tables finished so far, and the warnings raised."""

    tables: dict[str, Frame]
    problems: Problems


def _run(frame: Frame, call: Expr) -> Sequence[str]:
    run = frame.spans.get((call.args[0].value, call.args[1].value))
    if run is None:
        raise FormulaError(f"can't find {show(call)}", "Both ends must be in one file.")
    members = {key.casefold(): key for key in run}
    for key, column in frame.columns.items():
        twin = members.get(key.casefold(), key)
        if key not in run and twin != key and not same(column, frame.columns.get(twin)):
            raise FormulaError(
                f"takes in the column {quoted(twin)}, and the plan defines {quoted(key)}",
                "To replace the column, spell the two alike. Otherwise choose another name.",
            )
    return run


def _spans_listed(expr: Expr, frame: Frame) -> Expr:
    def listed(part: Expr) -> Expr | None:
        if not any(arg[::2] == ("call", "columns") for arg in part.args):
            return None
        args: list[Expr] = []
        for arg in part.args:
            if arg[::2] != ("call", "columns"):
                args.append(arg.rewrite(listed))
            else:
                args += map(name, _run(frame, arg))
        return part._replace(args=tuple(args))

    return expr.rewrite(listed)


class Rows(Evaluator):
    def __init__(self, frame: Frame, context: Context, place: Place) -> None:
        self.frame, self.context, self.place = frame, context, place
        # The table whose runs of columns a formula may name.
        self._source = frame
        self._groups: dict[tuple[str, ...], Groups] = {}

    def column(self, expr: Expr, kind: str = "value") -> Real:
        """The formula's value in each row. `kind` may demand a number or a condition."""
        try:
            with np.errstate(all="ignore"):
                value = getattr(self, kind)(_spans_listed(expr, self._source))
        except FormulaError as error:
            message = f"the formula {quoted(show(expr))} {error.message}."
            raise refuse(self.place, message, error.remedy) from None
        if kind == "condition":
            return np.broadcast_to(value, self.frame.size)
        return spread(value, self.frame.size)

    def lookup(self, key: str) -> Real:
        columns = self.frame.columns
        if key not in columns:
            message = f"neither joined table has a column {quoted(key)}."
            raise refuse(self.place, message, suggest(key, columns))
        if columns[key] is None:
            message = f"both joined tables have a column {quoted(key)}, and their values differ."
            raise refuse(self.place, message, "Define it under another name in one of them.")
        return columns[key]

    def groups(self, keys: tuple[str, ...]) -> Groups:
        if keys not in self._groups:
            self._groups[keys] = grouped([self.lookup(key) for key in keys], self.frame.size)
        return self._groups[keys]

    def undefined(self, expr: Expr, rows: Real) -> None:
        if count := int(np.count_nonzero(np.broadcast_to(rows, self.frame.size))):
            self.context.problems.warn(
                self.place,
                f"{show(expr)} has no value in {count:,} of the rows, which count as missing.",
                "Look for a division by zero or the log of a number that isn't positive.",
            )

    def among(self, column: Labels, expr: Expr) -> Real:
        left, table = expr.args
        if table.op != "table":
            return super().among(column, expr)
        people = self.context.tables[table.value].people
        assert people
        wanted, keys = present(as_keys(people)), as_keys(column)
        if wanted and not wanted & set(keys.levels):
            self.context.problems.warn(
                self.place,
                f"no {show(left)} is among the participants of {quoted(table.value)}.",
                "If some should be, check how each file writes them.",
            )
        return keys.among(wanted)

    def compared(self, column: Labels, wanted: set[str], expr: Expr) -> None:
        if absent := sorted(wanted - set(column.levels)):
            self.context.problems.warn(
                self.place,
                f"{show(expr)} is never {listing(map(quoted, absent), 'or')} in these data.",
                "If it should be, check the spelling and the coding.",
            )

    def aggregate(self, call: Expr, groups: Groups) -> Real:
        """One value for each group."""
        where, size = call.option("where"), self.frame.size
        chosen = is_true(self.condition(where.args[0])) if where else np.True_
        operands, constants = call.operands, []
        if call.value == "quantile":
            constants = [operands.pop().value]
        read = self.value if call.value == "count" else self.number
        values = [spread(read(operand, chosen), size) for operand in operands]
        known = reduce(np.logical_and, [~unknown(value) for value in values], chosen)
        values = [] if call.value == "count" else values
        some = groups
        if not np.all(known):
            rows = np.broadcast_to(known, size).nonzero()[0]
            some, values = groups._replace(codes=groups.codes[rows]), [x[rows] for x in values]
        result = aggregates.FUNCTIONS[call.value](some, *values, *constants)
        if call.value == "sum":
            # No rows sum to 0, but rows that are all missing have no sum.
            asked = np.bincount(groups.codes, np.broadcast_to(chosen, size), groups.number)
            result[(asked > 0) & (np.bincount(some.codes, minlength=groups.number) == 0)] = np.nan
        return np.where(np.isfinite(result), result, np.nan)

    def _lag(self, call: Expr) -> Real:
        frame, distance = self.frame, int(call.args[1].value) if call.args[1:] else 1
        if not frame.order:
            raise FormulaError(
                "uses lag() on rows in no stated order", 'Give the table an "order".'
            )
        person = self.groups((frame.participant,) if frame.participant else ()).codes
        keys = [person, *(self.number(name(key)) for key in frame.order)]
        order = np.lexsort(keys[::-1])
        tied = reduce(np.logical_and, [np.diff(key[order]) == 0 for key in keys])
        if tied.any() or any(np.isnan(key).any() for key in keys[1:]):
            raise FormulaError(
                f"uses lag(), but {listing(frame.order)} doesn't put each person's rows in order",
                'Add a column to "order" that breaks ties, and drop rows that have none.',
            )
        earlier = np.full(frame.size, -1)
        earlier[order[distance:]] = order[: max(frame.size - distance, 0)]
        values = pick(spread(self.value(call.args[0]), frame.size), earlier)
        return choose(np.True_, values, values, (earlier < 0) | (person[earlier] != person))

    def call(self, expr: Expr, live: Real) -> Real:
        if expr.value in aggregates.FUNCTIONS:
            by = expr.option("by")
            groups = self.groups(tuple(by.names()) if by else ())
            return self.aggregate(expr, groups)[groups.codes]
        if expr.value == "lag":
            return self._lag(expr)
        read = self.number if expr.value == "row_mean" else self.value
        values = [read(arg, live) for arg in expr.args]
        if expr.value == "coalesce":
            return reduce(lambda a, b: choose(~unknown(a), a, b), values)
        absent = sum(np.asarray(unknown(value), float) for value in values)
        if expr.value == "row_mean":
            return sum(np.nan_to_num(value) for value in values) / (len(values) - absent)
        return absent > 0 if expr.value == "missing" else absent

    def identified(self, rows: Real = slice(None)) -> Labels:
        """The participant of each of these rows, which must all have one."""
        people = as_labels(pick(self.lookup(self.frame.participant), rows))
        if count := int(np.count_nonzero(people.codes < 0)):
            column = self.frame.participant
            raise refuse(
                self.place,
                f"{quoted(column)} is missing in {count:,} of the rows, so they belong to no one.",
                f"Fill it in, or add an earlier step: drop: missing({column}).",
            )
        return people


class Summaries(Rows):
    """Evaluates formulas once for each group of another table's rows."""

    def __init__(self, rows: Rows, by: tuple[str, ...]) -> None:
        self._rows, self._own = rows, rows.groups(by)
        first = self._own.one_row_each()
        keys = {key: pick(rows.lookup(key), first) for key in by}
        participant = rows.frame.participant if rows.frame.participant in by else ""
        frame = Frame(keys, self._own.number, participant, arrival=rows.frame.arrival)
        order = rows.frame.order if set(rows.frame.order) <= set(by) else ()
        super().__init__(frame._replace(order=order), rows.context, rows.place)
        self._source = rows.frame

    def call(self, expr: Expr, live: Real) -> Real:
        if expr.value in aggregates.FUNCTIONS:
            return self._rows.aggregate(expr, self._own)
        return super().call(expr, live)
