"""Builds raw tables, their steps, models and analysis sets."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from prereg.base.errors import quoted
from prereg.formula.tree import Expr
from prereg.plan.scope import Scope, Skip
from prereg.plan.tables.regression import build_model
from prereg.plan.tables.scores import is_aggregate, score, tables_used
from prereg.plan.tables.table import Action, AnalysisSet, ColumnRule, RawPlan, Table, TableStep
from prereg.source.node import Node

# Each action, and the other keys that go with it.
_ACTIONS = {
    Action.KEEP: (),
    Action.DROP: (),
    Action.DEFINE: (),
    Action.SUMMARISE: ("by",),
    Action.JOIN: ("by", "unmatched"),
}


def _check_summary(scope: Scope, node: Node, part: Expr, by: Mapping[str, str]) -> None:
    if is_aggregate(part):
        if part.option("by"):
            raise scope.fail(node, "by= doesn't belong in a summary.", 'Use the step\'s "by".')
        return
    if (part.op == "name" and part.word not in by) or part.is_call("lag", "columns"):
        raise scope.fail(
            node,
            f"{quoted(part.word)} has many values in each group.",
            'Put it inside mean() or another aggregate, or add it to "by".',
        )
    for arg in part.args:
        _check_summary(scope, node, arg, by)


def _step(scope: Scope, node: Node) -> TableStep:
    action = Action(scope.one_of(node, _ACTIONS, "a step"))
    scope.only(node, (action, *_ACTIONS[action], "because"), quoted(action))
    at, keys = node.fields[action], node.get("by", [])
    names = [keys] if isinstance(keys, str) else keys
    by = dict(sorted(keys.items())) if isinstance(keys, dict) else {key: key for key in names}
    if _ACTIONS[action] and (not by or (action is Action.SUMMARISE and isinstance(keys, dict))):
        raise scope.fail(node, f'{quoted(action)} needs "by".', "List the columns: by: [id].")
    step = TableStep(action, node.place, {}, by, because=node.get("because", ""))
    if action is Action.JOIN:
        other = scope.known(at, "tables")
        return step._replace(other=other, unmatched=node.get("unmatched", "error"))
    formulas = {key: score(scope, entry) for key, entry in (at.fields or {"": at}).items()}
    for key, expr in formulas.items():
        if action is Action.SUMMARISE:
            if key in by:
                raise scope.fail(at.fields[key], f'{quoted(key)} is in "by" too.', "Rename it.")
            _check_summary(scope, at.fields[key], expr, by)
        siblings = [column for column in expr.names() if column != key and column in formulas]
        if siblings and action is Action.DEFINE:
            raise scope.fail(
                at.fields[key],
                f"{quoted(key)} uses {quoted(siblings[0])}, which the same step defines.",
                "Definitions in one step can't see one another. Move it to a step of its own.",
            )
    return step._replace(formulas=formulas)


def _steps(scope: Scope, nodes: list[Node]) -> tuple[TableStep, ...]:
    steps = []
    for node in nodes:
        with suppress(Skip):
            steps.append(_step(scope, node))
    if len(steps) < len(nodes):
        raise Skip
    return tuple(steps)


def _column_rule(scope: Scope, node: Node) -> ColumnRule:
    if scope.one_of(node, ("range", "levels"), "a column") == "levels":
        return ColumnRule(None, tuple(level.text for level in node.each("levels")))
    low, high = node.get("range")
    if low >= high:
        raise scope.fail(node, "these limits aren't in order.", "Put the lower one first.")
    return ColumnRule((low, high), ())


def _table(scope: Scope, key: str, node: Node) -> Table:
    sources = tuple(scope.known(each, "tables") for each in node.each("from"))
    if key in scope.declared["quantities"]:
        raise scope.fail(node, f"{quoted(key)} is a quantity too.", "Rename one of the two.")
    if len(set(sources)) < len(sources):
        raise scope.fail(node.fields["from"], "a table is stacked on itself.", "List each once.")
    for setting in ("missing", "columns"):
        if sources and setting in node.fields:
            message = f"{quoted(setting)} applies when files are read."
            raise scope.fail(node.fields[setting], message, f"Move it to {quoted(sources[0])}.")
    return Table(
        key,
        node.start,
        sources,
        node.get("participant", ""),
        tuple(each.text for each in node.each("missing")),
        tuple(each.value for each in node.each("order")),
        _steps(scope, node.each("steps")),
        node.get("ids", ""),
        {column: _column_rule(scope, rule) for column, rule in node.under("columns").items()},
    )


def steps_use(steps: Iterable[TableStep]) -> list[str]:
    """Return the other tables that steps read, by a join or by `in`."""
    others = []
    for step in steps:
        if step.other:
            others.append(step.other)
        others += [table for formula in step.formulas.values() for table in tables_used(formula)]
    return others


def participant_after(column: str, steps: Iterable[TableStep]) -> str:
    """Return the participant column after these steps, or nothing if a summary has lost it."""
    return "" if any(s.action is Action.SUMMARISE and column not in s.by for s in steps) else column


def _with_participant(scope: Scope, table: Table, earlier: Mapping[str, Table]) -> Table:
    sources = [earlier[source] for source in table.sources]
    inherited = {participant_after(each.participant, each.steps) for each in sources}
    if table.participant or not inherited:
        return table
    if len(inherited) > 1:
        scope.problems.error(
            table.place,
            "the stacked tables name different participant columns.",
            'Define one name in each, and give it here as "participant".',
        )
    return table._replace(participant=min(inherited))


def build_raw(scope: Scope, root: Node) -> RawPlan:
    """Return the sound tables, each after those that it uses, with the models and sets."""
    nodes = root.under("tables")
    tables, models, sets = {}, {}, {}
    for key, node in nodes.items():
        with suppress(Skip):
            tables[key] = _table(scope, key, node)
    for key, node in root.under("models").items():
        with suppress(Skip):
            models[key] = build_model(scope, key, node)
    for key, node in root.under("analysis_sets").items():
        with suppress(Skip):
            added = {
                scope.known(at, "tables", table): _steps(scope, at.value)
                for table, at in node.under("steps").items()
            }
            sets[key] = AnalysisSet(node.get("because", ""), added)
    uses = {
        key: [
            *table.sources,
            *steps_use([*table.steps, *(s for x in sets.values() for s in x.steps.get(key, ()))]),
        ]
        for key, table in tables.items()
    }
    ordered: dict[str, Table] = {}
    for key in scope.ordered(uses, nodes):
        if all(used in ordered for used in uses[key]):
            ordered[key] = _with_participant(scope, tables[key], ordered)
    return RawPlan(ordered, models, sets)
