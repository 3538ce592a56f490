"""Puts dates and times in order, as they are commonly written."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from prereg.base.arrays import Floats

_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y-%b-%d", "%Y_%b_%d", "%d.%m.%Y"),
    *("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y", "%b %d %Y"),
    # The rest put the day or the month first.
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
)
_STAMP = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?P<day>.{6,20}?)
    (?:(?:,?\ |t|_)(?P<hour>\d\d?)(?:[:h]|(?<=_\d\d))(?P<minute>\d\d)
        (?:[:.](?P<second>\d\d(?:\.\d+)?))?\ ?(?P<half>[ap]m)?
        \ ?(?P<zone>[a-z]{1,5})?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?
        (?:\ \(.*\))?
    )?""",
    re.VERBOSE,
)
_SHORT_YEAR = re.compile(r"^(\d\d?[./-]\d\d?[./-])(\d\d)$")
# Hours east of Greenwich, for the zones that survey tools name.
_ZONES = {"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "aest": 10, "aedt": 11}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}


@lru_cache(maxsize=4096)
def _midnights(day: str) -> list[float]:
    """Return the day's start in seconds by each format, or NaN where that doesn't fit."""
    found = [np.nan] * len(_FORMATS)
    for index, layout in enumerate(_FORMATS):
        with suppress(ValueError):
            moment = datetime.strptime(_SHORT_YEAR.sub(r"\g<1>20\2", day), layout)
            if moment.year >= 1900:
                found[index] = moment.replace(tzinfo=UTC).timestamp()
    return found


def _time_of_day(stamp: re.Match[str]) -> float:
    """Return the seconds since midnight at Greenwich."""
    hour, minute = int(stamp["hour"] or 0), int(stamp["minute"] or 0)
    if stamp["half"]:
        hour = hour % 12 + (12 if stamp["half"] == "pm" else 0)
    east = 60 * _ZONES.get(stamp["zone"], 0)
    if stamp["sign"]:
        east = int(stamp["sign"] + "1") * (60 * int(stamp["hours"]) + int(stamp["minutes"] or 0))
    return 60 * (60 * hour + minute - east) + float(stamp["second"] or 0)


def _ranks(moments: Floats) -> Floats:
    ranks = np.unique(moments, return_inverse=True)[1] + 1.0
    return np.where(np.isnan(moments), np.nan, ranks)


def ranked(texts: Sequence[str]) -> Floats | None:
    """Return each date's rank, with NaN for what isn't a date.

    Return None if the order depends on whether the day or the month comes first.
    """
    stamps = [_STAMP.fullmatch(" ".join(text[:100].lower().split())) for text in texts]
    days: dict[str, int] = {}
    day_of = [days.setdefault(stamp["day"] if stamp else "", len(days)) for stamp in stamps]
    times = np.array([_time_of_day(stamp) if stamp else 0.0 for stamp in stamps])
    by_format = np.array([_midnights(day) for day in days]).reshape(-1, len(_FORMATS)).T
    fitted = np.isfinite(by_format).sum(axis=1)
    readings = [_ranks(each[day_of] + times) for each in by_format[fitted == fitted.max()]]
    agree = all(np.array_equal(each, readings[0], equal_nan=True) for each in readings)
    return readings[0] if agree else None
