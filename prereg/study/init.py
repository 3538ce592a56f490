"""Starts a study from the commented plan or from an example."""

from importlib.resources import files
from pathlib import Path

from prereg.base.errors import ArgumentError, quoted, suggest
from prereg.base.files import LOCK, PLAN, SCHEMA, Location, refuse_existing, write_files
from prereg.source.schema import schema_text


def examples() -> dict[str, Path]:
    """Return the folder of each example, by name."""
    root = Path(str(files("prereg.examples")))
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{PLAN}"))}


def init(folder: Location = ".", example: str | None = None) -> list[Path]:
    """Write a plan to edit or an example, with the schema for editors, and return the paths."""
    contents: dict[str, bytes] = {PLAN: (files("prereg.templates") / "starter.yaml").read_bytes()}
    if example is not None:
        if (source := examples().get(example)) is None:
            raise ArgumentError(
                f"there is no example {quoted(example)}. {suggest(example, examples())}"
            )
        own = [
            path for pattern in ("*.yaml", "*.csv", "data/*.csv") for path in source.glob(pattern)
        ]
        contents = {str(path.relative_to(source)): path.read_bytes() for path in sorted(own)}
    contents[PLAN] = b"# yaml-language-server: $schema=plan.schema.json\n" + contents[PLAN]
    targets = {Path(folder, name): content for name, content in contents.items()}
    refuse_existing([*targets, Path(folder, LOCK)])
    schema = Path(folder, SCHEMA)
    if not (schema.is_file() and b'"title": "prereg plan, format' in schema.read_bytes()):
        refuse_existing([schema])
    return write_files(targets | {schema: schema_text("plan").encode()})
