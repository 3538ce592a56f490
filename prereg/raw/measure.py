"""From raw files to the summaries that a report carries. No row or participant is in them."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np

from prereg.errors import InputError, Problem, Problems, in_order, quoted
from prereg.observe.observations import Observations
from prereg.plan.model import AnalysisSet, Plan
from prereg.plan.tables import steps_use
from prereg.raw import estimators
from prereg.raw.estimators import Sample
from prereg.raw.frame import Frame, pick, present
from prereg.raw.reading import read_table
from prereg.raw.regression import Fitted, model_data
from prereg.raw.rows import Context, Rows
from prereg.raw.steps import run_steps, started
from prereg.results import Json, Notice, to_plain

_MOST_LOOKS = 200


class Prepared(NamedTuple):
    """The tables after their steps, and their counts along the way."""

    context: Context
    flows: dict[str, list[Json]]
    read: Mapping[str, Frame]


def _read_tables(plan: Plan, observations: Observations) -> tuple[dict[str, Frame], Json, Problems]:
    frames, files, problems = {}, {}, Problems()
    for key, table in plan.raw.tables.items():
        if table.sources:
            continue
        if key not in observations.entries:
            message = f"nothing says where the table {quoted(key)} is."
            problems.error(observations.place, message, f"Add {key}: {{files: data/*.csv}}.")
            continue
        try:
            entry = observations.entries[key]
            frames[key], files[key] = read_table(
                table, entry, observations.folder, plan.raw.levels, problems
            )
        except InputError as error:
            problems += error.problems
    problems.raise_errors()
    return frames, files, problems


def prepare(plan: Plan, observations: Observations) -> tuple[Prepared, Json]:
    """The tables after their steps, and a record of the files."""
    read, files, warnings = _read_tables(plan, observations)
    context, flows = Context({}, warnings), {}
    for key, table in plan.raw.tables.items():
        sources = [context.tables[source] for source in table.sources] or [read[key]]
        frame = started(table, sources, context)
        context.tables[key], flows[key] = run_steps(frame, table.steps, context)
    return Prepared(context, flows, read), files


def _prepare_set(plan: Plan, main: Prepared, added: AnalysisSet) -> Prepared:
    """Redoes only the tables that the added steps reach."""
    context = Context(dict(main.context.tables), Problems())
    flows: dict[str, list[Json]] = {}
    for key, table in plan.raw.tables.items():
        frame, flow = context.tables[key], main.flows[key]
        if flows.keys() & {*table.sources, *steps_use(table.steps)}:
            sources = [context.tables[source] for source in table.sources] or [main.read[key]]
            frame, flow = run_steps(started(table, sources, context), table.steps, context)
        elif key not in added.steps:
            continue
        context.tables[key], more = run_steps(frame, added.steps.get(key, ()), context)
        flows[key] = flow + more[1:]
    return Prepared(context, flows, main.read)


def _looks(plan: Plan, tables: Mapping[str, Frame], samples: Mapping[str, Sample]) -> Json | None:
    """The quantities as they stood at each planned look, among the people finally included."""
    sampling = plan.sampling
    if sampling is None or sampling.fixed:
        return None
    positions = {}
    for key, data in samples.items():
        estimator = plan.quantities[key].estimator
        assert estimator
        frame = tables[estimator.table]
        people = frame.people
        if people is None or not frame.arrival:
            continue
        rank = np.array([frame.arrival.get(level, np.nan) for level in people.levels])
        own = rank[data.people.codes]
        if np.isnan(own).any():
            continue
        positions[key] = np.searchsorted(np.unique(rank[people.codes]), own)
        for cell in np.unique(data.cells) if not sampling.in_total else ():
            positions[key][data.cells == cell] = own[data.cells == cell].argsort().argsort()
    if not positions:
        return None
    last = max(int(position.max()) + 1 for position in positions.values())
    sizes = [n for n in sampling.looks if n < last]
    sizes = [*sizes[:: len(sizes) // _MOST_LOOKS + 1], last]
    values: dict[str, list[float | None]] = {}
    for key, position in positions.items():
        quantity = plan.quantities[key]
        assert quantity.estimator
        for index, n in enumerate(sizes):
            with suppress(InputError):
                early = samples[key].take(position < n)
                for gives, value in estimators.estimate(
                    quantity, quantity.estimator, early
                ).items():
                    values.setdefault(gives, [None] * len(sizes))[index] = value
    return {"n": sizes, "values": values}


def _check_independence(plan: Plan, samples: Mapping[str, Sample], problems: Problems) -> None:
    """Refuses an SE that was propagated as if independent, from samples that share people."""
    origins: dict[str, set[str]] = {}
    for key, table in plan.raw.tables.items():
        origins[key] = set().union(*(origins[source] for source in table.sources)) or {key}

    def people(term: str) -> set[tuple[str, str]]:
        found = set()
        for root in plan.quantities[term].roots & samples.keys():
            estimator, data = plan.quantities[root].estimator, samples[root]
            assert estimator
            used = np.array(list(estimator.weights.values()) or [1])[data.cells.astype(int)] != 0
            found |= set(product(origins[estimator.table], present(pick(data.people, used))))
        return found

    for key, quantity in plan.quantities.items():
        parts = list(map(people, quantity.terms)) if quantity.precision == "propagated" else []
        if sum(map(len, parts)) > len(set().union(*parts)):
            problems.error(
                quantity.place,
                f"the parts of {quoted(key)} share participants, so they aren't independent.",
                "Summarise to one row for each person, and take the mean of the difference. If "
                "they are different people, give them different IDs.",
            )


def _measured(plan: Plan, prepared: Prepared, main: bool) -> Json:
    context = prepared.context
    quantities, samples, problems = {}, {}, Problems()
    fits: dict[str, Fitted] = {}
    for key, quantity in plan.quantities.items():
        if (estimator := quantity.estimator) is None:
            continue
        frame = context.tables[estimator.table]
        try:
            if model := plan.raw.models.get(estimator.model):
                if model.name not in fits:
                    fits[model.name] = Fitted(model, Rows(frame, context, model.place))
                quantities[key] = fits[model.name].summary(quantity, estimator)
            else:
                samples[key] = estimators.sample(Rows(frame, context, quantity.place), estimator)
                quantities[key] = estimators.summary(quantity, estimator, samples[key])
        except InputError as error:
            problems += error.problems
    _check_independence(plan, samples, problems)
    if main and problems.failed:
        # A step that left no rows, or a level that never occurs, is often the cause.
        raise InputError([*problems, *context.problems])
    # An analysis set that is too small loses its own tests, and no others.
    notices = [Notice.of(problem) for problem in in_order([*context.problems, *problems])]
    return {
        "flows": prepared.flows,
        "models": {key: fit.record() for key, fit in fits.items()},
        "quantities": quantities,
        "looks": _looks(plan, context.tables, samples) if main else None,
        "warnings": to_plain(notices),
    }


def measure(plan: Plan, observations: Observations) -> Json:
    main, files = prepare(plan, observations)
    record = {"files": files} | _measured(plan, main, True)
    sets = {
        key: _measured(plan, _prepare_set(plan, main, x), False) for key, x in plan.raw.sets.items()
    }
    plain: Json = to_plain(record | {"sets": sets, "registered": None})
    return plain


def count(plan: Plan, observations: Observations) -> tuple[Json, list[Problem]]:
    """For a pilot: what each step leaves and each quantity rests on, and nothing of any effect."""
    main, files = prepare(plan, observations)
    context, complete = main.context, {}
    for added in plan.raw.sets.values():
        _prepare_set(plan, main, added)
    for key, quantity in plan.quantities.items():
        if estimator := quantity.estimator:
            rows = Rows(context.tables[estimator.table], context, quantity.place)
            if model := plan.raw.models.get(estimator.model):
                complete[key] = int(model_data(model, model.formulas[0], rows)[1].sum())
            else:
                complete[key] = estimators.sample(rows, estimator).cells.size
    counts = {"files": files, "flows": main.flows, "complete_rows": complete}
    return to_plain(counts), context.problems
