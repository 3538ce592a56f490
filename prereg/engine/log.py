"""Turns the sheet of one study into the derivation log."""

import math
import re

from prereg.base.arrays import single
from prereg.base.errors import Place
from prereg.evidence.verdicts import bf_from_log
from prereg.formula.labels import Labels
from prereg.formula.sheet import Sheet, Step, WordedStep
from prereg.formula.show import numeral, show
from prereg.results.analysis import Derivation

_SLOT = re.compile(r"\{([^{}]+)\}")


def slot(key: str) -> str:
    """Return the text that stands for a key's value, in the words of a step."""
    return "{" + key + "}"


class Log:
    """Collects the steps behind each reported number. `prefix` tells analyses apart."""

    def __init__(self, sheet: Sheet, entries: list[Derivation], prefix: str = "") -> None:
        self.sheet, self.entries, self.prefix = sheet, entries, prefix
        self._ids: dict[str, str] = {}

    def _value(self, key: str) -> float | str:
        value = self.sheet.lookup(key)
        if isinstance(value, Labels):
            return str(value.levels[value.codes.item()])
        return single(value)

    def _text(self, key: str) -> str:
        value = self._value(key)
        if isinstance(value, str):
            return f'"{value}"'
        return "(no value)" if math.isnan(value) else numeral(value)

    def _enter(self, step: Step | WordedStep) -> None:
        if isinstance(step, WordedStep):
            kind = "computed"
            formula = _SLOT.sub(lambda match: match[1], step.words)
            filled = _SLOT.sub(lambda match: self._text(match[1]), step.words)
        else:
            kind = "given" if step.formula.op == "number" else "formula"
            formula, filled = show(step.formula), show(step.formula, self._text)
        self._ids[step.gives] = f"d{len(self.entries) + 1}"
        entry = Derivation(
            id=self._ids[step.gives],
            gives=self.prefix + step.gives,
            kind=kind,
            formula=formula,
            substituted=filled,
            value=self._value(step.gives),
            inputs=[self._ids[key] for key in step.inputs() if key in self._ids],
            source=step.place.brief,
            basis=step.basis,
        )
        self.entries.append(entry)

    def cite(self, key: str) -> float:
        """Return a number on the sheet, having entered it in the log with all that it rests on."""
        for each in self.sheet.chain(key, self._ids):
            if each in self.sheet.steps:
                self._enter(self.sheet.steps[each])
        value = self._value(key)
        return math.nan if isinstance(value, str) else value

    def formula(self, step: Step) -> float:
        """Return the value of one more step, having entered it in the log."""
        self.sheet.steps[step.gives] = step
        return self.cite(step.gives)

    def words(self, key: str, value: float | str, how: str, place: Place, basis: str = "") -> float:
        """Enter a result that no formula gives, and return it. `how` has a slot for each input."""
        uses = tuple(dict.fromkeys(_SLOT.findall(how)))
        self.sheet.steps[key] = WordedStep(key, how, place, basis, uses)
        if not isinstance(value, str):
            self.sheet.values[key] = value
        # Rules have read a test's verdict as the engine left it, so the log shows the same.
        elif not key.endswith(".verdict") or key not in self.sheet.values:
            self.sheet.values[key] = Labels.of(value)
        return self.cite(key)

    def exponential(self, key: str, log_key: str, place: Place) -> float:
        """Enter and return e to the power of a logarithm that is in the log already."""
        value = bf_from_log(single(self.sheet[log_key]))
        return self.words(key, value, f"exp({slot(log_key)})", place)
