"""What every reader gives: an open file, whose rows come a block at a time."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from prereg.base.errors import InputError, Place, Problem, listing, quoted, refuse
from prereg.data.files.header import Header, plain_text

# A float is a number that the file itself typed as one, so its decimal mark is beyond doubt.
Cell = str | float
# Stands in a workbook's cell whose formula was never calculated.
NO_VALUE = "(a formula with no stored value)"
# How many rows at the foot of a file may be notes or summaries.
FOOT = 24
_END = "END OF FILE"


class Options(NamedTuple):
    """What a user may state, where the file leaves it in doubt."""

    sheet: str = ""
    separator: str = ""
    decimal: str = ""
    encoding: str = ""


class Block(NamedTuple):
    """Rows of one width, end to end in `cells`. `lines` numbers them as an editor would."""

    cells: Sequence[Cell]
    width: int
    lines: Sequence[int]

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[Cell]], width: int, lines: Sequence[int]) -> "Block":
        """Return the block of these rows, which must all be `width` long."""
        return cls(list(chain.from_iterable(rows)), width, lines)

    def column(self, index: int) -> Sequence[Cell]:
        """Return one column's cells."""
        return self.cells[index :: self.width]

    def row(self, index: int) -> Sequence[Cell]:
        """Return one row's cells."""
        return self.cells[index * self.width : (index + 1) * self.width]

    def without(self, dropped: Collection[int]) -> "Block":
        """Return the block without the rows at these indices."""
        kept = [index for index in range(len(self.lines)) if index not in dropped]
        return Block.of_rows(map(self.row, kept), self.width, [self.lines[index] for index in kept])


class UnevenRow(NamedTuple):
    """A row with too many or too few cells, whose values may stand under the wrong headings."""

    line: int
    too_long: bool


class OpenFile(NamedTuple):
    """`labels` are each column's value labels. `uneven` fills up as the blocks are read."""

    name: str
    header: Header
    blocks: Iterable[Block]
    separator: str = ""
    labels: Mapping[str, Mapping[Cell, str]] = {}
    uneven: Sequence[UnevenRow] = ()

    def place(self, line: int, column: str = "") -> Place:
        """Return the place of a wanted column's cell, or else of the row's first."""
        return Place(self.name, line, self.header.columns.get(column, 0) + 1)


class WhichSheetError(InputError):
    """Several sheets may hold the data, or the only one is hidden, so the user must name one."""

    def __init__(self, file: str, sheets: list[str], near_miss: str = "") -> None:
        self.sheets = sheets
        if near_miss:
            message = f"the sheet {near_miss}, but has a heading much like it."
            remedy = "If it holds data too, correct its heading."
        elif len(sheets) == 1:
            message = f"only the hidden sheet {quoted(sheets[0])} has the columns."
            remedy = "Unhide it, or correct the headings of the sheet that holds the data."
        else:
            message = f"the sheets {listing(map(quoted, sheets))} all have the columns."
            remedy = "If several hold data, put their rows on one sheet, or each in its own file."
        super().__init__([Problem(Place(file), message, remedy, private=True)])


def as_text(cell: Cell) -> str:
    """Return a cell as it would be typed."""
    return cell if isinstance(cell, str) else f"{cell + 0.0:.15g}"


def _filler_kind(row: Sequence[Cell], header: Header) -> str | None:
    """Return what a row is, if it holds no data."""
    wanted = [as_text(row[index]).strip() for index in header.columns.values()]
    first = as_text(row[0]).strip()
    if first == _END:
        return "END OF FILE lines"
    if not first and not any(wanted):
        return "empty rows"
    if wanted == [header.headings[index] for index in header.columns.values()]:
        return "repeated headers"
    return None


def _notes(block: Block, header: Header) -> list[int]:
    """Return the last rows, if each is just a phrase in its first cell and no other row is."""
    rows = len(block.lines)
    if rows < 2 or len(header.columns) < 2 or " " in as_text(block.cells[0]).strip():
        return []
    found = []
    for index in reversed(range(max(rows - FOOT, 1), rows)):
        first, *rest = block.row(index)
        if " " not in as_text(first).strip() or any(as_text(cell).strip() for cell in rest):
            break
        found.append(index)
    return found


def _check_order(row: Sequence[Cell], header: Header, place: Place) -> None:
    """Refuse a second header that has the same headings in another order."""
    cells = [plain_text(as_text(cell)) for cell in row[: len(header.headings)]]
    if cells != list(header.headings) and sorted(cells) == sorted(header.headings):
        message = "this is a second header, with the columns in another order."
        raise refuse(place, message, "Put its rows in a file of their own.", private=True)


def without_filler(block: Block, file: OpenFile, skipped: Counter[str]) -> Block:
    """Return the block without the rows that hold no data, and count those in `skipped`."""
    # One column shows the few rows that need a closer look.
    header = file.header
    column, signs = block.column(min(header.columns.values())), {"", _END, *header.headings}
    odd = {cell for cell in set(column) if isinstance(cell, str) and cell.strip() in signs}
    if odd:
        suspects = (index for index, cell in enumerate(column) if cell in odd)
        kinds = {index: _filler_kind(block.row(index), header) for index in suspects}
        for index in (index for index, kind in kinds.items() if not kind):
            _check_order(block.row(index), header, file.place(block.lines[index]))
        if filler := {index: kind for index, kind in kinds.items() if kind}:
            skipped.update(filler.values())
            block = block.without(filler)
    if notes := _notes(block, header):
        skipped["notes under the table"] += len(notes)
        block = block.without(notes)
    return block
