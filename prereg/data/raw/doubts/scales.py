"""Finds files whose numbers are on another scale than the rest, as seconds are beside ms."""

import numpy as np

from prereg.base.arrays import Bools, Floats, Integers
from prereg.base.errors import quoted
from prereg.data.answers import Option, Question
from prereg.data.raw.frame import Frame
from prereg.data.raw.inquiry import Inquiry, files_of

_SAMPLED_ROWS = 12
_FEWEST_VALUES = 5
# Percentages are 100 times proportions, and ms are 1,000 times seconds.
_RATIO = 40


def _on_a_smaller_scale(values: Floats, files: Integers) -> Bools:
    """Return the rows of files whose typical value is far below those of all the other files."""
    starts = np.flatnonzero(np.diff(files, prepend=-1))
    rows = starts[:, None] + np.arange(_SAMPLED_ROWS)
    inside = rows < np.append(starts[1:], files.size)[:, None]
    samples = np.where(inside, np.abs(values[np.minimum(rows, files.size - 1)]), np.nan)
    samples = np.sort(np.where(samples > 0, samples, np.nan))
    # A condition or a count of errors can be of any size, but takes few values in one file.
    varied = (np.diff(samples) > 0).sum(axis=1) + 1 >= _FEWEST_VALUES
    middles = np.count_nonzero(~np.isnan(samples), axis=1) // 2
    typical = samples[np.arange(starts.size), middles][varied]
    ordered = np.sort(typical)
    gaps = np.flatnonzero(ordered[1:] > _RATIO * ordered[:-1])
    if not gaps.size:
        return np.zeros(files.size, bool)
    small = typical <= ordered[gaps[-1]]
    # Running numbers, as of rows or responses, are whole in every file.
    if not (samples[varied][small] % 1 > 0).any():
        return np.zeros(files.size, bool)
    return np.isin(files, files[starts[varied][small]])


def ask_about_scales(frame: Frame, column: str, values: Floats, inquiry: Inquiry) -> None:
    """Ask about a column whose files seem to differ in their unit, unless an answer settles it."""
    rows = _on_a_smaller_scale(values, files_of(frame))
    statement = f"The files of {frame.root} all use the same units, though their sizes differ."
    if rows.any() and not inquiry.answers.choice(frame.root, "units", {"same": statement}):
        message = (
            f"{quoted(column)} is over {_RATIO} times smaller here than in other files, as "
            "seconds are beside ms."
        )
        option = Option("the unit is the same in every file", "units", "same")
        otherwise = "Otherwise convert the values, so that all of the files agree."
        question = Question(
            frame.root, inquiry.place(frame, rows, column), message, [option], otherwise
        )
        inquiry.ask(question)
