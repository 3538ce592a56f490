"""What a study would observe in one scenario, laid out for the same engine as a real one."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from prereg.base.errors import Problems, quoted
from prereg.engine.decide import Trace
from prereg.engine.estimates import Layout
from prereg.evidence.densities import Real
from prereg.formula.parse import fill
from prereg.formula.sheet import Step
from prereg.plan.model import Plan, Quantity, Sampling
from prereg.plan.people import People
from prereg.plan.quantities import propagation
from prereg.simulation.people import Sample, ideal

# A quantity's weight on each variable of each cell.
Loadings = dict[tuple[str, str], Real]


class World:
    def __init__(self, plan: Plan, sampling: Sampling, scenario: str) -> None:
        self.plan, self.sampling, self.name = plan, sampling, scenario
        self.truth = plan.scenarios[scenario].values
        self.cells = sorted((key, x) for key, group in plan.groups.items() for x in group.cells)
        people = People(plan.quantities, plan.raw, plan.groups)
        self._seats = {cell: people.seat(*cell) for cell in self.cells}
        self._loadings: dict[str, Loadings | None] = {}
        for quantity in plan.in_order:
            self._loadings[quantity.name] = self._load(quantity)
        self.sampled = {
            key: loadings
            for key, loadings in self._loadings.items()
            if loadings and (key in self.truth or plan.quantities[key].precision == "given")
        }
        steps = [step for key in self.sampled for step in self._steps(plan.quantities[key])]
        self.layout = Layout(plan, steps, self.observe(self.ideal(sampling.maximum)))

    @property
    def parts(self) -> int:
        """Among how many samples a planned size is dealt."""
        return max(seat.parts for seat in self._seats.values()) if self.sampling.in_total else 1

    def _view(self, quantity: Quantity, own_group: str) -> Loadings | None:
        """Return the loadings of a mean that is one level of another group's `between`."""
        own, groups = quantity.estimator, self.plan.groups
        if own is None or own.kind != "mean" or own.weights or own.selection is None:
            return None
        factor, level = own.selection
        hosts = [(key, name) for key in sorted(groups) for name in groups[key].sd]
        for key, name in hosts:
            other = self.plan.quantities[name].estimator
            if other is None or level not in other.weights:
                continue
            if (other.table, other.scores, other.factor) == (own.table, own.scores, factor):
                ratio = groups[own_group].sd[quantity.name] / groups[key].sd[name]
                return {(key, level): ratio * np.array([x == name for x in groups[key].sd])}
        return None

    def _load(self, quantity: Quantity) -> Loadings | None:
        """None if the quantity isn't a weighted sum of simulated ones."""
        for key, group in self.plan.groups.items():
            if list(group.sd) == [quantity.name] and (view := self._view(quantity, key)):
                return view
            if quantity.name in group.sd:
                own = np.array([name == quantity.name for name in group.sd], float)
                weights = quantity.estimator.weights if quantity.estimator else {}
                chosen = quantity.estimator and quantity.estimator.selection
                if chosen and not weights and chosen[1] in group.cells:
                    return {(key, chosen[1]): own}
                return {(key, x): own * weights.get(x, 1 / len(group.cells)) for x in group.cells}
        if quantity.kind == "known":
            return {}
        if quantity.kind != "derived" or not quantity.terms:
            return None
        found: Loadings = defaultdict(float)
        for part, weight in quantity.terms.items():
            if (loadings := self._loadings[part]) is None:
                return None
            for cell, vector in loadings.items():
                found[cell] += weight * vector
        return {cell: vector for cell, vector in found.items() if vector.any()}

    def _parts(self, quantity: Quantity) -> Iterator[tuple[str, tuple[str, str], Real]]:
        """The independent samples behind a quantity: key, cell and weights."""
        key, loadings = quantity.name, self.sampled[quantity.name]
        for index, (cell, vector) in enumerate(loadings.items()):
            if quantity.estimator and quantity.estimator.weights:
                own = np.array([name == key for name in self.plan.groups[cell[0]].sd], float)
                yield f"{key}.groups.{cell[1]}", cell, own
            else:
                yield key if len(loadings) == 1 else f"{key}.cells.{index}", cell, vector

    def _steps(self, quantity: Quantity) -> list[Step]:
        key, place = quantity.name, quantity.place
        parts = {part: 1.0 for part, _, _ in self._parts(quantity)}
        if quantity.estimator and quantity.estimator.weights:
            return []
        steps = propagation.groups(key, parts, False, place)
        steps = propagation.one_sample(key, place) if key in parts else steps
        if quantity.measure == "fisher-z":
            steps.append(
                Step(f"{key}.se", fill("sd / sqrt(n - 3)", sd=f"{key}.sd", n=f"{key}.n"), place)
            )
        return steps

    def sizes(self, n: Real) -> Iterator[tuple[tuple[str, str], Real]]:
        """Each cell's size at a look. A total is dealt out in turn."""
        for cell, (position, parts, groups) in self._seats.items():
            if self.sampling.in_total:
                yield cell, (n + parts - 1 - position) // parts
            else:
                yield cell, n * groups

    def ideal(self, n: Real) -> Sample:
        return {cell: ideal(self.plan.groups[cell[0]], 1.0 * own) for cell, own in self.sizes(n)}

    def observe(self, sample: Sample) -> dict[str, Real]:
        given: dict[str, Real] = {key: np.float64(value) for key, value in self.truth.items()}
        for key in self.sampled:
            quantity = self.plan.quantities[key]
            weights = quantity.estimator.weights if quantity.estimator else {}
            true = given.pop(key) if weights else None
            for part, cell, vector in self._parts(quantity):
                n, errors, spread = sample[cell]
                if quantity.exact:
                    spread = ideal(self.plan.groups[cell[0]], n).covariance
                sd = np.sqrt(np.maximum(np.einsum("i,j,ijs->s", vector, vector, spread), 0))
                given |= {f"{part}.n": n, f"{part}.sd": sd[0] if sd.size == 1 else sd}
                error = np.einsum("i,is->s", vector, errors)
                error = error[0] if error.size == 1 else error
                if true is not None:
                    share = weights[cell[1]] / sum(weight**2 for weight in weights.values())
                    given[f"{part}.mean"] = true * share + error
                elif key in self.truth:
                    wider = np.sqrt(n / (n - 3)) if quantity.measure == "fisher-z" else 1
                    given[key] = given[key] + error * wider
        return given

    def trace(self, sample: Sample, size: int) -> Trace:
        return Trace(self.layout, self.layout.sheet(self.observe(sample)), size)

    def check(self, problems: Problems) -> None:
        """Reports what the tests need and the design doesn't say."""
        plan = self.plan
        lacking = {key for test in plan.tests.values() for key in self.layout.test_lacks(test)}
        for owner in {key.partition(".")[0] for key in lacking}:
            quantity = plan.quantities[owner]
            if quantity.kind in ("observed", "measured") and owner not in self.truth:
                message = f"{quoted(self.name)} has no value for {quoted(owner)}."
                problems.error(plan.scenarios[self.name].place, message, "Give its true value.")
            else:
                problems.error(
                    quantity.place,
                    f"the design doesn't give the SE of {quoted(owner)}.",
                    "List it, or each of its terms, in a group. A derived quantity is simulated "
                    "only if it is a weighted sum, and a known one needs its own df.",
                )
