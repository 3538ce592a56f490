"""Places in the results, which tie each printed figure to its value and its derivation."""

from collections.abc import Mapping

from prereg.report import words
from prereg.report.inline import Cited
from prereg.results.analysis import Derivation

# How many parts of a pointer name an analysis other than the main one.
_ANALYSES = {"registered": 1, "analysis_sets": 2, "registered_sets": 2}


class Pointer:
    """A place in the results. `steps` has each derivation, by the key that it gives."""

    def __init__(self, steps: Mapping[str, Derivation], path: tuple[str, ...] = ()) -> None:
        self.steps, self._path = steps, path

    def __truediv__(self, key: str | int) -> "Pointer":
        return Pointer(self.steps, (*self._path, str(key)))

    def _derivation(self) -> Derivation | None:
        """Return the step behind this place. Its key is the path without "tests" and the like."""
        start = _ANALYSES.get(self._path[0], 0)
        own = self._path[start + 1 :]
        if own[1:] == ("estimate",):
            own = own[:1]
        return self.steps.get(".".join(self._path[:start] + own))

    def cite(self, key: str | int, text: str) -> Cited:
        """Return the text that a field here is printed as."""
        field = self / key
        pointer = "".join("/" + x.replace("~", "~0").replace("/", "~1") for x in field._path)
        step = field._derivation()
        return Cited(text, pointer, step.id if step else None)

    def state(self, key: str, value: str) -> Cited:
        """Return the words for a verdict, a conclusion or a registration."""
        return self.cite(key, words.STATES[key][value])
