"""Reads numbers with a decimal point or comma, and refuses those that could be either."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import polars as pl

from prereg.errors import InputError, quoted, refuse
from prereg.tabular.cells import Cells

_MISSING = ("", "na", "n/a", "#n/a", "nan")
_TRUTHS = {"true": "1", "false": "0"}
_GROUPS = r"^[+-]?[1-9]\d{0,2}"
# With the mark in place of M and the other mark in place of O.
_EITHER = _GROUPS + r"M\d{3}$"
_DECIMAL = r"^[+-]?\d*M\d+(e[+-]?\d+)?$"
_THOUSANDS = _GROUPS + r"((O\d{3})+M\d+|(O\d{3}){2,})$"


class Numbers(NamedTuple):
    """`values` is null where a cell is missing or isn't a number, and `wrong` lists the latter.

    `written` holds the tidied text of the cells at `rows`, which are those that weren't plain.
    """

    values: pl.Series
    wrong: pl.Series
    rows: pl.Series
    written: pl.Series


def _has(text: pl.Series, pattern: str, mark: str) -> pl.Series:
    own, other = (",", r"\.") if mark == "," else (r"\.", ",")
    return text.str.contains(pattern.replace("M", own).replace("O", other)).fill_null(False)


def _shows(texts: Iterable[pl.Series], mark: str) -> bool:
    """Whether some number can only be read with this decimal mark."""
    return any(
        ((_has(x, _DECIMAL, mark) & ~_has(x, _EITHER, mark)) | _has(x, _THOUSANDS, mark)).any()
        for x in texts
    )


def _tidy(text: pl.Series) -> pl.Series:
    text = text.str.strip_chars(" \t\r\u00a0\"'").str.to_lowercase().str.replace("[−–]", "-")
    spaced = text.str.contains(_GROUPS + r"([\s'’]\d{3})+([.,]\d+)?$")
    return text.str.replace_all(r"[\s'’]", "").zip_with(spaced.fill_null(False), text)


def _pointed(text: pl.Series, mark: str) -> pl.Series:
    """Rewrites numbers with a decimal point. `mark` settles those such as 1,234."""
    as_comma = text.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
    as_point = text.str.replace_all(",", "", literal=True)
    doubtful = _has(text, _EITHER, ",") | _has(text, _EITHER, ".")
    comma = (_has(text, _DECIMAL, ",") | _has(text, _THOUSANDS, ",")) & ~doubtful
    settled = (as_comma if mark == "," else as_point).zip_with(doubtful, text)
    return as_comma.zip_with(comma, as_point.zip_with(_has(text, _THOUSANDS, "."), settled))


def _ambiguous(cells: Cells, name: str, row: int, remedy: str) -> InputError:
    value = cells.frame[name][row].strip()
    whole, decimal = value.replace(",", "").replace(".", ""), value.replace(",", ".")
    message = f"{quoted(value)} under {quoted(name)} could be {decimal} or {whole}."
    return refuse(cells.place(row, name), message, remedy, private=True)


def _thousands_likely(text: pl.Series) -> bool:
    """A column such as 987, 1.234, 856: every point could be a separator, beside whole hundreds."""
    pointed = text.filter(text.str.contains(".", literal=True))
    doubtful = pointed.len() and _has(pointed, _EITHER, ".").all()
    return bool(doubtful and text.str.contains(r"^[1-9]\d\d$").any())


def read_numbers(
    cells: Cells, names: Iterable[str], missing: Collection[str], stated: str, remedy: str
) -> dict[str, Numbers]:
    """`stated` is the decimal mark, if the user gave one. `remedy` is for an ambiguous number."""
    frame = cells.frame.select(pl.col(name) for name in names if name in cells.frame.columns)
    values = frame.select(pl.all().cast(pl.Float64, strict=False))
    texts = {x.name: x for x in frame.iter_columns() if x.dtype == pl.String}
    # R's NA is by far the commonest cell that isn't a number, and needs no more thought.
    rows = {name: (values[name].is_null() & (x != "NA")).arg_true() for name, x in texts.items()}
    odd = {name: _tidy(texts[name].gather(at)) for name, at in rows.items() if at.len()}
    mark = {"point": ".", "comma": ","}.get(stated, stated)
    commas = mark == "," or (not mark and _shows(odd.values(), ","))
    pointed = {} if cells.certain else texts
    for name, text in pointed.items() if commas or (not mark and cells.separator == ";") else ():
        doubtful = _has(text, _EITHER, ".")
        if mark and doubtful.any():
            rows[name] = ((values[name].is_null() & text.is_not_null()) | doubtful).arg_true()
            odd[name] = _tidy(text.gather(rows[name]))
        elif not mark and doubtful.any() and (commas or _thousands_likely(text)):
            raise _ambiguous(cells, name, doubtful.arg_true()[0], remedy)
    for name, text in odd.items() if not mark else ():
        doubtful = _has(text, _EITHER, ",")
        if commas and doubtful.any() and not _shows([*pointed.values(), *odd.values()], "."):
            doubtful &= False
        doubtful |= _has(text, _EITHER, ".") & commas
        if doubtful.any():
            raise _ambiguous(cells, name, rows[name][doubtful.arg_true()[0]], remedy)

    absent = [*_MISSING, *(code.casefold() for code in missing)]
    found = {}
    for column in values.iter_columns():
        at, written = pl.Series(dtype=pl.UInt32), pl.Series(dtype=pl.String)
        wrong = at
        if column.name in odd:
            at, tidy = rows[column.name], odd[column.name]
            written = _pointed(tidy, "," if commas else ".").replace(_TRUTHS)
            written = written.set(tidy.is_in(absent), None)
            parsed = written.cast(pl.Float64, strict=False)
            wrong = at.filter(parsed.is_null() & written.is_not_null())
            column = column.scatter(at, parsed)
        huge = (column.abs() >= 1e100) & column.is_not_nan()
        wrong = pl.concat([wrong, huge.arg_true()]) if huge.any() else wrong
        found[column.name] = Numbers(column, wrong, at, written)
    return found
