"""Turns cells into the kinds of column that the plan needs: numbers, labels and dates."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from prereg.errors import InputError, quoted, refuse
from prereg.evidence.densities import Real
from prereg.formula.labels import Labels
from prereg.numerals import read_number
from prereg.plan.model import Table
from prereg.tabular.cells import Cells
from prereg.tabular.decimals import Numbers, read_numbers
from prereg.tabular.header import plain_text

_DECIMAL = 'Say which in the observations, beside "files": decimal: comma, or decimal: point.'
_YEAR_FIRST = ("%Y-%m-%d", "%Y/%m/%d", "%Y-%b-%d", "%Y_%b_%d")
_DAYS = (*_YEAR_FIRST, "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y")
_EITHER_WAY = ("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
_TIMES = ("", " %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "_%Hh%M.%S%.f", "_%H%M")


def _not_a_number(cells: Cells, name: str, wrong: pl.Series) -> InputError:
    row = int(wrong.sort()[0])
    value = str(cells.frame[name][row])
    others = f" ({wrong.len() - 1:,} more cells are like it)" * (wrong.len() > 1)
    return refuse(
        cells.place(row, name),
        f"{quoted(value)} under {quoted(name)} isn't a number{others}.",
        'Correct it. If it means a missing value, list it under the table\'s "missing".',
        private=True,
    )


def _array(found: Numbers, missing: Collection[str]) -> Real:
    values = found.values.to_numpy()
    codes = [value for code in missing if (value := read_number(code)) is not None]
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def _distinct(column: pl.Series) -> Labels:
    # Trials come in long runs of one participant or condition, and a run needs one look-up.
    if column.len() > 1000 and column.head(1000).rle().len() < 100:
        lengths, values = column.rle().struct.unnest()
        codes, names = _distinct(values)
        return Labels(codes.repeat(lengths.to_numpy()), names)
    levels = column.drop_nulls().unique(maintain_order=True)
    codes = column.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1)
    return Labels(codes.to_numpy(), tuple(levels))


def _labels(cells: Cells, name: str, missing: Collection[str], known: Collection[str]) -> Labels:
    """A level that differs from one of the plan's only in case or spacing takes its spelling."""
    column = cells.frame[name]
    labels = _distinct(
        column.fill_nan(None).cast(pl.String) if column.dtype.is_float() else column.cast(pl.String)
    )
    spellings: dict[str, list[str]] = {}
    for level in known:
        spellings.setdefault(level.casefold(), []).append(level)
    named = {
        f"{code:.15g}" if isinstance(code, int | float) else code: text.strip()
        for code, text in cells.labels.get(name, {}).items()
    }
    # The plan may speak of a labelled column by its codes or by its labels.
    if spellings and not any(text.casefold() in spellings for text in named.values()):
        named = {}
    absent = {"", "na", "nan", *(code.casefold() for code in missing)}

    def tidy(level: str) -> str | None:
        level = plain_text(level).strip('"')
        level = level if level in known else re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", level)
        coded, level = level, named.get(level, level)
        alike = spellings.get(level.casefold(), [])
        if level in alike or (len(alike) == 1 and level.casefold() not in absent):
            return level if level in alike else alike[0]
        return None if {level.casefold(), coded.casefold()} & absent else level

    return labels.renamed([tidy(level) for level in labels.levels])


def ranked_dates(parts: list[Cells], name: str, labels: Labels) -> Real:
    """Dates as ranks. Day-first and month-first are both fine where they give the same order."""
    texts = pl.Series(labels.levels, dtype=pl.String).str.replace(r"(\d)T(\d)", "$1 $2")
    texts = texts.str.strip_suffix("Z").str.replace(r"^(\d\d?[./-]\d\d?[./-])(\d\d)\b", "${1}20$2")
    readings, nearest = [], texts.is_not_null()
    for day in (*_DAYS, *_EITHER_WAY):
        tries = [texts.str.to_datetime(day + time, strict=False, time_unit="us") for time in _TIMES]
        times = pl.select(pl.coalesce(tries)).to_series()
        failed = (times.dt.year() < 1900).fill_null(True)
        nearest = failed if failed.sum() < nearest.sum() else nearest
        if not failed.any():
            readings.append(times.rank("dense").cast(pl.Float64).to_list())
    if readings and all(reading == readings[0] for reading in readings):
        return labels.mapped(readings[0], np.nan)
    code = nearest.arg_max() or 0
    row = int(np.argmax(labels.codes == code))
    for cells in parts:
        if row < cells.frame.height:
            break
        row -= cells.frame.height
    fault = "could put the day or the month first" if readings else "isn't a number or a date"
    raise refuse(
        cells.place(row, name),
        f"{quoted(labels.levels[code])} under {quoted(name)} {fault}.",
        "Write the dates as 2025-01-31 or 2025-01-31 14:30, or number the participants.",
        private=True,
    )


def convert(
    cells: Cells,
    kinds: Mapping[str, str],
    table: Table,
    levels: Mapping[str, frozenset[str]],
    decimal: str,
) -> dict[str, Real]:
    numeric = [name for name in cells.header.columns if kinds[name] != "label"]
    numbers = read_numbers(cells, numeric, table.missing, decimal, _DECIMAL)
    columns = {}
    for name in cells.header.columns:
        # Participant 99 is a person, even where 99 is the code for a missing score.
        codes = [x for x in table.missing if name != table.participant or read_number(x) is None]
        found = numbers.get(name)
        if found is not None and not found.wrong.len():
            columns[name] = _array(found, codes)
        elif found is not None and kinds[name] == "number":
            raise _not_a_number(cells, name, found.wrong)
        else:
            columns[name] = _labels(cells, name, codes, levels.get(name, ()))
    return columns
