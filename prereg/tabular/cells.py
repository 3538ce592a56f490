"""The wanted columns of one or more files, before anything is converted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from prereg.errors import Place
from prereg.tabular.header import Header

# Columns of our own, under names that no heading can have.
FILE, ROW, FIRST = " file", " row", " first"
END = "END OF FILE"


class Options(NamedTuple):
    """What a user may state, where the file leaves it in doubt."""

    sheet: str = ""
    separator: str = ""
    decimal: str = ""
    encoding: str = ""


class Cells(NamedTuple):
    """`frame` has FILE, which indexes `files`, and ROW. `labels` are SPSS or Stata value labels.

    `others` holds the header of each file whose columns are in another order. In a workbook's
    numbers, points are `certain` to be decimal. `short` counts rows with too few cells, and `size`
    bytes of text.
    """

    frame: pl.DataFrame
    header: Header
    files: Sequence[str]
    separator: str = ""
    labels: Mapping[str, Mapping[object, str]] = {}
    others: Mapping[int, Header] = {}
    certain: bool = False
    short: int = 0
    size: int = 0

    def place(self, index: int, column: str = "") -> Place:
        file, row = self.frame[FILE][index], self.frame[ROW][index]
        header = self.others.get(file, self.header)
        return Place(self.files[file], row, header.columns.get(column, 0) + 1)


def above_header(header: Header, extra: int) -> dict[str, int]:
    return {"rows above the header": header.row, "extra header rows": extra}


def without_filler(frame: pl.DataFrame, header: Header, skipped: Counter[str]) -> pl.DataFrame:
    """Drops and counts the rows that hold no data. FIRST is each row's first cell."""
    cells = {name: pl.col(name) for name in frame.columns if name in header.columns}

    def blank(cell: pl.Expr) -> pl.Expr:
        return cell.is_null() | (cell.str.strip_chars() == "")

    # Looking at one column first spares the rest, since few rows are filler.
    lead = next(iter(cells))
    start, heading = frame[lead], header.headings[header.columns[lead]]
    odd = start.is_null() | (start == heading) | (start < "!") | (frame[FIRST] == END)
    suspects = odd.fill_null(False).arg_true()
    if suspects.len():
        kinds = {
            "END OF FILE lines": pl.col(FIRST) == END,
            "empty rows": pl.all_horizontal(map(blank, [pl.col(FIRST), *cells.values()])),
            "repeated headers": pl.all_horizontal(
                cell.str.strip_chars() == header.headings[header.columns[name]]
                for name, cell in cells.items()
            ),
        }
        found = frame[suspects].select(**kinds).fill_null(False)
        skipped += Counter({kind: int(found[kind].sum()) for kind in kinds})
        filler = suspects.filter(found.select(pl.any_horizontal(pl.all())).to_series())
        if filler.len():
            frame = frame.filter(pl.repeat(True, frame.height, eager=True).scatter(filler, False))
    return frame.drop(FIRST)
