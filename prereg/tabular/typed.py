"""SPSS, Stata and Parquet files, whose columns have names and types of their own."""

import io

import polars as pl

from prereg.errors import Place, refuse
from prereg.tabular.cells import FILE, ROW, Cells
from prereg.tabular.header import Want, read_header

SUFFIXES = (".sav", ".zsav", ".dta", ".parquet")
Labelled = tuple[pl.DataFrame, dict[str, dict[object, str]]]


def _statistical(data: bytes, stata: bool) -> Labelled:
    import pyreadstat

    # Values that the file declares missing come back as missing.
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    try:
        frame, about = read(io.BytesIO(data), output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError from error
    short = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    return frame.cast(dict.fromkeys(short, pl.Float32)), about.variable_value_labels


def _plain(column: pl.Series) -> pl.Series:
    # Through text, the single-precision 0.1 stays 0.1.
    if column.dtype == pl.Float32:
        return column.cast(pl.String).cast(pl.Float64)
    return column if column.dtype.is_numeric() else column.cast(pl.String)


def read_typed(data: bytes, file: str, suffix: str, want: Want) -> Cells:
    try:
        frame, labels = (
            (pl.read_parquet(data), {})
            if suffix == ".parquet"
            else _statistical(data, suffix == ".dta")
        )
        header = read_header(0, frame.columns, want).check(Place(file))
        columns = {name: frame.to_series(index) for name, index in header.columns.items()}
        chosen = pl.DataFrame({name: _plain(column) for name, column in columns.items()})
    except (ValueError, OSError, pl.exceptions.PolarsError):
        message = f"this isn't a {suffix} file of plain columns that can be read."
        raise refuse(Place(file), message, "Export it again, or save it as CSV.") from None
    chosen = chosen.with_row_index(ROW, 1).with_columns(pl.lit(0).alias(FILE))
    own = {name: labels[column.name] for name, column in columns.items() if column.name in labels}
    return Cells(chosen, header, [file], labels=own)
