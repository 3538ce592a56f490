"""Reads the observations, from YAML, a table or Python data, and writes them back."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from prereg.base.errors import WORKBOOKS, Place, Problem, Problems, refuse
from prereg.base.files import CARRIED, read_text
from prereg.plan.model import Plan, Quantity
from prereg.plan.scope import ATTRIBUTES
from prereg.results.found import to_json
from prereg.results.measured import DataRecord
from prereg.source.loader import load
from prereg.source.node import Node, from_data
from prereg.source.schema import load_schema, typed, validate

YAML = (".yaml", ".yml", ".json")
TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)


class Observations(NamedTuple):
    """`folder` is what the paths of raw tables are relative to. `notes` are for the user alone."""

    place: Place
    entries: Mapping[str, Node]
    folder: Path = Path()
    notes: Sequence[Problem] = ()
    path: Path | None = None

    @property
    def name_files(self) -> bool:
        return any("files" in node.fields for node in self.entries.values())


def _checked(root: Node, problems: Problems, folder: Path = Path()) -> Observations:
    schema = load_schema("observations")
    root = typed(root if root.value is not None else root._replace(value={}), schema, problems)
    validate(root, schema, problems, "the observations file")
    problems.raise_errors()
    return Observations(root.place, root.fields, folder, problems)


def from_text(text: str, file: str, folder: Path = Path()) -> Observations:
    problems = Problems()
    return _checked(load(text, file, problems), problems, folder)


def from_mapping(data: Mapping[str, object], folder: Path) -> Observations:
    return _checked(from_data(data, Place("observed")), Problems(), folder)


def from_file(path: Path) -> Observations:
    if path.suffix.lower() in TABLES:
        from prereg.data.summaries.table import summary_table

        problems = Problems()
        return _checked(summary_table(path, problems), problems)
    if path.suffix.lower() not in YAML and path.is_file():
        raise refuse(
            Place(str(path)),
            "observations are read from .yaml, .csv, .tsv or .xlsx files.",
            "Save it as one of those. A raw data file is named inside observed.yaml.",
        )
    return from_text(read_text(path), str(path), path.parent)._replace(
        path=Path(os.path.normpath(path))
    )


def quoted_scalar(text: str) -> str:
    """A YAML string, with anything invisible escaped."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped)


def _flow(node: Node) -> str:
    if isinstance(node.value, dict):
        return "{" + ", ".join(f"{key}: {_flow(x)}" for key, x in node.value.items()) + "}"
    if isinstance(node.value, list):
        return "[" + ", ".join(map(_flow, node.value)) + "]"
    return (
        quoted_scalar(node.value)
        if isinstance(node.value, str)
        else node.text.strip("“”‘’").strip()
    )


def as_summaries(observations: Observations, measured: DataRecord | None) -> str:
    """The observations as a report carries them: digits as typed, and no comments or paths.

    Each entry keeps its line where it can, since the derivation log cites it.
    """
    lines: list[str] = []
    for key, node in observations.entries.items():
        if key != CARRIED and not node.fields.keys() & {"files", "ids"}:
            lines += [""] * (min(node.start.line, len(lines) + 100) - 1 - len(lines))
            lines.append(f"{key}: {_flow(node)}")
    if measured is not None:
        lines += [f"{CARRIED}: |", "  " + to_json(measured, "  ")]
    return "\n".join(lines) + "\n"


def wanted_precision(plan: Plan) -> dict[str, set[str]]:
    """For each quantity whose figures the observations hold, the fields that the plan uses."""
    keys = [key for step in plan.steps for key in step.inputs()]
    wanted = [key for test in plan.tests.values() for step in test.steps for key in step.inputs()]
    wanted += [key for key in keys if key.endswith((".lower", ".upper"))]
    wanted += list(plan.quantities)
    for test in plan.tests.values():
        wanted += [f"{test.effect}.se"] + [f"{test.effect}.df"] * (test.likelihood != "normal")
    steps = {step.gives: step for quantity in plan.quantities.values() for step in quantity.steps}
    fields: dict[str, set[str]] = {key: set() for key in plan.quantities}
    seen: set[str] = set()
    while wanted:
        key = wanted.pop().replace(".lower", ".se").replace(".upper", ".se")
        owner, _, field = key.partition(".")
        if key in steps and key not in seen:
            seen.add(key)
            wanted += steps[key].inputs()
        elif owner in fields and key not in steps and field in ("", *ATTRIBUTES):
            fields[owner].add(field)
    return {
        key: fields[key] - {""}
        for key, quantity in plan.quantities.items()
        if quantity.kind == "observed" or (quantity.precision == "given" and fields[key])
    }


def _blank(quantity: Quantity, fields: set[str]) -> str:
    if quantity.measure and fields:
        return "{r: ?, n: ?}" if quantity.measure == "fisher-z" else "{counts: [[?, ?], [?, ?]]}"
    keys = ["estimate"] * (quantity.kind == "observed")
    keys += ["sd", "n"] if "sd" in fields else [x for x in ("se", "df", "n") if x in fields]
    return "{" + ", ".join(f"{key}: ?" for key in keys) + "}" if fields else "?"


def blank_lines(plan: Plan) -> dict[str, str]:
    """Return the line that the observations need for each name, ready to fill in."""
    lines = {}
    stop_on = plan.sampling.stop_on if plan.sampling else ()
    counted = {root for key in stop_on for root in plan.quantities[plan.tests[key].effect].roots}
    for key, fields in wanted_precision(plan).items():
        quantity = plan.quantities[key]
        fields |= {"n"} if key in counted else set()
        about = [quantity.label] * (quantity.label != key) + [quantity.unit] * bool(quantity.unit)
        note = "  # " + " ".join(", ".join(about).split()) if about else ""
        lines[key] = f"{key}: {_blank(quantity, fields).replace('?', '___')}{note}"
    tables = [key for key, table in plan.raw.tables.items() if not table.sources]
    return lines | {key: f"{key}: {{files: ___}}" for key in tables}
