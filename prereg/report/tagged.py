"""Values that print with their JSON pointer, for `verify`, and a link to their derivation."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from prereg.formula.show import numeral, show
from prereg.formula.tree import Expr
from prereg.report import numbers, words
from prereg.results.findings import Region, Thresholds
from prereg.results.plain import to_plain
from prereg.results.stages import Protocol, Results

_Style = Callable[[float], str]
_SHARES = {*words.STATES["verdict"], *words.STATES["conclusion"], "at_maximum", "target"}
_STATISTICS: dict[str, _Style] = {
    "t": lambda t: numbers.fixed(t, 2),
    "p": numbers.p_value,
    "r": numbers.correlation,
    "df": numbers.degrees,
    "n": lambda n: numbers.fixed(n, 0),
}
_GROUPS: dict[str, _Style] = {
    "threshold": numbers.threshold,
    "weights": numbers.percent,
    "h1": numbers.parameter,
    "h0": numbers.parameter,
}


def _log_key(path: tuple[str, ...]) -> str:
    """Return the `gives` of the step behind the value at a path."""
    start = {"registered": 1, "analysis_sets": 2, "registered_sets": 2}.get(path[0], 0)
    own = path[start + 1 :]
    if own[1:] == ("estimate",):
        own = own[:1]
    return ".".join(path[:start] + own)


class _Root(NamedTuple):
    """The typed results, and the ID of the derivation that gives each key."""

    results: Protocol | Results
    links: Mapping[str, str]


class Tagged:
    """A place in the results. Attributes and items lead further in, and `v` is the JSON value."""

    __slots__ = ("_parent", "_path", "_root", "v")

    def __init__(
        self, value: Any, path: tuple[str, ...], parent: "Tagged | None", root: _Root
    ) -> None:
        self.v, self._path, self._parent, self._root = value, path, parent, root

    @classmethod
    def root(cls, results: Protocol | Results) -> "Tagged":
        """Return the place that all others are reached from."""
        derivations = results.derivations if isinstance(results, Results) else ()
        links = {step.gives: step.id for step in derivations}
        return cls(to_plain(results), (), None, _Root(results, links))

    @property
    def typed(self) -> Any:
        """The same place in the typed results, which is what figures are drawn from."""
        value: Any = self._root.results
        for key in self._path:
            if isinstance(value, Mapping):
                value = value[key]
            else:
                value = value[int(key)] if key.isdigit() else getattr(value, key)
        return value

    def __getitem__(self, key: str | int) -> "Tagged":
        value = self.v[key] if isinstance(key, int) else (self.v or {}).get(key)
        return Tagged(value, (*self._path, str(key)), self, self._root)

    def __getattr__(self, key: str) -> "Tagged":
        if key.startswith(("_", "jinja_")):
            raise AttributeError(key)
        return self[key]

    def __iter__(self) -> Iterator["Tagged"]:
        return (self[index] for index in range(len(self.v or ())))

    def __bool__(self) -> bool:
        return bool(self.v) or type(self.v) in (int, float)

    def pairs(self) -> list[tuple[str, "Tagged"]]:
        """Return each key of a mapping, with its place."""
        return [(key, self[key]) for key in self.v or {}]

    def working(self, formula: Expr) -> Markup | None:
        """Return, from the root, a formula with its numbers in, unless it is just one number."""
        if formula.op in ("number", "name"):
            return None

        def step(key: str) -> Tagged:
            return self["derivations"][int(self._root.links[key][1:]) - 1]["value"]

        def linked(match: re.Match[str]) -> str:
            own = step(match[1])
            number = isinstance(own.v, float)
            return own._tag(
                numbers.size(own.v, 4) if number else own.text(), self._root.links[match[1]]
            )

        # A slot starts with its number's sign, so that `show` brackets a negative one.
        slots = show(
            formula, lambda key: ("-@" if str(step(key).v)[0] == "-" else "+@") + key + "@"
        )
        return Markup(re.sub(r"[-+]@([\w.]+)@", linked, str(escape(slots))))

    def _above(self, key: str) -> Any:
        node = self._parent
        while node is not None and not (isinstance(node.v, dict) and key in node.v):
            node = node._parent
        return None if node is None else node.v[key]

    def text(self) -> str:
        """Return the value as it prints, which depends on what its place says that it is."""
        assert self._parent is not None
        value, key, near = self.v, self._path[-1], self._parent.v
        if isinstance(value, str):
            return words.STATES.get(key, {}).get(value, value)
        if self._path[0] == "derivations":
            return "no finite value" if value is None else numeral(value)
        if self._path[0] == "design" and key in _SHARES:
            return numbers.percent(value, 0 if key == "target" else 1)
        if "disagree" in near and key == "p":
            return numbers.p_value(value)
        if isinstance(near.get("origin"), str):
            return _STATISTICS.get(key, lambda x: numbers.size(x, beside=near["se"]))(value)
        if "verdict" not in near and (style := _GROUPS.get(self._path[-2])):
            return style(value)
        if key == "bf":
            return numbers.bayes_factor(near["log_bf"], self._above("threshold"))
        if key == "bf01":
            own = near["threshold"]
            inverses = Thresholds(above=1 / own["below"], below=1 / own["above"])
            return numbers.bayes_factor(-near["log_bf"], inverses)
        if f"log_{key}" in near:
            region: Region = self._parent.typed
            end = (region.low, region.log_low) if key == "low" else (region.high, region.log_high)
            return numbers.limit(*end, self._above("largest"))
        return f"{value:,}" if isinstance(value, int) else numbers.size(value)

    def _tag(self, text: str, link: str | None) -> str:
        pointer = "".join("/" + x.replace("~", "~0").replace("/", "~1") for x in self._path)
        inner = f'data-pointer="{escape(pointer)}">{escape(text)}'
        return f'<a href="#{escape(link)}" {inner}</a>' if link else f"<span {inner}</span>"

    def __html__(self) -> str:
        return self._tag(self.text(), self._root.links.get(_log_key(self._path)))
