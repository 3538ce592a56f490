"""Fills the templates."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup

from prereg.base.errors import listing
from prereg.formula.show import numeral, show
from prereg.plan.hypotheses.test import notation_for
from prereg.plan.plan import Plan
from prereg.report import figures, numbers, words
from prereg.report.tagged import Tagged
from prereg.results.claims import Claim
from prereg.results.stages import Protocol, Results


def _asset(name: str) -> str:
    return (files("prereg.templates") / name).read_text(encoding="utf-8")


def _inert(text: str) -> Markup:
    """Return JSON that can't end the script element that holds it."""
    return Markup(text.replace("<", "\\u003c"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(str(files("prereg.templates"))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Compiling takes longer than all the statistics, so it is kept in a private temporary folder.
    with suppress(OSError, RuntimeError):
        environment.bytecode_cache = jinja2.FileSystemBytecodeCache(pattern="prereg-%s.cache")
    script = _asset("slider.js")
    environment.filters |= {"show": show, "listing": listing, "numeral": numeral, "inert": _inert}
    environment.globals |= {
        "figures": figures,
        "notation_for": notation_for,
        "numbers": numbers,
        "words": words,
        "style": Markup(_asset("report.css")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return environment


def _render(template: str, **values: object) -> str:
    return words.harmless(_environment().get_template(template).render(values))


def study_page(
    plan: Plan, results: Protocol | Results, carried: Mapping[str, str], masked: bool
) -> str:
    """Return a report's HTML. `carried` has each file's text, or none for a PDF."""
    return _render(
        f"stage{results.stage}.html",
        plan=plan,
        r=Tagged.root(results),
        masked=masked,
        carried={k: x if k.endswith(".json") else json.dumps(x) for k, x in carried.items()},
    )


def audit_page(claims: Sequence[Claim], source: str, software: Mapping[str, str]) -> str:
    """Return the HTML of an audit of the table named `source`."""
    return _render("audit.html", claims=claims, source=source, software=software, carried={})
