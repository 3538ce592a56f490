"""Results to JSON and back."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, TypeVar, get_args, get_origin, get_type_hints

FORMAT = 1
# JSON as it comes in or goes out, where nothing is known of its shape.
JsonObject = dict[str, Any]

_Result = TypeVar("_Result")
_encode = json.JSONEncoder(allow_nan=False).encode
_DEEPEST_INDENT = 12


class Flat(Mapping[str, object]):
    """A typed result that users read as a mapping, since some of its keys vary."""

    def flat(self) -> dict[str, object]:
        """Return its keys and values, as the JSON has them."""
        raise NotImplementedError

    @classmethod
    def from_flat(cls, data: JsonObject) -> Self:
        """Return the result that `flat` gave these data for."""
        raise NotImplementedError

    def __getitem__(self, key: str) -> object:
        return self.flat()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.flat())

    def __len__(self) -> int:
        return len(self.flat())

    def __repr__(self) -> str:
        return repr(self.flat())


def to_plain(value: object) -> Any:
    """Return strict JSON data, in which infinity and overflow are null."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Flat):
        return to_plain(value.flat())
    if isinstance(value, Mapping):
        return {str(key): to_plain(item) for key, item in value.items()}
    assert isinstance(value, Sequence)
    if names := getattr(value, "_fields", None):
        return {key: to_plain(item) for key, item in zip(names, value, strict=True)}
    return [to_plain(item) for item in value]


def _typed(kind: Any, data: Any, field: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is float and data is None:
        return -math.inf if field == "log_low" else math.inf
    if origin is UnionType:
        options = [each for each in arguments if each is not NoneType]
        return data if data is None or len(options) > 1 else _typed(options[0], data, field)
    if origin is Sequence:
        return [_typed(arguments[0], item, field) for item in data]
    if origin is Mapping:
        return {key: _typed(arguments[1], item, key) for key, item in data.items()}
    if issubclass(kind, Flat):
        return kind.from_flat(data)
    if issubclass(kind, Enum):
        return kind(data)
    if issubclass(kind, tuple):
        return kind(*(_typed(own, data[key], key) for key, own in _fields(kind).items()))
    return data


@cache
def _fields(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def from_plain(kind: type[_Result], data: JsonObject) -> _Result:
    """Return the result that `to_plain` gave these data for. They must be known to be whole."""
    result: _Result = _typed(kind, data, "")
    return result


def _is_innermost(data: object) -> bool:
    if isinstance(data, dict):
        data = list(data.values())
    return not isinstance(data, list) or not any(isinstance(item, dict | list) for item in data)


def to_json(data: Any, indent: str = "") -> str:
    """Return plain data as text, with each innermost list or mapping on one line."""
    if len(indent) >= _DEEPEST_INDENT or _is_innermost(data):
        return _encode(data)
    deeper = indent + "  "
    if isinstance(data, list):
        return "[\n" + ",\n".join([deeper + _encode(item) for item in data]) + f"\n{indent}]"
    lines = [f"{deeper}{_encode(key)}: {to_json(item, deeper)}" for key, item in data.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
