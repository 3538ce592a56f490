"""Named steps, each evaluated once when first needed. The derivation log is its record."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Values
from prereg.base.errors import Place
from prereg.formula.evaluate import Evaluator
from prereg.formula.labels import Labels
from prereg.formula.tree import Expr


class Step(NamedTuple):
    """How one number is got. `basis` names the paper or source behind it."""

    gives: str
    formula: Expr
    place: Place
    basis: str = ""

    def inputs(self) -> list[str]:
        """Return the keys that the formula uses."""
        return self.formula.names()


class WordedStep(NamedTuple):
    """A result that no formula gives, such as an integral. `words` has {key} for each input."""

    gives: str
    words: str
    place: Place
    basis: str
    uses: tuple[str, ...]

    def inputs(self) -> list[str]:
        """Return the keys that the words name."""
        return list(self.uses)


class Sheet(Evaluator):
    """`given` holds values from outside, and `nudges` is added to the steps that it names."""

    def __init__(
        self,
        steps: Iterable[Step | WordedStep],
        given: Mapping[str, Values | Labels] | None = None,
        nudges: Mapping[str, Values] | None = None,
    ) -> None:
        self.steps = {step.gives: step for step in steps}
        self.values: dict[str, Values | Labels] = dict(given or {})
        self.nudges = nudges or {}
        self._lacking: dict[str, frozenset[str]] = {}

    def chain(self, key: str, done: Container[str]) -> list[str]:
        """Return `key` and all that it rests on, inputs first, but for those that are `done`."""
        order: dict[str, None] = {}
        # A loop and not a recursion, since chains may be long.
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
        """Return the keys that `key` rests on and that nothing gives."""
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

    def lookup(self, key: str) -> Values | Labels:
        """Return the value under a key, having evaluated all that it rests on."""
        if key not in self.values:
            for current in self.chain(key, self.values):
                step = self.steps[current]
                assert isinstance(step, Step)
                value = np.asarray(self.evaluate(step.formula), float)[()]
                nudge = self.nudges.get(current)
                self.values[current] = value if nudge is None else value + nudge
        return self.values[key]

    def __getitem__(self, key: str) -> Values:
        value = self.lookup(key)
        assert not isinstance(value, Labels)
        return value

    def get(self, key: str, default: float) -> Values:
        """Return the number under a key, or the default if anything that it needs is lacking."""
        return self[key] if key in self else default  # noqa: SIM401

    def define(self, steps: Iterable[Step]) -> None:
        """Add steps, in place of any that give the same keys."""
        self.steps |= {step.gives: step for step in steps}
        self._lacking.clear()


def evaluated(formula: Expr, given: Mapping[str, Values | Labels]) -> Values:
    """Return the value of one formula, from the values of its names."""
    return np.asarray(Sheet((), given).evaluate(formula), float)[()]
