"""A value in a user's file, with its place."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from prereg.base import limits
from prereg.base.errors import Place, refuse


class Node(NamedTuple):
    """`value` is None, a scalar, a list of nodes or a mapping of them.

    Scalars start as text, and the schema says which are numbers. `text` stays as it was written.
    `key` is where the value's own key stands, and `cut` marks text that a # may have cut short.
    """

    value: Any
    place: Place
    text: str = ""
    key: Place | None = None
    cut: bool = False

    @property
    def start(self) -> Place:
        """Where its key stands, or else its value."""
        return self.key or self.place

    @property
    def fields(self) -> dict[str, "Node"]:
        """Its mapping, which is empty for any other kind of value."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list["Node"]:
        """Its list. Any other value counts as a list of one."""
        return self.value if isinstance(self.value, list) else [self]

    def get(self, key: str, default: Any = None) -> Any:
        """Return the plain value under `key`."""
        return self.fields[key].plain() if key in self.fields else default

    def under(self, key: str) -> dict[str, "Node"]:
        """Return the mapping under `key`, which may be absent."""
        return self.fields[key].fields if key in self.fields else {}

    def each(self, key: str) -> list["Node"]:
        """Return the list under `key`. One value counts as a list of one."""
        return self.fields[key].items if key in self.fields else []

    def plain(self) -> Any:
        """Return the value as Python data, without places."""
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return self.value

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.value if isinstance(node.value, list) else node.fields.values()


def from_data(data: object, place: Place, depth: int = 0) -> Node:
    """Return Python data as if it had been typed in a file."""
    if depth > limits.YAML_DEPTH:
        raise refuse(place, f"values are nested more than {limits.YAML_DEPTH} deep.", "Flatten it.")
    if isinstance(data, np.ndarray | np.generic):
        data = data.tolist()
    if isinstance(data, Mapping):
        return Node({str(k): from_data(v, place, depth + 1) for k, v in data.items()}, place)
    if isinstance(data, list | tuple):
        return Node([from_data(item, place, depth + 1) for item in data], place)
    return Node(None, place) if data is None else Node(str(data), place, str(data))
