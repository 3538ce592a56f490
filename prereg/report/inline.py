"""Running text, with its emphasis, the user's own words and the figures that it cites."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import TypeAlias


class Style(Enum):
    """How some text is set."""

    ITALIC = auto()
    BOLD = auto()
    # Bold on a page, and in capitals on the terminal.
    ALARM = auto()
    SUBSCRIPT = auto()
    SUPERSCRIPT = auto()
    CODE = auto()
    SMALL = auto()
    # Kept on one line.
    WHOLE = auto()


@dataclass(frozen=True, slots=True)
class Own:
    """Words that a user wrote, which may run in either direction."""

    text: str


@dataclass(frozen=True, slots=True)
class Cited:
    """A value of the results as printed, with its JSON pointer and its derivation's anchor."""

    text: str
    pointer: str
    anchor: str | None = None


@dataclass(frozen=True, slots=True)
class Styled:
    """Text in one style."""

    style: Style
    text: "Text"


@dataclass(frozen=True, slots=True)
class Link:
    """Text that leads to a `target`: "#" and an anchor in the document, or a web address."""

    text: "Text"
    target: str


@dataclass(frozen=True, slots=True)
class Source:
    """A file and line such as plan.yaml:35, with the `line` itself if it is at hand."""

    text: str
    line: str | None = None


Inline: TypeAlias = str | Own | Cited | Styled | Link | Source
Text: TypeAlias = "Inline | Sequence[Text]"

_MARKUP = re.compile(r"(\{\}|\*\*[^*]+\*\*|\*[^*]+\*)")


def inlines(text: Text) -> Iterator[Inline]:
    """Yield the pieces of some text in order, however its lists are nested."""
    if isinstance(text, list | tuple):
        for part in text:
            yield from inlines(part)
    elif text:
        assert not isinstance(text, Sequence) or isinstance(text, str)
        yield text


def plain(text: Text) -> str:
    """Return the characters of some text, without its styles."""
    return "".join(x if isinstance(x, str) else plain(x.text) for x in inlines(text))


@cache
def _pieces(template: str) -> tuple[Inline | None, ...]:
    pieces: list[Inline | None] = []
    for piece in filter(None, _MARKUP.split(template)):
        if piece == "{}":
            pieces.append(None)
        elif piece.startswith("*"):
            pieces.append(Styled(Style.BOLD if piece[1] == "*" else Style.ITALIC, piece.strip("*")))
        else:
            pieces.append(piece)
    return tuple(pieces)


def say(template: str, *parts: Text) -> Text:
    """Return one of prereg's own phrases, with a part for each {}. It marks *italic* and **bold**.

    A user's words belong in the parts, where no marks are read.
    """
    remaining = iter(parts)
    return [next(remaining) if piece is None else piece for piece in _pieces(template)]


def joined(parts: Iterable[Text], between: str = " ", last: str | None = None) -> Text:
    """Return the parts that aren't empty, with words between them, and others before the last."""
    present = [part for part in parts if part]
    found: list[Text] = []
    for index, part in enumerate(present):
        if index:
            found.append(last if last and index == len(present) - 1 else between)
        found.append(part)
    return found


def listed(parts: Iterable[Text], last: str = "and") -> Text:
    """Return "a, b and c"."""
    return joined(parts, ", ", f" {last} ")


def capitalised(text: Text) -> Text:
    """Return text with a capital at its start, unless that is a symbol or a name in the plan."""
    first, *rest = inlines(text)
    if isinstance(first, str):
        first = first[0].upper() + first[1:]
    elif isinstance(first, Own):
        first = Own(first.text[:1].upper() + first.text[1:])
    elif isinstance(first, Link):
        first = Link(capitalised(first.text), first.target)
    return [first, *rest]


def italic(text: Text) -> Styled:
    """Return text in italics."""
    return Styled(Style.ITALIC, text)


def bold(text: Text) -> Styled:
    """Return text in bold."""
    return Styled(Style.BOLD, text)


def alarm(text: Text) -> Styled:
    """Return words that a reader mustn't miss."""
    return Styled(Style.ALARM, text)


def subscript(text: Text) -> Styled:
    """Return text below the line."""
    return Styled(Style.SUBSCRIPT, text)


def code(text: Text) -> Styled:
    """Return a name or a formula, as the plan writes it."""
    return Styled(Style.CODE, text)


def small(text: Text) -> Styled:
    """Return an aside."""
    return Styled(Style.SMALL, text)


def whole(template: str, *parts: Text) -> Styled:
    """Return a phrase that stays on one line, such as *p* = .03."""
    return Styled(Style.WHOLE, say(template, *parts))
