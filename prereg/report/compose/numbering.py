"""Numbers a document's tables and figures, and sees that no picture is drawn twice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from prereg.report.blocks import Block, Column, Figure, Figures, Kind, Paragraph, Row, Table
from prereg.report.figures.plot import Plot
from prereg.report.inline import Text, joined, say


class Picture(NamedTuple):
    """A figure that has no number yet. `subject` says what it is of, should it be a repeat."""

    name: str
    plot: Plot
    caption: Text
    subject: Text


class Numbering:
    """Keeps count of one document's tables and figures."""

    def __init__(self) -> None:
        self._tables = 0
        self._drawn: dict[str, int] = {}

    def table(
        self, name: str, caption: Text, columns: Sequence[Column], rows: Sequence[Row], **look: bool
    ) -> Table:
        """Return the next table."""
        self._tables += 1
        return Table(name, self._tables, caption, columns, rows, **look)

    def figures(self, pictures: Iterable[Picture]) -> list[Block]:
        """Return the pictures in pairs. One that has been drawn already is referred to."""
        figures, repeats = [], []
        for name, plot, caption, subject in pictures:
            if number := self._drawn.get(plot.svg):
                repeats.append(say("Figure {} also shows {}.", str(number), subject))
            else:
                self._drawn[plot.svg] = number = len(self._drawn) + 1
                figures.append(Figure(name, number, plot, caption))
        blocks: list[Block] = [Figures(figures[i : i + 2]) for i in range(0, len(figures), 2)]
        if repeats:
            blocks.append(Paragraph(joined(repeats), Kind.NOTE))
        return blocks
