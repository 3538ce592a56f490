"""Reads the field's notation for a model: HN(0, 56), N(50, 14), U[0, 20] and so on."""

import re
from collections.abc import Mapping
from typing import Any

from prereg.base.errors import ArgumentError, quoted
from prereg.base.numerals import read_number, straighten
from prereg.evidence.models import MODELS, PARAMETERS, Model

SYMBOLS = {
    "half-normal": "HN",
    "half-cauchy": "HC",
    "uniform": "U",
    "normal": "N",
    "cauchy": "C",
    "t": "t",
}
_NAMES = {"h": "half-normal"} | {
    spelling: name
    for name, symbol in SYMBOLS.items()
    for spelling in (symbol.lower(), name.replace("-", ""))
}
_FORM = re.compile(r"(?:bf?_?)?([a-z]+)(\+?)[(\[]([^()\[\]]*)[)\]]")
_REMEDY = (
    "Write HN(0, sd), N(mean, sd), U[lower, upper], HC(0, scale), C(location, scale) or "
    "t(location, scale, df)."
)


def split_notation(text: str) -> tuple[str, dict[str, str], bool]:
    """The distribution, its parameters as written, and whether it is truncated, as in N+(5, 2)."""
    squeezed = re.sub(r"(?<=half)-|(?<![\d.]) +| +(?![\d.])", "", straighten(text[:200]).lower())
    match = _FORM.fullmatch(squeezed)
    if not match or match[1] not in _NAMES or len(text) > 200:
        raise ArgumentError(f"{quoted(text)} is not a model of H1. {_REMEDY}")
    distribution = _NAMES[match[1]]
    parts = match[3].replace(",", ".").split(";") if ";" in match[3] else match[3].split(",")
    names = PARAMETERS[distribution]
    if distribution.startswith("half"):
        if len(parts) != 2 or read_number(parts[0]) != 0:
            raise ArgumentError(
                f"{quoted(text)} needs a mode of 0 and a scale, with a decimal point. {_REMEDY}"
            )
        parts = parts[1:]
    if len(parts) != len(names) or any(read_number(part) is None for part in parts):
        raise ArgumentError(
            f"{quoted(text)} needs {len(names)} plain numbers, with decimal points. {_REMEDY}"
        )
    truncate = bool(match[2]) and distribution in ("normal", "cauchy", "t")
    return distribution, dict(zip(names, parts, strict=True)), truncate


def parse_notation(text: str) -> Model:
    distribution, written, truncate = split_notation(text)
    values = {name: read_number(part) for name, part in written.items()}
    try:
        return MODELS[distribution](**values, **({"truncate": True} if truncate else {}))
    except ArgumentError as error:
        hint = " To predict a negative effect, reverse the estimate's sign."
        raise ArgumentError(
            f"in {quoted(text)}, {error}" + hint * distribution.startswith("half")
        ) from None


def notation_parts(model: Mapping[str, Any]) -> tuple[str, list[str | None], str]:
    """The opening, the parameters (None for a half model's 0) and the closing of HN(0, 56)."""
    distribution = model["distribution"]
    if distribution == "jzs":
        return "JZS(", ["scale"], ")"
    opening, closing = "[]" if distribution == "uniform" else "()"
    symbol = SYMBOLS[distribution] + "+" * model.get("truncate", False)
    zero: list[str | None] = [None] * distribution.startswith("half")
    return symbol + opening, [*zero, *PARAMETERS[distribution]], closing
