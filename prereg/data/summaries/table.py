"""Summaries typed into a spreadsheet: a `name` column, and a column for each key."""

import re
from pathlib import Path

from prereg.base import limits
from prereg.base.errors import Level, Place, Problem, Problems, closest, quoted, suggest
from prereg.data.files.records import read_records
from prereg.source.node import Node

_NUMBERS = (
    "estimate",
    "mean",
    "se",
    "df",
    "t",
    "F",
    "z",
    "p",
    "level",
    "sd",
    "n",
    "r",
    "odds_ratio",
    "ci_low",
    "ci_high",
)
_TEXTS = ("ci", "counts", "source")


def _numbers(cell: Node) -> list[Node]:
    """Return the numbers in a cell such as [1.5, 2.5] or [1,5; 2,5]."""
    text = re.sub(r"[\[\]()]", "", cell.text)
    decimal_commas = ";" in text and not re.search(r",\s", text)
    parts = text.replace(",", ".").split(";") if decimal_commas else re.split("[,;]", text)
    return [Node(part.strip(), cell.place, part.strip()) for part in parts]


def summary_table(path: Path, problems: Problems) -> Node:
    """Return a table as the tree that the same observations would have in YAML."""
    records, others = read_records(path, ["name"], _NUMBERS, _TEXTS, limits.YAML_VALUES // 10)
    for heading, place in others.items():
        remedy = suggest(heading, [*_NUMBERS, *_TEXTS])
        if closest(heading, [*_NUMBERS, *_TEXTS]):
            problems.error(place, f"{quoted(heading)} isn't a column that belongs here.", remedy)
        else:
            problems.append(
                Problem(place, f"the column {quoted(heading)} isn't used.", remedy, Level.NOTE)
            )
    entries: dict[str, Node] = {}
    for place, cells in records:
        fields = {key: Node(text, at, text) for key, (text, at) in cells.items()}
        name = fields.pop("name", None)
        if name is None or name.text in entries:
            message = f"{quoted(name.text)} is given twice." if name else "this row has no name."
            problems.error(place, message, "Give each quantity one row, and remove other rows.")
            continue
        ends = [fields.pop(key) for key in ("ci_low", "ci_high") if key in fields]
        if ends or "ci" in fields:
            ends += _numbers(fields["ci"]) if "ci" in fields else []
            fields["ci"] = Node(ends, ends[0].place)
        if "counts" in fields:
            counts, at = _numbers(fields["counts"]), fields["counts"].place
            fields["counts"] = Node([Node(counts[:2], at), Node(counts[2:], at)], at)
        entries[name.text] = Node(fields, place, key=place)
    return Node(entries, Place(str(path), 1, 1))
