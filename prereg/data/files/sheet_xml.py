"""What calamine doesn't tell of a zipped workbook: its size, formulas with no value, and merges."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from prereg.base import limits
from prereg.base.errors import InputError, Place, refuse

# A row and a column, counted from 0.
Position = tuple[int, int]
_ODS_CONTENT = "content.xml"


class Markings(NamedTuple):
    """The cells of a sheet whose formula has no stored value, and its merged ranges."""

    uncalculated: list[Position]
    merged: list[tuple[Position, Position]]


def _too_large(file: str) -> InputError:
    return refuse(
        Place(file),
        f"the workbook spans more than {limits.WORKBOOK_CELLS:,} cells or "
        f"{limits.WORKBOOK_BYTES // 10**6} MB.",
        "Delete stray cells far from the table, or save it as CSV.",
    )


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(key): value for key, value in element.attrib.items()}


def _elements(content: bytes, *tags: str) -> Iterator[Element]:
    """Yield each element with one of these tags once it is whole, and then free it."""
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if _local(element.tag) in tags:
            yield element
            element.clear()


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + (letter & 31), letters[:4], 0)


def _xlsx_area(sheet: bytes) -> int:
    """Return the cells from A1 to the furthest one in use, all of which calamine would hold."""
    letters = set(re.findall(rb"""r=["']([A-Za-z]+)\d""", sheet))
    rows = set(re.findall(rb"""r=["'][A-Za-z]*0*(\d{3,9})""", sheet))
    return max(map(_column_number, letters), default=1) * max(map(int, rows), default=100)


def _xlsx_formulas(sheet: bytes) -> Iterator[tuple[Position, str | None]]:
    """Yield each formula's position and stored value."""
    row = -1
    for element in _elements(sheet, "row"):
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789").encode()
            column = _column_number(letters) - 1 if letters else column + 1
            parts = {_local(part.tag): part.text for part in cell}
            if "f" in parts:
                is_empty_text = cell.get("t") in ("str", "inlineStr") and len(parts) > 1
                yield (row, column), parts.get("v") or ("" if is_empty_text else None)


class Archive:
    """An .xlsx, .xlsm or .ods file. Opening it refuses one that is past the limits."""

    def __init__(self, data: bytes, file: str) -> None:
        self.file, self._zip = file, zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in self._zip.infolist()) > limits.WORKBOOK_BYTES:
            raise _too_large(file)
        names = set(self._zip.namelist())
        self.is_ods = _ODS_CONTENT in names
        self._ods = self._ods_sheets() if self.is_ods else {}
        for content in map(self._zip.read, names):
            if b"sheetData" in content and _xlsx_area(content) > limits.WORKBOOK_CELLS:
                raise _too_large(file)

    def markings(self, sheet: str) -> Markings:
        """Return a sheet's markings. Outside ODS, calamine gives the merged ranges."""
        if self.is_ods:
            return self._ods[sheet]
        book = self._zip.read("xl/workbook.xml")
        content = self._zip.read(self._part_of(book, sheet))
        if not re.search(rb"<(\w+:)?f[ >/]", content):
            return Markings([], [])
        formulas = dict(_xlsx_formulas(content))
        # XlsxWriter and its like store 0 for every formula, and leave the work to Excel.
        if re.search(rb'fullCalcOnLoad="(1|true)"', book) and set(formulas.values()) == {"0"}:
            return Markings(list(formulas), [])
        return Markings([position for position, value in formulas.items() if value is None], [])

    def _part_of(self, book: bytes, sheet: str) -> str:
        ids = {each.get("name"): _attributes(each)["id"] for each in _elements(book, "sheet")}
        links = _elements(self._zip.read("xl/_rels/workbook.xml.rels"), "Relationship")
        targets = {each.get("Id"): each.attrib["Target"] for each in links}
        return posixpath.normpath(posixpath.join("/xl", targets[ids[sheet]])).lstrip("/")

    def _ods_sheets(self) -> dict[str, Markings]:
        sheets = {}
        markings, row, width, area = Markings([], []), 0, 0, 0
        for element in _elements(self._zip.read(_ODS_CONTENT), "table-row", "table"):
            own = _attributes(element)
            if _local(element.tag) == "table":
                sheets[own.get("name", "")] = markings
                markings, row, width = Markings([], []), 0, 0
                continue
            used = _mark_ods_row(element, row, markings)
            row += int(own.get("number-rows-repeated", 1))
            if used:
                width = max(width, used)
                area = max(area, row * width)
            if area > limits.WORKBOOK_CELLS:
                raise _too_large(self.file)
        return sheets


def _mark_ods_row(cells: Element, row: int, markings: Markings) -> int:
    """Add one row's markings, and return how many of its columns are in use."""
    column = used = 0
    for cell in map(_attributes, cells):
        if "formula" in cell and "value-type" not in cell:
            markings.uncalculated.append((row, column))
        down, across = (int(cell.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            markings.merged.append(((row, column), (row + down - 1, column + across - 1)))
        column += int(cell.get("number-columns-repeated", 1))
        if cell.keys() & {"value-type", "formula"}:
            used = column
    return used
