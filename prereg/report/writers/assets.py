"""The files in templates/ that the writers set a report with."""

from functools import cache
from importlib.resources import files


@cache
def asset(name: str) -> str:
    """Return the text of a style sheet, a script or a template."""
    return (files("prereg.templates") / name).read_text(encoding="utf-8")
