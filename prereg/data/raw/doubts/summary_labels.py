"""The words that label a row of means or totals, and the rows that have one."""

import re
from collections.abc import Collection, Sequence

from prereg.data.files.cells import Block, Cell, as_text
from prereg.data.raw.inquiry import line_origins

# No participant is called one of these.
SUMMARY_WORDS = frozenset(
    """total totals subtotal sum mean means average avg median stdev stddev variance deviation
    overall summary count minimum maximum mittelwert durchschnitt summe gesamt moyenne somme
    promedio totale totaal gemiddelde""".split()
)
# These could be names or initials.
SHORT_SUMMARY_WORDS = frozenset("m n sd se sem std var min max md mdn mw ci all media ø".split())
_SEARCHED_ROWS = 20_000
_LABEL_COLUMNS = 4


def words_of(cell: Cell) -> set[str]:
    """Return a cell's words and numbers, in lower case."""
    return set(re.findall(r"[^\W_]+", as_text(cell).casefold()))


def names_a_statistic(cell: Cell) -> bool:
    """Return whether a cell is a short phrase such as "Grand total" or "95% CI"."""
    words = words_of(cell)
    is_interval = "ci" in words and "%" in as_text(cell)
    return len(words) < 4 and (is_interval or bool(words & SUMMARY_WORDS))


class LabelledRows:
    """Collects the rows that have a word such as "Mean" in a first column that holds numbers."""

    def __init__(self, sought: Collection[str]) -> None:
        self.origins: list[int] = []
        self._sought = {level.casefold() for level in sought}
        self._searched = 0

    def search(self, block: Block, top: Sequence[Cell], origin: int, is_last: bool = False) -> None:
        """Search a block of a long table only if it ends a file, or such rows were found."""
        if self._searched > _SEARCHED_ROWS and not self.origins:
            if not is_last:
                return
            start = max(len(block.lines) - 3, 0)
            block = Block(block.cells[start * block.width :], block.width, block.lines[start:])
        self._searched += len(block.lines)
        for index, first in enumerate(top[:_LABEL_COLUMNS]):
            if as_text(first).strip().isdigit():
                cells = block.column(index)
                if labels := set(filter(self._is_label, set(cells))):
                    lines = [
                        x for x, cell in zip(block.lines, cells, strict=True) if cell in labels
                    ]
                    self.origins += line_origins(origin, lines).tolist()

    def _is_label(self, cell: Cell) -> bool:
        if isinstance(cell, float) or cell[-1:].isdigit() or cell.casefold() in self._sought:
            return False
        return names_a_statistic(cell) or cell.strip().casefold() in ("sd", "se", "sem", "std")
