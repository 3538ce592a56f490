"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from functools import reduce

import fastexcel
import polars as pl

from prereg import limits
from prereg.errors import Place, listing, quoted, refuse, suggest
from prereg.tabular.cells import FILE, FIRST, ROW, Cells, Options, above_header, without_filler
from prereg.tabular.header import SEARCHED, Want, extra_header_rows, find_header


def _area(sheet: bytes) -> int:
    """The cells from A1 to the furthest one in use, all of which the reader would hold."""
    letters = set(re.findall(rb"""r=["']([A-Za-z]+)\d""", sheet))
    columns = (reduce(lambda n, c: 26 * n + (c & 31), each[:4], 0) for each in letters)
    rows = set(re.findall(rb"""r=["'][A-Za-z]*0*(\d{3,9})""", sheet))
    return max(columns, default=1) * max(map(int, rows), default=100)


def _prepared(data: bytes, place: Place) -> bytes:
    """Refuses a huge workbook, and turns errors such as #DIV/0! into text, lest they vanish."""
    rewritten = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as book, zipfile.ZipFile(rewritten, "w") as copy:
        huge = sum(part.file_size for part in book.infolist()) > limits.WORKBOOK_BYTES
        for name in () if huge else set(book.namelist()):
            content = book.read(name)
            huge |= b"sheetData" in content and _area(content) > limits.WORKBOOK_CELLS
            copy.writestr(name, content.replace(b' t="e"', b' t="str"'))
    if huge:
        raise refuse(
            place,
            f"the workbook spans more than {limits.WORKBOOK_CELLS:,} cells or "
            f"{limits.WORKBOOK_BYTES // 10**6} MB.",
            "Delete stray cells far from the table, or save it as CSV.",
        )
    return rewritten.getvalue()


def _sheet(
    book: fastexcel.ExcelReader, name: str, kind: fastexcel.DType, rows: int | None = None
) -> pl.DataFrame:
    return book.load_sheet(name, header_row=None, skip_rows=0, n_rows=rows, dtypes=kind).to_polars()


def _cells(data: bytes, file: str, want: Want, options: Options, skipped: Counter[str]) -> Cells:
    place = Place(file)
    book = fastexcel.read_excel(_prepared(data, place))
    names = [x for x in book.sheet_names if options.sheet.casefold() in ("", x.casefold())]
    if not names:
        message = f"there is no sheet {quoted(options.sheet)}."
        raise refuse(place, message, suggest(options.sheet, book.sheet_names), private=True)
    tops = {name: _sheet(book, name, "string", SEARCHED + 3).fill_null("").rows() for name in names}
    headers = {name: find_header(rows, want) for name, rows in tops.items()}
    if len(fitting := [name for name in names if not headers[name].lacking]) > 1:
        raise refuse(
            place,
            f"the sheets {listing(map(quoted, fitting))} all have the columns.",
            'Keep one, or for a raw table name it with "sheet".',
            private=True,
        )
    name = fitting[0] if fitting else max(names, key=lambda each: len(headers[each].columns))
    header = headers[name].check(place)
    extra = extra_header_rows(tops[name][header.row + 1 :])
    skipped.update(above_header(header, extra))
    texts, numbers = _sheet(book, name, "string"), _sheet(book, name, "float")
    # Read as truths, numbers have a value and text has none.
    truths = _sheet(book, name, "boolean")
    columns = {}
    for key, index in (header.columns | {FIRST: 0}).items():
        # As text, a number is cut to nine decimals.
        text, number = texts.to_series(index), numbers.to_series(index)
        cut = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        # 1.234 typed as text may mean thousands. A space keeps it from passing as a plain number.
        typed = truths.to_series(index).is_null() & number.is_not_null()
        columns[key] = (" " + text).zip_with(typed, number.cast(pl.String).zip_with(cut, text))
    frame = pl.DataFrame(columns).with_row_index(ROW, 1).slice(header.row + extra + 1)
    frame = frame.with_columns(pl.lit(0).alias(FILE))
    return Cells(without_filler(frame, header, skipped), header, [file], certain=True)


def read_workbook(
    data: bytes, file: str, want: Want, options: Options, skipped: Counter[str]
) -> Cells:
    try:
        return _cells(data, file, want, options, skipped)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise refuse(
            Place(file),
            "this isn't an .xlsx workbook that can be read.",
            "Open it, remove any password, and save it again as .xlsx or CSV.",
        ) from None
