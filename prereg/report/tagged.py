"""Values that print with their JSON pointer, for `verify`, and a link to their derivation."""

from collections.abc import Iterator
from typing import Any

from markupsafe import escape

from prereg.formula.show import numeral
from prereg.numerals import read_number
from prereg.report import numbers, words
from prereg.results import Json

_ON_SE_SCALE = ("estimate", "se", "lower", "upper")


def _log_key(path: tuple[str, ...]) -> str:
    """The `gives` of the step behind the value at a path."""
    start = {"registered": 1, "analysis_sets": 2}.get(path[0], 0)
    own = path[start + 1 :]
    return ".".join(path[:start] + (own[:1] if own[1:] == ("estimate",) else own))


class Tagged:
    """A place in the results. Attributes and items lead further in, and `v` is the plain value."""

    __slots__ = ("_links", "_parent", "_path", "v")

    def __init__(
        self, value: Any, path: tuple[str, ...], parent: "Tagged | None", links: dict[str, str]
    ) -> None:
        self.v, self._path, self._parent, self._links = value, path, parent, links

    @classmethod
    def root(cls, results: Json) -> "Tagged":
        return cls(results, (), None, {x["gives"]: x["id"] for x in results.get("derivations", ())})

    def __getitem__(self, key: str | int) -> "Tagged":
        value = self.v[key] if isinstance(key, int) else (self.v or {}).get(key)
        return Tagged(value, (*self._path, str(key)), self, self._links)

    def __getattr__(self, key: str) -> "Tagged":
        if key.startswith(("_", "jinja_")):
            raise AttributeError(key)
        return self[key]

    def __iter__(self) -> Iterator["Tagged"]:
        return (self[index] for index in range(len(self.v or ())))

    def __bool__(self) -> bool:
        return bool(self.v) or type(self.v) in (int, float)

    def pairs(self) -> list[tuple[str, "Tagged"]]:
        return [(key, self[key]) for key in self.v or {}]

    def working(self, gives: str) -> "Tagged | None":
        """From the root: a step's formula with its numbers in, unless that is just its value."""
        step = self["derivations"][int(self._links[gives][1:]) - 1]
        return None if read_number(step.v["substituted"]) is not None else step["substituted"]

    def _above(self, key: str) -> Any:
        node = self._parent
        while node is not None and not (isinstance(node.v, dict) and key in node.v):
            node = node._parent
        return None if node is None else node.v[key]

    def _text(self) -> str:
        assert self._parent is not None
        value, key, near = self.v, self._path[-1], self._parent.v
        group = self._parent._path[-1] if self._parent._path else ""
        if isinstance(value, str):
            return words.STATES.get(key, {}).get(value, value)
        if self._path[0] == "derivations":
            return "no finite value" if value is None else numeral(value)
        if key == "bf":
            return numbers.bayes_factor(near["log_bf"], self._above("threshold"))
        if key == "bf01":
            inverses = {side: 1 / edge for side, edge in near["threshold"].items()}
            return numbers.bayes_factor(-near["log_bf"], inverses)
        if f"log_{key}" in near:
            return numbers.limit(value, near[f"log_{key}"], self._above("largest"))
        if self._path[0] == "design" and key in (
            *words.STATES["verdict"],
            *words.STATES["conclusion"],
            "at_maximum",
            "target",
        ):
            return numbers.percent(value, 0 if key == "target" else 1)
        if "origin" in near and key in _ON_SE_SCALE:
            return numbers.size(value, beside=near["se"])
        if group in ("threshold", "h1", "h0", "weights"):
            return {"threshold": numbers.threshold, "weights": numbers.percent}.get(
                group, numbers.parameter
            )(value)
        if key in ("t", "p", "df"):
            return (
                {"p": numbers.p_value, "df": numbers.degrees}[key](value)
                if key != "t"
                else numbers.fixed(value, 2)
            )
        return f"{value:,}" if isinstance(value, int) else numbers.size(value)

    def __html__(self) -> str:
        pointer = "".join("/" + x.replace("~", "~0").replace("/", "~1") for x in self._path)
        inner = f'data-pointer="{escape(pointer)}">{escape(self._text())}'
        if link := self._links.get(_log_key(self._path)):
            return f'<a href="#{escape(link)}" {inner}</a>'
        return f"<span {inner}</span>"
