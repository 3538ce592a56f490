"""The papers' ways to size H1, as formulas."""

from collections.abc import Callable
from typing import NamedTuple

from prereg.formula.parse import fill
from prereg.formula.tree import Expr
from prereg.plan.scope import Scope
from prereg.source.node import Node


class Heuristic(NamedTuple):
    """`gives` is expected or maximum. A `signed` result is on the effect's own axis."""

    gives: str
    formula: Callable[[Scope, Node], Expr]
    signed: bool = False


def _parts(scope: Scope, node: Node) -> dict[str, Expr]:
    return {key: scope.formula(child) for key, child in node.fields.items()}


def _room_to_move(scope: Scope, node: Node) -> Expr:
    upward = scope.one_of(node, ("up_to", "down_to"), "room_to_move") == "up_to"
    return fill("up_to - from" if upward else "from - down_to", **_parts(scope, node))


def _ratio_of_scales(scope: Scope, node: Node) -> Expr:
    lengths = {}
    for key, ends in node.fields.items():
        low, high = map(scope.formula, ends.value)
        lengths[key] = fill("high - low", high=high, low=low)
        length = scope.fixed_value(lengths[key])
        if length is not None and not length > 0:
            raise scope.fail(
                ends,
                f"the {key}'s scale doesn't run from low to high.",
                'Put the lowest value first. The direction of the slope goes in "predict".',
            )
    return fill("outcome / predictor", **lengths)


def _ratio_of_means(scope: Scope, node: Node) -> Expr:
    return fill("outcome / predictor", **_parts(scope, node))


def _reference_effect(scope: Scope, node: Node) -> Expr:
    return fill("times * of" if "times" in node.fields else "of", **_parts(scope, node))


HEURISTICS = {
    "room_to_move": Heuristic("maximum", _room_to_move),
    "ratio_of_scales": Heuristic("maximum", _ratio_of_scales),
    "ratio_of_means": Heuristic("maximum", _ratio_of_means, signed=True),
    "basic_effect": Heuristic("expected", Scope.formula),
    "reference_effect": Heuristic("expected", _reference_effect),
    "total_effect": Heuristic("maximum", Scope.formula, signed=True),
}

_2014, _BOX = "Dienes (2014)", "Dienes (2019), Box 1"
# (distribution, whether it has a direction): for each kind of size x, the parameters and source.
SIZINGS: dict[tuple[str, bool], dict[str, tuple[dict[str, str], str]]] = {
    ("half-normal", True): {"expected": ({"sd": "x"}, _2014), "maximum": ({"sd": "x / 2"}, _BOX)},
    ("half-cauchy", True): {
        "expected": ({"scale": "x"}, _BOX),
        "maximum": ({"scale": "x / 7"}, _BOX),
    },
    ("uniform", True): {
        "expected": ({"lower": "0", "upper": "2 * x"}, _2014),
        "maximum": ({"lower": "0", "upper": "x"}, _2014),
    },
    ("normal", True): {
        "expected": ({"mean": "x", "sd": "x / 2"}, _2014),
        "maximum": ({"mean": "x / 2", "sd": "x / 4"}, _2014),
    },
    ("normal", False): {
        "expected": ({"mean": "0", "sd": "x"}, _2014),
        "maximum": ({"mean": "0", "sd": "x / 2"}, _BOX),
    },
    ("cauchy", False): {
        "expected": ({"location": "0", "scale": "x"}, _BOX),
        "maximum": ({"location": "0", "scale": "x / 7"}, _BOX),
    },
    ("uniform", False): {
        "expected": ({"lower": "-2 * x", "upper": "2 * x"}, _2014),
        "maximum": ({"lower": "-x", "upper": "x"}, _2014),
    },
}


def citation(heuristic: str) -> str:
    """Return the source of a heuristic, as the log gives it."""
    return f"Dienes (2019), the {heuristic.replace('_', '-')} heuristic"
