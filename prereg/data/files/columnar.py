"""SPSS, Stata and Parquet files, whose columns have names and types of their own."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from prereg.base.errors import InputError, MachineError, Place, refuse
from prereg.data.files.cells import Block, Cell, OpenFile
from prereg.data.files.header import Header, Want, read_header

_ROWS_AT_ONCE = 20_000
# Stata's formats for dates and times.
_DATE_FORMATS = ("%t", "%-t", "%d")


def from_columns(file: str, header: Header, columns: Mapping[str, Sequence[Cell]]) -> OpenFile:
    """Return the wanted columns as a file that has no others, with its rows numbered from 1."""
    size = len(next(iter(columns.values())))

    def blocks() -> Iterator[Block]:
        for start in range(0, size, _ROWS_AT_ONCE):
            stop = min(start + _ROWS_AT_ONCE, size)
            rows = zip(*(column[start:stop] for column in columns.values()), strict=True)
            yield Block.of_rows(rows, len(columns), range(start + 1, stop + 1))

    positions = {name: index for index, name in enumerate(columns)}
    return OpenFile(file, header._replace(headings=list(columns), columns=positions), blocks())


def _unreadable(file: str, kind: str) -> InputError:
    message = f"this isn't {kind} file that can be read."
    return refuse(Place(file), message, "Export it again, or save it as CSV.")


def _cell(value: object, single: bool) -> Cell:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        # Through text, the single-precision 0.1 stays 0.1.
        return float(str(np.float32(value))) if single else value
    if type(value) is int:
        return float(value)
    return str(value)


def _cells(values: Iterable[object], single: bool = False) -> list[Cell]:
    return [_cell(value, single) for value in values]


def _read_statistical(data: bytes, file: str, stata: bool, **options: object) -> tuple[Any, Any]:
    try:
        import pyreadstat
    except ImportError:
        raise MachineError("SPSS and Stata files can't be read here. Save it as CSV.") from None
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    try:
        # Values that the file declares missing come back as missing.
        columns, about = read(io.BytesIO(data), output_format="dict", **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise _unreadable(file, "a Stata" if stata else "an SPSS") from None
    return columns, about


def open_statistical(data: bytes, file: str, want: Want, stata: bool) -> OpenFile:
    """Return an SPSS or Stata file. A Stata date is Stata's own number, labelled with the date."""
    names = _read_statistical(data, file, stata, metadataonly=True)[1].column_names
    header = read_header(0, [name or "" for name in names], want).checked(file)
    own = {name: names[index] for name, index in header.columns.items()}
    shown, about = _read_statistical(data, file, stata, usecols=list(own.values()))
    dates = [x for x in shown if about.original_variable_types[x].startswith(_DATE_FORMATS)]
    stored = dict(shown)
    if dates:
        raw = _read_statistical(data, file, stata, usecols=dates, disable_datetime_conversion=True)
        stored |= raw[0]
    columns, labels = {}, {}
    for name, key in own.items():
        columns[name] = _cells(stored[key], about.readstat_variable_types[key] == "float")
        if key in dates:
            labels[name] = dict(zip(columns[name], map(str, _cells(shown[key])), strict=True))
        elif named := about.variable_value_labels.get(key):
            labels[name] = dict(zip(_cells(named), named.values(), strict=True))
    return from_columns(file, header, columns)._replace(labels=labels)


def open_parquet(data: bytes, file: str, want: Want) -> OpenFile:
    """Return a Parquet file."""
    try:
        from arro3.core import DataType
        from arro3.io import read_parquet
    except ImportError:
        raise MachineError("Parquet files can't be read here. Save it as CSV.") from None
    # The library panics on a file that was cut short.
    if not (len(data) > 12 and data[:4] == data[-4:] == b"PAR1"):
        raise _unreadable(file, "a Parquet")
    try:
        table = read_parquet(io.BytesIO(data)).read_all()
        header = read_header(0, table.column_names, want).checked(file)
        columns = {}
        for name, index in header.columns.items():
            column = table.column(index)
            single = DataType.is_float32(column.type)
            if not DataType.is_floating(column.type):
                column = column.cast(DataType.large_string())
            columns[name] = _cells(column.to_pylist(), single)
    except (InputError, KeyboardInterrupt):
        raise
    # For a damaged file the library raises plain Exception, or a panic, which isn't one.
    except BaseException:
        raise _unreadable(file, "a Parquet") from None
    return from_columns(file, header, columns)
