"""Fits the plan's models. The library sees only numbers, under names that we made."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Floats
from prereg.base.errors import InputError, quoted, refuse
from prereg.base.progress import progress
from prereg.data.raw.estimates.descriptives import Participants, Scored, Subject
from prereg.data.raw.estimates.estimators import coded
from prereg.data.raw.estimates.fitter import Fit, Job, fit_model
from prereg.data.raw.frame import Groups, grouped, pick
from prereg.data.raw.steps.rows import Rows
from prereg.formula.labels import Column, Labels, as_labels
from prereg.formula.tree import name
from prereg.formula.truth import unknown
from prereg.plan.quantities.quantity import Estimator, Quantity
from prereg.plan.tables.regression import written
from prereg.plan.tables.table import Effects, ModelFormula, Regression, Term
from prereg.results.measured import Attempt, Measurement, ModelRecord

_INTERCEPT = "(Intercept)"
# The tolerance at which R's lm drops a column.
_ALIASED = 1e-7


class ModelData(NamedTuple):
    """A formula's columns in its complete rows, which are those that are `used`."""

    columns: Mapping[str, Floats]
    groups: Mapping[tuple[str, ...], Groups]
    people: Labels | None
    used: Bools


def model_data(model: Regression, formula: ModelFormula, rows: Rows) -> ModelData:
    """Return what one formula is fitted to."""
    columns: dict[str, Floats] = {}
    for column in (formula.response, *formula.predictors):
        if column in model.coding:
            columns[column] = coded(rows, column, slice(None), model.coding[column], '"coding"')
        else:
            columns[column] = rows.numbers(name(column))
    keys = {column: as_labels(rows.key(column)) for column in formula.groups}
    needed: list[Column] = [*columns.values(), *keys.values()]
    used = ~np.logical_or.reduce([unknown(column) for column in needed])
    if model.family == "binomial" and not np.isin(columns[formula.response][used], (0, 1)).all():
        message = f"{quoted(formula.response)} must be 0 or 1 in a binomial model."
        raise refuse(model.place, message, 'Give it a "coding", or define it by a comparison.')
    groups = {
        each.grouping: grouped([pick(keys[x], used) for x in each.grouping], int(used.sum()))
        for each in formula.random
    }
    everyone = rows.frame.people
    people = None if everyone is None else everyone.take(used)
    return ModelData({key: x[used] for key, x in columns.items()}, groups, people, used)


def _is_estimable(design: Floats, column: int) -> bool:
    """Return whether a coefficient is the same whichever of the aliased columns are dropped."""
    lengths = np.linalg.norm(design, axis=0)
    if not lengths[column]:
        return False
    triangle = np.linalg.qr(design / np.where(lengths > 0, lengths, 1), mode="r")
    _, singular_values, directions = np.linalg.svd(triangle)
    return bool((np.abs(directions[singular_values < _ALIASED, column]) < 1e-5).all())


def _rows_are_independent(data: ModelData) -> bool:
    """Return whether each person has one row, or the model groups each person's rows together."""
    if data.people is None:
        return True
    people = grouped([data.people], data.people.codes.size)
    if people.number == people.codes.size:
        return True
    for groups in data.groups.values():
        pairs = np.unique(people.codes * groups.number + groups.codes).size
        # The groups are the people, or each lies within one person.
        if pairs == groups.number:
            return True
    return False


class Fitted:
    """One model on one table: the first of its formulas that can be fitted."""

    def __init__(self, model: Regression, rows: Rows) -> None:
        self.model, self.rows = model, rows
        self.attempts: list[Attempt] = []
        for formula in model.formulas:
            self.formula, self.data = formula, model_data(model, formula, rows)
            self._terms = {term: f"t{i}" for i, term in enumerate(sorted(formula.terms, key=_rank))}
            self._fits: dict[tuple[tuple[str, float], ...], Fit | None] = {}
            self._check_people()
            with progress(f"Fitting {model.name}", 1, delay=0):
                fit = self._fit({})
            singular = fit is not None and fit.singular
            self.attempts.append(
                Attempt(formula=formula.text, converged=fit is not None, singular=singular)
            )
            if fit is not None:
                self._caution(singular)
                return
        raise self._none_fits()

    def _check_people(self) -> None:
        if not _rows_are_independent(self.data):
            person = self.rows.frame.participant
            raise refuse(
                self.model.place,
                f"{quoted(self.formula.text)} treats each participant's rows as independent, "
                "which would overstate the evidence.",
                f"Add (1 | {person}), or summarise the table by {person} first.",
            )

    def _none_fits(self) -> InputError:
        return refuse(
            self.model.place,
            f"no formula of {quoted(self.model.name)} converged to a fit that can be trusted, on "
            f"{self.data.used.sum():,} complete rows.",
            "A group may have one level or too few rows, a person's score may repeat on each row, "
            "or a predictor may give the outcome exactly. Add a simpler formula to the list.",
        )

    def _design(self, at: Mapping[str, float]) -> dict[str, Floats]:
        """Return each term's column. Moving zero to `at` gives the coefficients there."""
        columns = self.data.columns
        centres = {x: float(columns[x].mean()) for x in self.model.centre if x in columns}
        origins = centres | dict(at)
        return {
            alias: np.prod([columns[x] - origins.get(x, 0) for x in term], axis=0)
            for term, alias in self._terms.items()
        }

    def _sum(self, effects: Effects) -> str:
        aliases = [alias for term, alias in self._terms.items() if term in effects.terms]
        return " + ".join([str(int(effects.intercept)), *aliases])

    def _job(self, at: Mapping[str, float]) -> Job:
        formula, outcome = self.formula, self.data.columns[self.formula.response]
        data: dict[str, Floats | list[str]] = {"y": outcome, **self._design(at)}
        text = f"y ~ {self._sum(formula.fixed)}"
        for index, effects in enumerate(formula.random):
            data[f"g{index}"] = self.data.groups[effects.grouping].codes.astype(str).tolist()
            text += f" + ({self._sum(effects)} | g{index})"
        variances = sum((len(effects.terms) + 1) ** 2 for effects in formula.random)
        work = outcome.size * variances**2 * (4 if self.model.family == "binomial" else 1)
        return Job(data, text, self.model.family, work)

    def _fit(self, at: Mapping[str, float]) -> Fit | None:
        key, outcome = tuple(sorted(at.items())), self.data.columns[self.formula.response]
        if key not in self._fits:
            enough = outcome.size >= len(self._terms) + 3
            fit = fit_model(self._job(at)) if enough else None
            is_exact = fit and fit.residual_variance <= 1e-14 * outcome.var()
            self._fits[key] = None if is_exact or not (enough and outcome.var()) else fit
        return self._fits[key]

    def _caution(self, singular: bool) -> None:
        model, warn = self.model, self.rows.context.problems.warn
        if len(self.attempts) > 1:
            warn(
                model.place,
                f"the model {quoted(model.name)} didn't converge with its first formula.",
                f"The results use the registered fallback {self.formula.text}.",
            )
        if singular:
            warn(
                model.place,
                f"the fit of {quoted(model.name)} is singular.",
                "A random effect has no variance, or is perfectly correlated with another.",
            )

    def record(self) -> ModelRecord:
        """Return the formulas that were tried, and the number of rows fitted."""
        return ModelRecord(attempts=self.attempts, rows=int(self.data.used.sum()))

    def _coefficient(self, estimator: Estimator) -> tuple[float, float, float] | None:
        fit, design = self._fit(estimator.at), self._design(estimator.at)
        if self.formula.fixed.intercept:
            design[_INTERCEPT] = np.ones(int(self.data.used.sum()))
        alias = self._terms.get(Term(estimator.term), _INTERCEPT)
        if fit is None or alias not in fit.coefficients:
            return None
        estimable = _is_estimable(np.column_stack(list(design.values())), list(design).index(alias))
        estimate, se, df = fit.coefficients[alias]
        return (estimate, se, df) if estimable and 0 < se < np.inf else None

    def measurement(self, quantity: Quantity, estimator: Estimator) -> Measurement:
        """Return a coefficient with its SE, its df if it has one, and the number of people."""
        key, found = quantity.name, self._coefficient(estimator)
        if found is None:
            raise refuse(
                quantity.place,
                f"the model can't estimate {quoted(key)}.",
                "Its predictor may not vary or may follow from the others, as when a cell of the "
                "design is empty.",
            )
        estimate, se, df = found
        values = {key: estimate, f"{key}.se": se}
        if people := self.rows.frame.headcount(self.data.used):
            values[f"{key}.n"] = people
        if self.model.family == "gaussian" and np.isfinite(df):
            values[f"{key}.df"] = df
        method = f"coefficient of {written(Term(estimator.term))} in {self.formula.text}"
        method += "".join(f", at {column} = {value:g}" for column, value in estimator.at.items())
        missing = int((~self.data.used).sum())
        return Measurement(method=method, values=values, missing=missing, scores=[], grid=None)

    def subject(self) -> Subject:
        """Return each participant's mean outcome. Rows that may not be people aren't described."""
        people, outcome = self.data.people, self.formula.response
        if people is None:
            return Subject([])
        counts = np.bincount(people.codes + 1)[1:]
        there = np.flatnonzero(counts)
        means = np.bincount(people.codes + 1, self.data.columns[outcome])[1:][there] / counts[there]
        names = Participants(people.levels[code] for code in there)
        return Subject([Scored(f"each participant's mean {outcome}", outcome, means, names)])


def _rank(term: Term) -> tuple[int, str]:
    return len(term), written(term)
