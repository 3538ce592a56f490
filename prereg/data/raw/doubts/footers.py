"""Finds rows of means, SDs and totals under the data, whatever they are called."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Bools, Floats
from prereg.data.answers import Option, Question
from prereg.data.files.cells import Cell, as_text
from prereg.data.files.decimals import MISSING_AMONG_NUMBERS
from prereg.data.raw.doubts.summary_labels import (
    SHORT_SUMMARY_WORDS,
    SUMMARY_WORDS,
    names_a_statistic,
    words_of,
)
from prereg.data.raw.frame import Frame
from prereg.data.raw.inquiry import Doubt, Inquiry, removing
from prereg.formula.labels import Labels, as_mixed
from prereg.plan.tables.table import Table

_FEWEST_ROWS = 8
_MOST_ROWS = 20_000


class Foot(NamedTuple):
    """A file's first row, its last rows with their lines, its column of IDs and its size."""

    top: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    lines: Sequence[int]
    key: int | None
    size: int


def _has_digit(cell: Cell) -> bool:
    return isinstance(cell, float) or any(map(str.isdigit, cell))


class _Label(NamedTuple):
    """What a row's ID, or else its text, says about it."""

    is_summary: bool
    out_of_form: bool


def _label(row: Sequence[Cell], foot: Foot, sought: Collection[str]) -> _Label:
    is_summary = out_of_form = False
    columns = range(min(len(row), 2)) if foot.key is None else [foot.key]
    for index in columns:
        cell, text = row[index], as_text(row[index]).strip().casefold()
        if text in sought or (foot.key is None and text in MISSING_AMONG_NUMBERS):
            continue
        words = words_of(cell) - words_of(foot.top[index])
        is_phrase = len(words) > 1 and len(words_of(foot.top[index])) == 1 and " " in text
        odd = _has_digit(foot.top[index]) and (not _has_digit(cell) or is_phrase)
        named = bool(words & SUMMARY_WORDS) and (foot.key is not None or len(words) < 4)
        is_summary |= named or (odd and bool(words) and words <= SHORT_SUMMARY_WORDS)
        out_of_form |= odd
    return _Label(is_summary, out_of_form)


def _decimals(values: Floats) -> int:
    return next((k for k in range(9) if np.allclose(values.round(k), values, 0, 1e-11)), 9)


class _Column:
    """The scores above a row, and whether a value could have been worked out from them."""

    def __init__(self, above: Floats) -> None:
        self.above, self.sd = above, float(above.std(ddof=1))

    def gives(self, value: float, statistic: float) -> bool:
        rounding = 0.5 * 10.0 ** -_decimals(np.array([value]))
        return bool(abs(value - statistic) <= rounding + 1e-9)

    def is_close(self, value: float, statistic: float) -> bool:
        """Return whether it gives the statistic more closely than one score in a hundred would."""
        return self.gives(value, statistic) and abs(value - statistic) < self.sd / 100

    def is_any_statistic(self, value: float) -> bool:
        x, n = self.above, self.above.size
        spreads = (self.sd, x.std(), self.sd**2, self.sd / n**0.5)
        statistics = (x.mean(), np.median(x), x.sum(), n, x.min(), x.max(), *spreads)
        return any(self.gives(value, float(each)) for each in statistics)

    def is_unlike_a_score(self, value: float) -> bool:
        low, high = self.above.min(), self.above.max()
        beyond = not low - (high - low) <= value <= high + (high - low)
        return beyond or _decimals(np.array([value])) > _decimals(self.above)


def _summarises(scores: Sequence[Floats], start: int, row: int, hinted: bool) -> bool:
    """Whether a row's values are statistics of the rows from `start`. A hint lowers the bar."""
    close_means = 0
    for values in scores:
        above, value = values[start:row], float(values[row])
        above = above[~np.isnan(above)]
        if np.isnan(value) or above.size < (2 if hinted else _FEWEST_ROWS):
            continue
        column = _Column(above)
        if hinted and (column.is_any_statistic(value) or column.is_unlike_a_score(value)):
            return True
        is_central = any(column.gives(value, x) for x in (above.mean(), above.sum(), above.size))
        if is_central and column.is_unlike_a_score(value):
            return True
        if column.is_close(value, above.mean()):
            below = values[row + 1 : row + 3]
            close_means += 1 + any(column.is_close(x, column.sd) for x in below[~np.isnan(below)])
    return close_means > 1


def _are_mean_and_sd(scores: Sequence[Floats], start: int, row: int) -> bool:
    """Whether a row and the next give the mean and the SD of some column, however rounded."""
    for values in scores:
        above = values[start:row][~np.isnan(values[start:row])]
        if above.size >= _FEWEST_ROWS and not np.isnan(values[row : row + 2]).any():
            column = _Column(above)
            if column.gives(values[row], above.mean()) and column.gives(values[row + 1], column.sd):
                return True
    return False


def _first_summary(
    foot: Foot, end: int, scores: Sequence[Floats], sought: Collection[str], closely: bool
) -> int | None:
    """Return the frame's row at which a file's summaries start. Its rows stop before `end`."""
    count, start = len(foot.rows), end - foot.size
    for index, cells in enumerate(foot.rows):
        row = end - count + index
        if row - start < 2 or index == 0:
            continue
        same_person = foot.key is not None and cells[foot.key] == foot.rows[index - 1][foot.key]
        if same_person:
            continue
        label = _label(cells, foot, sought)
        rest = foot.rows[index + 1 :]
        is_last = all(any(_label(each, foot, sought)) for each in rest)
        if label.is_summary and is_last:
            return row
        hinted = label.out_of_form and is_last
        is_set_off = foot.lines[index] - foot.lines[index - 1] > 1 and 0 < len(rest) < 6
        if is_set_off and _are_mean_and_sd(scores, start, row):
            return row
        if (hinted or (closely and len(rest) < 6)) and _summarises(scores, start, row, hinted):
            return row
    return None


def _summary_rows(frame: Frame, table: Table, feet: Sequence[Foot], sought: set[str]) -> Bools:
    columns = frame.columns
    others = (column for name, column in columns.items() if name != table.id_column)
    scores = [as_mixed(column).numbers for column in others if not isinstance(column, Labels)]
    rows, end = np.zeros(frame.size, bool), 0
    for foot in feet:
        end += foot.size
        # Where no label hints at it, only a short list of people is worth the search.
        closely = foot.size <= _MOST_ROWS and len(feet) <= 20
        if closely or any(_label(foot.rows[-1], foot, sought)):
            first = _first_summary(foot, end, scores, sought, closely)
            rows[end if first is None else first : end] = True
    ids = columns.get(table.id_column)
    if isinstance(ids, Labels):
        named = {x for x in ids.levels if x.casefold() not in sought and names_a_statistic(x)}
        # Excel's subtotals give each person a second ID, as in "7 Average". More would be names.
        if len(named) <= len(ids.levels) // 2 + 1 < len(ids.levels):
            rows |= ids.among(named)
    return rows


class Clues(NamedTuple):
    """Each file's foot, the origins of rows labelled as statistics, and the plan's own levels."""

    feet: Sequence[Foot]
    labelled: Sequence[int]
    levels: Collection[str]


def settle_footers(
    frame: Frame, table: Table, clues: Clues, inquiry: Inquiry
) -> tuple[Bools, str | None]:
    """Return the rows that look like summaries, and the answer about them if there is one."""
    # A level that the plan picks out is data. An ID that it names may be one that it drops.
    sought = {level.casefold() for level in clues.levels}
    rows = _summary_rows(frame, table, clues.feet, sought)
    if clues.labelled:
        rows |= np.isin(frame.origins, clues.labelled)
    if not rows.any():
        return rows, None
    statements = {
        "drop": f"Rows of means or totals in the files of {table.name} are left out.",
        "keep": f"Rows that look like means or totals in the files of {table.name} are data.",
    }
    answer = inquiry.answers.choice(table.name, "summary_rows", statements)
    if answer is None:
        count = int(rows.sum())
        these = "this row looks" if count == 1 else f"{count:,} rows from here on look"
        message = f"{these} like a summary of the data, such as rows of totals, means or SDs."
        options = [
            Option("such rows are summaries", "summary_rows", "drop"),
            Option("they are participants' own", "summary_rows", "keep"),
        ]
        question = Question(table.name, inquiry.place(frame, rows), message, options)
        inquiry.doubt(Doubt(question, [removing(frame, rows)], about_rows=True))
    return rows, answer
