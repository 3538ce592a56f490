"""Looks over a table that has been read, for what would quietly distort the result."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from prereg.errors import Place, Problems, listing, quoted, refuse
from prereg.evidence.densities import Real
from prereg.formula.labels import Labels
from prereg.plan.model import Table
from prereg.tabular.cells import FILE, Cells

_TOTALS = {"total", "grand total", "sum", "mean", "average"}
_USUAL_CODES = (-9999, -999, -99, 99, 999, 9999)


def check_files(parts: list[Cells], hashes: Mapping[str, str]) -> None:
    first = parts[0]
    for cells in parts:
        if differing := sorted(cells.header.columns.keys() ^ first.header.columns.keys()):
            raise refuse(
                Place(cells.files[0], cells.header.row + 1, 1),
                f"this file and {Path(first.files[0]).name} differ in {listing(differing)}.",
                "Every file of a table needs the same columns, and the same ones within columns().",
                private=True,
            )
    seen: dict[str, str] = {}
    for file in (cells.files[i] for cells in parts for i in cells.frame[FILE].unique().sort()):
        if (twin := seen.setdefault(hashes[file], file)) != file:
            message = f"this file is a copy of {Path(twin).name}, so its rows would count twice."
            remedy = "Move one of the two out of the data folder."
            raise refuse(Place(file), message, remedy, private=True)


def check_spelling(people: Real, place: Place) -> None:
    seen: dict[str, str] = {}
    for level in people.levels if isinstance(people, Labels) else ():
        if (twin := seen.setdefault(level.casefold(), level)) != level:
            raise refuse(
                place,
                f"the participants {quoted(twin)} and {quoted(level)} differ only in letter case.",
                "If they are one person, spell them alike. If not, rename one.",
                private=True,
            )


def check_people(table: Table, people: Real) -> None:
    check_spelling(people, table.place)
    if isinstance(people, Labels):
        if total := next((x for x in people.levels if x.casefold() in _TOTALS), None):
            message = f"a row of {quoted(table.name)} has {quoted(total)} for its participant."
            raise refuse(table.place, message, "Delete rows of totals from the files.")
    elif people is not None and (np.abs(people) >= 1e15).any():
        message = (
            f"{quoted(table.participant)} has too many digits to tell people apart as numbers."
        )
        raise refuse(table.place, message, 'Compare it with text, as in id == "20240101120000001".')


def warn_of_shared_names(table: Table, paths: list[Path], problems: Problems) -> None:
    if repeats := len(paths) - len({path.stem for path in paths}):
        problems.warn(
            table.place,
            f"{repeats:,} files have the name of another, and are taken to be the same "
            f"participant's.",
            "If they are different people's, rename them.",
        )


def warn_of_codes(table: Table, columns: Mapping[str, Real], problems: Problems) -> None:
    """A usual code for a missing value, further from the other values than they are spread."""
    for name, values in columns.items():
        if isinstance(values, Labels) or name == table.participant or not values.size:
            continue
        for code in {np.fmin.reduce(values), np.fmax.reduce(values)} & set(_USUAL_CODES):
            rest = values[(values != code) & ~np.isnan(values)]
            if rest.size > 4 and np.abs(rest - code).min() > np.ptp(rest):
                problems.warn(
                    table.place,
                    f"{quoted(name)} holds {code:g}, far from its other values.",
                    'If that means a missing value, list it under the table\'s "missing".',
                )
