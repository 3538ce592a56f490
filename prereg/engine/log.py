"""Turns the sheet of one study into the derivation log."""

import math
import re

import numpy as np

from prereg.base.errors import Place
from prereg.formula.labels import Labels
from prereg.formula.sheet import Sheet, Step
from prereg.formula.show import numeral, show
from prereg.results.found import Derivation

_SLOT = re.compile(r"\{([^{}]+)\}")


class Log:
    """Collects the steps behind each reported number. `prefix` tells analyses apart."""

    def __init__(self, sheet: Sheet, entries: list[Derivation], prefix: str = "") -> None:
        self.sheet, self.entries, self.prefix = sheet, entries, prefix
        self._ids: dict[str, str] = {}

    def _value(self, key: str) -> float | str:
        value = self.sheet[key]
        if isinstance(value, Labels):
            return value.levels[int(np.ravel(value.codes)[0])]
        return value if isinstance(value, str) else float(np.asarray(value).item())

    def _text(self, key: str) -> str:
        value = self._value(key)
        if isinstance(value, str):
            return f'"{value}"'
        return "(no value)" if math.isnan(value) else numeral(value)

    def _enter(self, step: Step) -> None:
        if isinstance(step.formula, str):
            kind, uses = "computed", step.uses
            formula = _SLOT.sub(lambda m: m[1] if m[1] in uses else m[0], step.formula)
            filled = _SLOT.sub(lambda m: self._text(m[1]) if m[1] in uses else m[0], step.formula)
        else:
            kind = "given" if step.formula.op == "number" else "formula"
            formula, filled = show(step.formula), show(step.formula, self._text)
        self._ids[step.gives] = own = f"d{len(self.entries) + 1}"
        inputs = [self._ids[key] for key in step.inputs() if key in self._ids]
        value, gives = self._value(step.gives), self.prefix + step.gives
        self.entries.append(
            Derivation(
                own, gives, kind, formula, filled, value, inputs, step.place.brief, step.basis
            )
        )

    def cite(self, key: str) -> float:
        """A number on the sheet, now entered in the log with all that it rests on."""
        for each in self.sheet.chain(key, self._ids):
            if each in self.sheet.steps:
                self._enter(self.sheet.steps[each])
        value = self._value(key)
        return math.nan if isinstance(value, str) else value

    def formula(self, step: Step) -> float:
        self.sheet.add(step)
        return self.cite(step.gives)

    def words(self, key: str, value: float | str, how: str, place: Place, basis: str = "") -> float:
        """Enters a result that no formula gives. `how` has {key} for each of its inputs."""
        uses = tuple(dict.fromkeys(_SLOT.findall(how)))
        self.sheet.steps[key] = Step(key, how, place, basis, uses)
        # Rules have read these two as the engine left them, so the log shows the same.
        if not key.endswith(".verdict") or key not in self.sheet.values:
            self.sheet.values[key] = value
        return self.cite(key)
