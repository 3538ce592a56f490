"""Works back from what is measured to the columns that each file must have, and their kinds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from prereg.base.errors import Place, quoted, suggest
from prereg.formula.tree import Expr
from prereg.plan.model import Need, RawPlan, Table, TableStep, stricter
from prereg.plan.scope import Scope
from prereg.plan.tables.build import participant_after, steps_use
from prereg.plan.tables.scores import tables_used

# A need for all the columns from one to another has a key with this between the two.
_TO = "\n"
Needs = dict[str, Need]


def _add(needs: Needs, column: str, need: Need) -> None:
    old = needs.get(column, need)
    needs[column] = Need(stricter(old.kind, need.kind), old.place, old.optional and need.optional)


class _Tracer:
    def __init__(self, scope: Scope, tables: Mapping[str, Table]) -> None:
        self.scope, self.tables = scope, tables
        self.wanted: dict[str, Needs] = {key: {} for key in tables}
        self.levels: dict[str, set[str]] = defaultdict(set)
        # The columns of each table that has been summarised. Files decide those of the rest.
        self.closed: dict[str, set[str] | None] = {}
        for key, table in tables.items():
            self.closed[key] = self.columns(table, table.steps)

    def columns(self, table: Table, steps: Iterable[TableStep]) -> set[str] | None:
        sources = [each for key in table.sources if (each := self.closed[key]) is not None]
        known = set.intersection(*sources) if sources else None
        for step in steps:
            other = self.closed[step.other] if step.other else set()
            if step.action == "summarise":
                known = {*step.by, *step.formulas}
            elif known is not None:
                known = None if other is None else known | other | step.formulas.keys() - {""}
        return known

    def formula(self, needs: Needs, expr: Expr, kind: str, place: Place) -> None:
        op = expr.value if expr.op == "call" else expr.op
        kinds = ["number"] * len(expr.args)
        if expr.op == "name":
            _add(needs, expr.value, Need(kind, place))
        elif op == "columns":
            _add(needs, _TO.join(end.value for end in expr.args), Need(kind, place))
            return
        elif op in ("missing", "count_missing", "by", "count"):
            kinds = ["label"] * len(expr.args)
        elif op == "lag":
            kinds[0] = kind
        elif op in ("coalesce", "if"):
            # Alternatives are all numbers if one is. The middle of an `if` is its condition.
            options = slice(None, None, 2 if op == "if" else 1)
            if not any(arg.op == "number" for arg in expr.args[options]):
                kinds[options] = [kind] * len(kinds[options])
        elif op == "in" or (op == "compare" and set(expr.value) <= {"==", "!="}):
            sides = [x for arg in expr.args for x in (arg.args if arg.op == "list" else [arg])]
            textual = all(x.op in ("name", "text", "table", "call", "if") for x in sides)
            kinds = ["label" if textual else "number"] * len(expr.args)
            for column in (key for side in sides for key in side.names()):
                self.levels[column] |= {x.value for x in sides if x.op == "text"}
        for arg, own in zip(expr.args, kinds, strict=True):
            self.formula(needs, arg, own, place)

    def before(self, table: Table, steps: list[TableStep], after: Needs) -> Needs:
        """What the last of `steps` needs of its input, to give `after`."""
        step, needs = steps[-1], Needs()
        for column, need in after.items():
            if step.action == "join":
                self.route(table, steps, column, need, needs)
            elif column in step.formulas:
                continue
            elif step.action != "summarise" or column in step.by:
                _add(needs, column, need)
            elif _TO in column:
                self.scope.problems.error(
                    need.place, "columns() needs a file's columns.", "After a summary, list them."
                )
            elif not need.optional:
                self.scope.problems.error(
                    need.place,
                    f"the summary on line {step.place.line} leaves no column {quoted(column)}.",
                    suggest(column, [*step.by, *step.formulas]),
                )
        for column, expr in step.formulas.items():
            kind = after[column].kind if column in after else "label" if column else "number"
            self.formula(needs, expr, kind, step.place)
        for left, right in step.by.items():
            _add(needs, left, Need("label", step.place))
            if step.other:
                _add(self.wanted[step.other], right, Need("label", step.place))
        return needs

    def route(
        self, table: Table, steps: list[TableStep], column: str, need: Need, left: Needs
    ) -> None:
        """Sends a need to the side of a join that has the column, or to both if files decide."""
        step = steps[-1]
        own, other = self.columns(table, steps[:-1]), self.closed[step.other]
        mine = {table.participant, *step.by, *(key for each in steps for key in each.formulas)}
        theirs = {key for each in self.tables[step.other].steps for key in each.formulas}
        if column in (mine if own is None else own) or (other is not None and column not in other):
            _add(left, column, need)
        elif own is not None or other is not None or column in theirs:
            _add(self.wanted[step.other], column, need)
        else:
            for side in (left, self.wanted[step.other]):
                _add(side, column, need._replace(optional=True))

    def through(self, table: Table, steps: list[TableStep], needs: Needs, start: int = 0) -> Needs:
        for end in range(len(steps), start, -1):
            needs = self.before(table, steps[:end], needs)
        return needs

    def members(self, names: Iterable[str], place: Place) -> None:
        for other in (self.tables[key] for key in names):
            if not participant_after(other.participant, other.steps):
                message = f'"in {other.name}" looks among participants, and that table has none.'
                self.scope.problems.error(place, message, 'Give it a "participant".')


def _measured_needs(tracer: _Tracer, raw: RawPlan) -> None:
    for quantity in tracer.scope.quantities.values():
        if estimator := quantity.estimator:
            needs = tracer.wanted[estimator.table]
            for expr in estimator.formulas:
                tracer.formula(needs, expr, "number", quantity.place)
                tracer.members(tables_used(expr), quantity.place)
            if estimator.factor:
                _add(needs, estimator.factor, Need("label", quantity.place))
                tracer.levels[estimator.factor] |= estimator.weights.keys()
    for model in raw.models.values():
        for formula in model.formulas:
            for column in (formula.response, *formula.predictors, *formula.groups):
                text = column in model.coding or column not in (
                    formula.response,
                    *formula.predictors,
                )
                need = Need("label" if text else "number", model.place)
                _add(tracer.wanted[model.table], column, need)
                tracer.levels[column] |= model.coding.get(column, {}).keys()


def _check_described(tracer: _Tracer, table: Table) -> None:
    """Refuse a description of a column that is never read, which may be a slip of the pen."""
    read = [*table.needs, *(f"{first} to {last}" for first, last in table.spans)]
    for column, rule in table.columns.items():
        tracer.levels[column] |= set(rule.levels)
        if column not in read and not table.spans:
            message = f'"columns" describes {quoted(column)}, which the plan doesn\'t use.'
            tracer.scope.problems.error(table.place, message, suggest(column, read))


def with_columns(scope: Scope, raw: RawPlan) -> RawPlan:
    tracer = _Tracer(scope, raw.tables)
    _measured_needs(tracer, raw)
    tables = dict(raw.tables)
    for key, table in reversed(list(raw.tables.items())):
        needs = dict(tracer.wanted[key])
        for added in (each.steps.get(key, ()) for each in raw.sets.values()):
            steps = [*table.steps, *added]
            more = tracer.through(table, steps, tracer.wanted[key], len(table.steps))
            for column, need in more.items():
                _add(needs, column, need)
        needs = tracer.through(table, list(table.steps), needs)
        for step in (*table.steps, *(s for x in raw.sets.values() for s in x.steps.get(key, ()))):
            tracer.members([x for x in steps_use([step]) if x != step.other], step.place)
        defined = {column for step in table.steps for column in step.formulas}
        for column, kind in ((table.participant, "label"), *((x, "order") for x in table.order)):
            if column and (column not in defined or kind == "order"):
                _add(needs, column, Need(kind, table.place))
        for column, need in needs.items():
            for source in table.sources:
                _add(tracer.wanted[source], column, need)
        if not table.sources:
            runs = [x.partition(_TO) for x in needs]
            spans = {(a, b): needs[a + to + b].kind for a, to, b in runs if to}
            for span in spans:
                need = needs.pop(_TO.join(span))
                for end in span:
                    _add(needs, end, need)
            tables[key] = table._replace(needs=needs, spans=spans)
            _check_described(tracer, tables[key])
    levels = {key: frozenset(found) for key, found in tracer.levels.items() if found}
    return raw._replace(tables=tables, levels=levels)
