"""Named steps, each evaluated once when first needed. The derivation log is its record."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from prereg.base.errors import Place
from prereg.evidence.densities import Real
from prereg.formula.evaluate import Evaluator
from prereg.formula.tree import Expr


class Step(NamedTuple):
    """How one number is got. `basis` names the paper or source behind it.

    A step that isn't a formula has words in place of one, with `{key}` for each input.
    """

    gives: str
    formula: Expr | str
    place: Place
    basis: str = ""
    uses: tuple[str, ...] = ()

    def inputs(self) -> list[str]:
        return list(self.uses) if isinstance(self.formula, str) else self.formula.names()


class Sheet(Evaluator):
    """`given` holds values from outside, and `nudges` is added to the steps that it names."""

    def __init__(
        self,
        steps: Iterable[Step],
        given: Mapping[str, Real] | None = None,
        nudges: Mapping[str, Real] | None = None,
    ) -> None:
        self.steps = {step.gives: step for step in steps}
        self.values: dict[str, Real] = dict(given or {})
        self.nudges = nudges or {}
        self._lacking: dict[str, frozenset[str]] = {}

    def chain(self, key: str, done: Container[str]) -> list[str]:
        """`key` and all that it rests on, inputs first. A loop, since chains may be long."""
        order: dict[str, None] = {}
        pending = [(key, False)]
        while pending:
            current, ready = pending.pop()
            if ready:
                order[current] = None
            elif current not in done and current not in order:
                pending.append((current, True))
                if current in self.steps:
                    pending += [(each, False) for each in reversed(self.steps[current].inputs())]
        return list(order)

    def lacking(self, key: str) -> frozenset[str]:
        """The keys that `key` rests on and that nothing gives."""
        for current in self.chain(key, self._lacking):
            if current in self.values:
                self._lacking[current] = frozenset()
            elif current in self.steps:
                gaps = [self._lacking[each] for each in self.steps[current].inputs()]
                self._lacking[current] = frozenset().union(*gaps)
            else:
                self._lacking[current] = frozenset([current])
        return self._lacking[key]

    def __contains__(self, key: str) -> bool:
        return key in self.values or (key in self.steps and not self.lacking(key))

    def lookup(self, key: str) -> Real:
        if key not in self.values:
            for current in self.chain(key, self.values):
                formula = self.steps[current].formula
                assert not isinstance(formula, str)
                value = np.asarray(self.evaluate(formula), float)[()]
                nudge = self.nudges.get(current)
                self.values[current] = value if nudge is None else value + nudge
        return self.values[key]

    __getitem__ = lookup

    def get(self, key: str, default: Real = None) -> Real:
        return self[key] if key in self else default  # noqa: SIM401

    def define(self, steps: Iterable[Step]) -> None:
        self.steps |= {step.gives: step for step in steps}
        self._lacking.clear()

    def add(self, step: Step) -> Real:
        """Evaluates one more step, whose inputs are all at hand."""
        self.steps[step.gives] = step
        return self[step.gives]

    def record(self, step: Step, value: Real) -> None:
        """Enters a number that no formula gives, such as an integral."""
        self.steps[step.gives], self.values[step.gives] = step, value
