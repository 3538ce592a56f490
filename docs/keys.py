"""Writes keys.md from the schemas."""

import json
from pathlib import Path

HERE = Path(__file__).parent
INTRODUCTION = """# Keys

Every key, from the JSON Schemas in `schemas/`. Required keys of the plan are in bold. `*` stands
for a name of your own, or for each entry of a list.
"""


def children(part, definitions, path, seen):
    """Each key under a part of a schema. A definition is listed where it is first used."""
    if reference := part.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in seen:
            return
        seen.add(name)
        part = definitions[name]
    for key, inner in part.get("properties", {}).items():
        yield [*path, key], key in part.get("required", ()), inner["description"]
        yield from children(inner, definitions, [*path, key], seen)
    for keyword, step in (("else", []), ("items", ["*"]), ("additionalProperties", ["*"])):
        if isinstance(part.get(keyword), dict):
            yield from children(part[keyword], definitions, path + step, seen)


def page():
    lines = [INTRODUCTION]
    for name in ("plan", "observations", "results"):
        schema = json.loads((HERE.parent / "schemas" / f"{name}.schema.json").read_text("utf-8"))
        lines += [f"## {name.capitalize()}\n", "| Key | Meaning |", "|---|---|"]
        for path, required, meaning in children(schema, schema["$defs"], [], set()):
            bold = "**" * (required and name == "plan")
            meaning = meaning.replace("<", "&lt;").replace("*", "\\*")
            lines.append(f"| {bold}`{'.'.join(path)}`{bold} | {meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    (HERE / "keys.md").write_text(page(), "utf-8")
