"""Takes the tables that were read through their steps, as far as each quantity's rows."""

from collections.abc import Mapping
from typing import NamedTuple

from prereg.base.errors import InputError, Problems
from prereg.data.raw.estimates import estimators
from prereg.data.raw.estimates.estimators import CompleteRows
from prereg.data.raw.estimates.regression import ModelData, model_data
from prereg.data.raw.frame import Frame
from prereg.data.raw.inquiry import Inquiry
from prereg.data.raw.steps.actions import run_steps, started
from prereg.data.raw.steps.rows import Context, Rows
from prereg.plan.plan import Plan
from prereg.plan.tables.build import steps_use
from prereg.plan.tables.table import AnalysisSet
from prereg.plan.tables.usage import tables_behind
from prereg.results.measured import Count


class Prepared(NamedTuple):
    """The tables after their steps, their counts along the way, and what each quantity rests on.

    A model's quantity has the data of each formula. One whose table wasn't read is absent.
    """

    context: Context
    flows: dict[str, list[Count]]
    samples: dict[str, CompleteRows | list[ModelData] | InputError]


def _samples(
    plan: Plan, context: Context
) -> dict[str, CompleteRows | list[ModelData] | InputError]:
    found: dict[str, CompleteRows | list[ModelData] | InputError] = {}
    by_model: dict[str, list[ModelData]] = {}
    for key, quantity in plan.quantities.items():
        estimator = quantity.estimator
        if estimator is None or tables_behind(plan.raw, estimator) - context.tables.keys():
            continue
        frame, model = context.tables[estimator.table], plan.raw.models.get(estimator.model)
        try:
            if model is None:
                found[key] = estimators.sample(Rows(frame, context, quantity.place), estimator)
                continue
            if model.name not in by_model:
                rows = Rows(frame, context, model.place)
                by_model[model.name] = [model_data(model, each, rows) for each in model.formulas]
            found[key] = by_model[model.name]
        except InputError as error:
            found[key] = error
    return found


def _main(plan: Plan, read: Mapping[str, Frame], inquiry: Inquiry) -> Prepared:
    context, flows = Context({}, Problems(), inquiry, plan.raw), {}
    for key, table in plan.raw.tables.items():
        needed = {*table.sources, *steps_use(table.steps)}
        if needed <= context.tables.keys() and (table.sources or key in read):
            sources = [context.tables[source] for source in table.sources] or [read[key]]
            frame = started(table, sources, context)
            context.tables[key], flows[key] = run_steps(frame, table.steps, context)
    return Prepared(context, flows, _samples(plan, context))


def _with_set(
    plan: Plan, read: Mapping[str, Frame], main: Prepared, added: AnalysisSet
) -> Prepared:
    """Redo only the tables that the added steps reach."""
    context = main.context._replace(tables=dict(main.context.tables), problems=Problems())
    flows: dict[str, list[Count]] = {}
    for key in main.flows:
        table, frame, flow = plan.raw.tables[key], context.tables[key], main.flows[key]
        steps = added.steps.get(key, ())
        if not {*table.sources, *steps_use([*table.steps, *steps])} <= context.tables.keys():
            del context.tables[key]
            continue
        if flows.keys() & {*table.sources, *steps_use(table.steps)}:
            sources = [context.tables[source] for source in table.sources] or [read[key]]
            frame, flow = run_steps(started(table, sources, context), table.steps, context)
        elif not steps:
            continue
        context.tables[key], more = run_steps(frame, steps, context)
        flows[key] = flow + more[1:]
    return Prepared(context, flows, _samples(plan, context))


class Analyses(NamedTuple):
    """The main analysis, and each analysis set by name."""

    main: Prepared
    sets: dict[str, Prepared]


def run_pipeline(plan: Plan, read: Mapping[str, Frame], inquiry: Inquiry) -> Analyses:
    """Return every analysis of these tables. Raise InputError if a step can't be done."""
    main = _main(plan, read, inquiry)
    return Analyses(main, {key: _with_set(plan, read, main, x) for key, x in plan.raw.sets.items()})
