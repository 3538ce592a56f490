"""Compares stored results with fresh ones, and a page's figures with its stored results."""

import math
import re
from collections.abc import Iterator
from types import NoneType
from typing import Any

from prereg.base.errors import quoted
from prereg.base.numerals import read_printed
from prereg.report.words import STATES, harmless
from prereg.results.plain import JsonObject

TOLERANCE = 1e-6
_FIGURE = re.compile(r"(\d{1,20}(?:\.\d{1,20})?(?:e[-+]\d{1,3})?)", re.ASCII)
# These say where and with what a report was made, which a recomputation can't share.
_CIRCUMSTANCES: dict[str, tuple[type, ...]] = {
    "source": (str,),
    "software": (dict,),
    "data_carried": (bool,),
    "name": (str, NoneType),
    "files passed over": (int,),
}
# Another release may word or draw these in its own way.
_PRESENTATION = frozenset(
    {
        "reason",
        "passed_over",
        "warnings",
        "curves",
        "bands",
        "bands_from",
        "derivations",
        "method",
        "changes",
    }
    | {"scores", "grid", "skipped", "bayes_factors", "searched_to", "looks", "course"}
)
# Under these, keys are names that the user chose.
_NAMED = frozenset(
    {
        "tests",
        "quantities",
        "mediations",
        "analysis_sets",
        "registered_sets",
        "scenarios",
        "sets",
        "flows",
        "files",
    }
    | {"models", "weights", "values"}
)
# Every release has stored these.
_CORE = frozenset({"tests", "verdict", "log_bf", "bf", "fingerprint", "registration", "deviations"})


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else quoted(value)


def differences(
    stored: Any, fresh: Any, same_build: bool, path: str = "", named: bool = False, slack: float = 0
) -> Iterator[str]:
    """`slack` is an absolute tolerance on top of the relative one."""
    if isinstance(stored, dict) and isinstance(fresh, dict):
        skipped = (
            frozenset()
            if named
            else frozenset(_CIRCUMSTANCES) | (frozenset() if same_build else _PRESENTATION)
        )
        for key in (key for key in fresh if same_build and key in skipped):
            if not isinstance(stored.get(key, 0), _CIRCUMSTANCES[key]):
                yield f"{path}/{key} is damaged in the report"
        for key in (key for key in fresh | stored if key not in skipped):
            if key in stored and key in fresh:
                # Curves are rounded, so their last digit may fall either way.
                own = 2e-3 if key == "curves" and not named else slack
                inner = key in _NAMED and not named
                yield from differences(
                    stored[key], fresh[key], same_build, f"{path}/{key}", inner, own
                )
            elif same_build or named or key in _CORE or key in stored:
                yield (
                    f"{path}/{key[:60]} is {'extra' if key in stored else 'missing'} in the report"
                )
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for index, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from differences(*pair, same_build, f"{path}/{index}", False, slack)
    elif _is_number(stored) and _is_number(fresh):
        floor = 1e-8 if "log_" in path.rpartition("/")[2] or "/derivations" in path else 0
        if not math.isclose(stored, fresh, rel_tol=TOLERANCE, abs_tol=max(slack, floor)):
            yield f"{path} is {_shown(stored)} in the report, but recomputes as {_shown(fresh)}"
    elif path.endswith("/substituted") and isinstance(stored, str) and isinstance(fresh, str):
        if not _same_figures(stored, fresh):
            yield f"{path} is {_shown(stored)} in the report, but recomputes as {_shown(fresh)}"
    elif type(stored) is not type(fresh) or stored != fresh:
        yield f"{path} is {_shown(stored)} in the report, but recomputes as {_shown(fresh)}"


def _same_figures(stored: str, fresh: str) -> bool:
    """Text with ten-digit numbers in it, whose last digits vary between machines."""
    first, second = _FIGURE.split(stored), _FIGURE.split(fresh)
    return first[::2] == second[::2] and all(
        math.isclose(float(a), float(b), rel_tol=TOLERANCE, abs_tol=1e-8)
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


def _follow(results: JsonObject, pointer: str) -> tuple[Any, Any, str]:
    """The value at a JSON pointer, its parent and its key."""
    value: Any = results
    parent, key = None, ""
    for part in pointer.split("/")[1:]:
        parent, key = value, part.replace("~1", "/").replace("~0", "~")
        value = parent[int(key) if isinstance(parent, list) else key]
    return value, parent, key


def _log_of(parent: Any, key: str) -> float | None:
    """Where a figure can overflow, the results hold its logarithm beside it."""
    log = (
        parent.get("log_bf" if key == "bf01" else f"log_{key}")
        if isinstance(parent, dict)
        else None
    )
    return (-log if key == "bf01" else log) if _is_number(log) and log is not None else None


def shows(text: str, value: Any, parent: Any, key: str) -> bool:
    """Whether text on a page is a fair printing of a value. Every release's pages must pass."""
    if isinstance(value, str):
        return text.split() == harmless(STATES.get(key, {}).get(value, value)).split()
    printed, log = read_printed(text), _log_of(parent, key)
    if printed is None:
        return value is None and text == "no finite value"
    bound = math.inf in (abs(printed.low), abs(printed.high))
    if bound and key not in ("p", "low", "high"):
        return False
    if log is not None:
        low, high = printed.log_bounds
        return low - 1e-9 * max(1, abs(log)) <= log <= high + 1e-9 * max(1, abs(log))
    return printed.high == math.inf if value is None else _is_number(value) and printed.holds(value)


def misprints(tagged: list[tuple[str, str]], results: JsonObject) -> Iterator[str]:
    for pointer, text in tagged:
        try:
            value, parent, key = _follow(results, pointer)
        except (LookupError, TypeError, ValueError):
            yield f"the page shows {quoted(text)} for {quoted(pointer)}, which the results lack"
            continue
        if not shows(text, value, parent, key):
            yield (
                f"the page shows {quoted(text)} for {pointer[:100]}, but the results hold "
                f"{_shown(value)}"
            )
    pointers = {pointer for pointer, _ in tagged}
    wanted = ["/fingerprint", "/registration"]
    for key, test in results.get("tests", {}).items():
        wanted += [f"/tests/{key}/verdict"] + [f"/tests/{key}/bf"] * (test["log_bf"] is not None)
    yield from (f"the page doesn't show {pointer}" for pointer in wanted if pointer not in pointers)
