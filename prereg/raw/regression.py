"""Fits the plan's models with glmm, which sees only numbers under names that we made."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from prereg.errors import MachineError, listing, quoted, refuse
from prereg.evidence.densities import Real
from prereg.formula.evaluate import unknown
from prereg.formula.labels import as_labels
from prereg.formula.tree import name
from prereg.plan.model import Estimator, ModelFormula, Quantity, Regression
from prereg.plan.regression import column_of
from prereg.progress import progress
from prereg.raw.estimators import coded, described
from prereg.raw.rows import Rows
from prereg.results import Json

# Faults that leave a fit with no trustworthy SE.
_FATAL = ("FitFailed", "GlmDiverged", "SeUnavailable", "DesignUnsolvable", "ConstantResponse")


def _library() -> Any:
    try:
        import glmm
    except ImportError:
        raise MachineError(
            'This plan fits models, which needs the "mixed" extra of prereg-bayes.\n'
            '  In prereg\'s source folder, run: pip install ".[mixed]"'
        ) from None
    return glmm


def model_data(
    model: Regression, formula: ModelFormula, rows: Rows
) -> tuple[dict[str, Real], Real]:
    """A formula's columns in its complete rows, and which rows those are."""
    data: dict[str, Real] = {}
    for column in (formula.response, *formula.predictors):
        if column in model.coding:
            data[column] = coded(rows, column, slice(None), dict(model.coding[column]), '"coding"')
        else:
            data[column] = rows.column(name(column), "number")
    groups = {column: as_labels(rows.lookup(column)) for column in formula.groups}
    used = ~np.logical_or.reduce([unknown(x) for x in (*data.values(), *groups.values())])
    if model.family == "binomial" and not np.isin(data[formula.response][used], (0, 1)).all():
        message = f"{quoted(formula.response)} must be 0 or 1 in a binomial model."
        raise refuse(model.place, message, 'Give it a "coding", or define it by a comparison.')
    data = {key: x[used] for key, x in data.items()}
    return data | {key: x.codes[used].astype(str).tolist() for key, x in groups.items()}, used


class Fitted:
    """One model on one table: the first of its formulas that converges."""

    def __init__(self, model: Regression, rows: Rows) -> None:
        self.model, self.rows = model, rows
        self.attempts: list[Json] = []
        self._fits: dict[tuple[tuple[str, float], ...], Any] = {}
        for formula in model.formulas:
            self._prepare(formula)
            with progress(f"Fitting {model.name}", 1, delay=0):
                fit = self._fit({})
            converged = fit is not None
            singular = converged and bool(fit.singular)
            self.attempts.append(
                {"formula": formula.text, "converged": converged, "singular": singular}
            )
            if converged:
                self._caution(singular)
                return
        raise refuse(
            model.place,
            f"no formula of {quoted(model.name)} converged.",
            "Check that every column varies, or add a simpler formula to the list.",
        )

    def _prepare(self, formula: ModelFormula) -> None:
        model, self.formula = self.model, formula
        self.data, self.used = model_data(model, formula, self.rows)
        self._fits.clear()
        if self.used.sum() < len(formula.terms) + 3:
            message = f"{quoted(model.name)} has only {self.used.sum()} complete rows."
            raise refuse(model.place, message, "Check the exclusions and missing values.")
        centred = [key for key in model.centre if key in formula.predictors]
        self.origins = {key: float(self.data[key].mean()) for key in centred}
        self.aliases = {column: f"v{index}" for index, column in enumerate(self.data)}

    def _fit(self, at: Mapping[str, float]) -> Any:
        """Moving a predictor's zero to `at` makes a coefficient the simple effect there."""
        key = tuple(sorted(at.items()))
        if key not in self._fits:
            origins = self.origins | dict(at)
            data = {
                self.aliases[k]: x - origins[k] if k in origins else x for k, x in self.data.items()
            }
            text = " ".join(self.aliases.get(column_of(x), x) for x in self.formula.pieces)
            glmm = _library()
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                try:
                    fit = glmm.fit(data, text, self.model.family, anova_test="Wald")
                except (ValueError, NotImplementedError) as error:
                    message = f"the formula {quoted(self.formula.text)} can't be fitted: {error}"
                    names = listing(
                        f"{alias} is {column}" for column, alias in self.aliases.items()
                    )
                    raise refuse(self.model.place, message, f"Here {names}.") from None
            failed = any(each.category.__name__.startswith(_FATAL) for each in caught)
            self._fits[key] = fit if fit.converged and not failed else None
        return self._fits[key]

    def _caution(self, singular: bool) -> None:
        model, frame, warn = self.model, self.rows.frame, self.rows.context.problems.warn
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
        self.people = frame.headcount(self.used)
        if (
            self.people
            and self.people < self.used.sum()
            and frame.participant not in self.formula.groups
        ):
            warn(
                model.place,
                f"{quoted(model.name)} treats each participant's rows as independent.",
                f"Without (1 | {frame.participant}), its SEs are likely to be too small.",
            )

    def record(self) -> Json:
        return {"attempts": self.attempts, "rows": int(self.used.sum())}

    def summary(self, quantity: Quantity, estimator: Estimator) -> Json:
        key, fit = quantity.name, self._fit(estimator.at)
        wanted = {self.aliases[column] for column in estimator.term} or {"(Intercept)"}
        names = [set(each.split(":")) for each in fit.names] if fit else []
        index = names.index(wanted) if wanted in names else -1
        if index < 0 or not 0 < fit.se[index] < np.inf:
            raise refuse(
                quantity.place,
                f"the model can't estimate {quoted(key)}.",
                "Its predictor may not vary, or may follow from the others.",
            )
        values = {key: float(fit.beta[index]), f"{key}.se": float(fit.se[index])}
        values |= {f"{key}.n": self.people} if self.people else {}
        if self.model.family == "gaussian" and np.isfinite(fit.coef_df[index]):
            values[f"{key}.df"] = float(fit.coef_df[index])
        label, outcome = self.formula.response, self.data[self.formula.response]
        if people := self.rows.frame.people:
            codes = people.codes[self.used] + 1
            counts = np.bincount(codes)
            outcome = np.bincount(codes, outcome)[counts > 0] / counts[counts > 0]
            label = f"each participant's mean {label}"
        method = (
            f"coefficient of {':'.join(estimator.term) or 'the intercept'} in {self.formula.text}"
        )
        method += "".join(f", at {column} = {value:g}" for column, value in estimator.at.items())
        return {"method": method, "values": values, "missing": int((~self.used).sum())} | {
            "scores": described([label], [outcome]),
            "grid": None,
        }
