"""Asks about levels and IDs that a plan seeks, where the data seem to spell them another way."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from prereg.base.errors import Place, quoted
from prereg.base.numerals import read_number
from prereg.data.answers import Option, Question, some_of
from prereg.data.raw.ids import form_of
from prereg.data.raw.inquiry import Inquiry
from prereg.data.raw.reading.convert import YES_OR_NO

_MOST_LEVELS = 200


def _is_near(sought: str, level: str) -> bool:
    """Return whether a level is a slip, a short form or a longer form of the one that is sought."""
    if re.findall(r"\d+", sought) != re.findall(r"\d+", level):
        return False
    shorter, longer = sorted((re.sub(r"[\W_]", "", x.casefold()) for x in (sought, level)), key=len)
    if not shorter or longer in ("in" + shorter, "un" + shorter, "non" + shorter, "not" + shorter):
        return False
    is_swapped = sorted(shorter) == sorted(longer)
    return (
        longer.startswith(shorter)
        or is_swapped
        or SequenceMatcher(a=shorter, b=longer).ratio() >= 0.8
    )


def rivals(sought: str, levels: Collection[str], named: Collection[str]) -> list[str]:
    """Return the levels that an absent one may stand for. `named` are those that the plan knows."""
    unnamed = [level for level in levels if level not in named]
    if len(unnamed) > _MOST_LEVELS or read_number(sought) is not None:
        return []
    if near := [level for level in unnamed if _is_near(sought, level)]:
        return near
    # The plan knows no level of a column that is all codes, or all yes and no.
    coded = all(read_number(x) is not None or x.casefold() in YES_OR_NO for x in unnamed)
    return unnamed if coded and 1 < len(unnamed) == len(levels) <= 10 else []


def ask_about_level(
    table: str, column: str, sought: str, found: Collection[str], place: Place, inquiry: Inquiry
) -> None:
    """Ask whether a level is really absent, unless the observations say that it is."""
    statement = f"In {table}, no row has {quoted(sought)} for {column}, under any spelling."
    if not inquiry.answers.lists(table, "absent", column, sought, statement):
        message = f"{column} is never {quoted(sought)} in these data, but it is {some_of(found)}."
        option = Option("no row should have it", "absent", {column: [sought]})
        otherwise = "Otherwise spell it in the files as the plan does, or declare a deviation."
        inquiry.ask(Question(table, place, message, [option], otherwise))


def ask_about_list(
    table: str, unmatched: Collection[str], keys: Collection[str], place: Place, inquiry: Inquiry
) -> None:
    """Ask about IDs on a list that match nobody, if they aren't written as the data's are."""
    forms = set(map(form_of, keys))
    names = [key for key in keys if "0" not in form_of(key)][:_MOST_LEVELS]
    odd = sorted(
        key
        for key in unmatched
        if form_of(key) not in forms or any(_is_near(key, name) for name in names)
    )
    statement = f"IDs in {table} that match nobody are of people who aren't in the data."
    if odd and not inquiry.answers.choice(table, "unmatched_ids", {"absent": statement}):
        message = (
            f"{some_of(odd)} in {quoted(table)} matches no ID here, and is written unlike them."
        )
        option = Option("those people aren't in the data", "unmatched_ids", "absent")
        otherwise = "Otherwise write each ID in the same way in both."
        inquiry.ask(Question(table, place, message, [option], otherwise))
