"""A small table as rows of text, each cell with its place. Numbers keep the digits typed."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from prereg import limits
from prereg.errors import Place, refuse
from prereg.files import read_bytes
from prereg.tabular import delimited
from prereg.tabular.cells import ROW, Cells, Options
from prereg.tabular.decimals import read_numbers
from prereg.tabular.header import Want

Record = tuple[Place, dict[str, tuple[str, Place]]]
_REMEDY = "Write it without a thousands separator, or with another number of decimals."


def _cells(path: Path, want: Want) -> Cells | None:
    data = read_bytes(path, limits.SUMMARY_TABLE_BYTES)
    if path.suffix.lower() == ".xlsx":
        from prereg.tabular.workbook import read_workbook

        return read_workbook(data, str(path), want, Options(), Counter())
    reader = delimited.Reader(want, Options(), Counter(), whole=True)
    return next(iter([*reader.add(data, str(path)), *reader.tables()]), None)


def read_records(
    path: Path, required: Sequence[str], numbers: Sequence[str], texts: Sequence[str], most: int
) -> tuple[list[Record], dict[str, Place]]:
    """The rows without their blank cells, and the headings that weren't asked for."""
    optional = [name for name in (*numbers, *texts) if name not in required]
    cells = _cells(path, Want(required, optional, some=len(required) == 1))
    if cells is None or not 0 < cells.frame.height <= most:
        message = f"the table must have between 1 and {most:,} rows under its header."
        raise refuse(Place(str(path), 1, 1), message, "Check that it is the right file.")
    header, file = cells.header, str(path)
    columns = {name: cells.frame[name] for name in header.columns}
    for name, found in read_numbers(cells, numbers, (), "", _REMEDY).items():
        # What isn't a number stays as typed, for the error that will quote it.
        typed = columns[name].gather(found.rows)
        tidied = typed.zip_with(found.rows.is_in(found.wrong.implode()), found.written)
        columns[name] = columns[name].clone().scatter(found.rows, tidied)
    lines = cells.frame[ROW].to_list()
    records: list[Record] = [(Place(file, line, 1), {}) for line in lines]
    for name, column in columns.items():
        at = header.columns[name] + 1
        for line, text, (_, own) in zip(lines, column.str.strip_chars(), records, strict=True):
            if text and (text != "NA" or name in required) and text.lower() != "nan":
                own[name] = text, Place(file, line, at)
    others = {
        heading: Place(file, header.row + 1, index + 1)
        for index, heading in enumerate(header.headings)
        if heading and index not in header.columns.values()
    }
    return [record for record in records if record[1]], others
