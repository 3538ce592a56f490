"""CSV, TSV and the like. Files with the same header are parsed together, in one call."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import polars as pl

from prereg.errors import InputError, Place, refuse
from prereg.tabular.cells import END, FILE, FIRST, ROW, Cells, Options, above_header, without_filler
from prereg.tabular.header import Header, Want
from prereg.tabular.layout import Layout, as_utf8, find_layout

# Text is parsed about this many bytes at a time, since as cells it takes far more memory.
_BLOCK = 4_000_000
_BEYOND, _NEXT_FILE = " beyond", "\x1e"


def _occurrences(bodies: list[memoryview], character: str) -> int:
    found = (np.frombuffer(body, np.uint8) == ord(character) for body in bodies)
    return int(sum(map(np.count_nonzero, found)))


def _short_rows(layout: Layout, body: memoryview, file: str) -> int:
    """Counts rows with too few cells, and refuses stray quotes that have swallowed whole rows."""
    gaps, short = layout.width - 1, 0
    lines = bytes(body).decode().split("\n")
    reader, start = csv.reader((line + "\n" for line in lines), delimiter=layout.separator), 0
    with suppress(csv.Error):
        for cells in reader:
            own = lines[start : reader.line_num]
            if gaps and own[1:] and all(line.count(layout.separator) == gaps for line in own):
                raise _stray_quote(Place(file, layout.line + start, 1))
            short += len(cells) <= gaps and "".join(cells).strip() not in ("", END)
            start = reader.line_num
    return short


def _stray_quote(place: Place) -> InputError:
    return refuse(
        place,
        "a quotation mark is out of place, so the rows can't be told apart.",
        "Close or remove it, or save the file again from a spreadsheet.",
    )


def _parse(layout: Layout, bodies: list[memoryview], files: list[str]) -> pl.DataFrame:
    header, separator = layout.header, layout.separator.encode()
    width = layout.width
    # One column more than the header shows rows that are too long, and where each file ends.
    pieces: list[bytes | memoryview] = [separator.join(b"%d" % i for i in range(width + 1)) + b"\n"]
    for body in bodies:
        unfinished = len(body) and body[-1] != ord("\n")
        pieces += [body, b"\n" * unfinished + separator * width + _NEXT_FILE.encode() + b"\n"]
    places = {name: index + layout.shift for name, index in header.columns.items()}
    places |= {FIRST: 0, _BEYOND: width}
    try:
        frame = pl.read_csv(
            b"".join(pieces),
            separator=layout.separator,
            columns=sorted(set(places.values())),
            infer_schema=False,
            truncate_ragged_lines=True,
        ).select(pl.col(str(index)).alias(name) for name, index in places.items())
        ends = (frame[_BEYOND] == _NEXT_FILE).fill_null(False)
    except pl.exceptions.PolarsError:
        ends = pl.Series([False])
    if ends.sum() == len(files) and ends[-1]:
        return _numbered(frame, ends.arg_true().to_list(), layout.line)
    for body, file in zip(bodies, files, strict=True) if len(files) > 1 else ():
        _parse(layout, [body], [file])
    lines = enumerate(bytes(bodies[0]).split(b"\n"), layout.line)
    line = next((number for number, text in lines if text.count(b'"') % 2), 0)
    raise _stray_quote(Place(files[0], line, min(line, 1)))


def _numbered(frame: pl.DataFrame, ends: list[int], first_row: int) -> pl.DataFrame:
    """Adds each row's file and line, and removes the lines that mark the ends of files."""
    if len(ends) == 1:
        rows = frame.head(-1).with_row_index(ROW, first_row)
        return rows.with_columns(pl.lit(0, pl.UInt32).alias(FILE))
    mark = (pl.col(_BEYOND) == _NEXT_FILE).fill_null(False)
    starts = pl.Series([0, *(end + 1 for end in ends)], dtype=pl.Int64)
    frame = frame.with_row_index(ROW, first_row).with_columns(mark.cum_sum().alias(FILE))
    frame = frame.filter(~mark)
    return frame.with_columns(frame[ROW] - starts.gather(frame[FILE]))


def _blocks(data: bytes, start: int) -> Iterator[memoryview]:
    """Cuts at line ends that aren't inside quotation marks."""
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        quotes = data.count(b'"', start, end) if data.find(b'"', start, end) >= 0 else 0
        while quotes % 2 and (closing := data.find(b'"', end)) >= 0:
            later = data.find(b"\n", closing) + 1 or len(data)
            quotes, end = quotes + data.count(b'"', end, later), later
        yield memoryview(data)[start:end]
        start = end


class Reader:
    """Takes files one at a time, and parses them a block at a time, or at the end if `whole`."""

    def __init__(
        self, want: Want, options: Options, skipped: Counter[str], whole: bool = False
    ) -> None:
        self.want, self.options, self.skipped, self.whole = want, options, skipped, whole
        self._groups: dict[bytes, tuple[Layout, list[memoryview], list[str]]] = {}
        self._waiting = 0

    def add(self, data: bytes, file: str) -> Iterator[Cells]:
        data = as_utf8(data, file, self.options.encoding)
        if data.find(b"\n", 0, _BLOCK) < 0:
            data = data.replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
        if len(data) < 10_000 and data.strip(b' \t\r\n,;"') in (b"", END.encode()):
            self.skipped["empty files"] += 1
            return
        recent = islice(reversed(self._groups), 8)
        preamble = next((each for each in recent if data.startswith(each)), None)
        if preamble is None:
            layout = find_layout(data, file, self.want, self.options)
            preamble = layout.preamble
            self._groups.setdefault(preamble, (layout, [], []))
        layout, bodies, files = self._groups[preamble]
        self.skipped.update(above_header(layout.header, layout.extra))
        if len(data) > 2 * _BLOCK and not self.whole:
            for block in _blocks(data, len(preamble)):
                yield self._table(layout, [block], [file])
                layout = layout._replace(line=layout.line + _occurrences([block], "\n"))
            return
        bodies.append(memoryview(data)[len(preamble) :])
        files.append(file)
        self._waiting += len(data)
        if self._waiting > _BLOCK and not self.whole:
            yield from self.tables()

    def _table(self, layout: Layout, bodies: list[memoryview], files: list[str]) -> Cells:
        cells = Cells(_parse(layout, bodies, files), layout.header, files, layout.separator)
        beyond = cells.frame[_BEYOND]
        if beyond.count() and (long := (beyond.str.strip_chars() != "").arg_true()).len():
            raise refuse(
                cells.place(long[0]),
                "this row has more cells than the header.",
                "Put any value that holds the separator, such as 0,59, in quotation marks.",
            )
        frame, short = without_filler(cells.frame.drop(_BEYOND), layout.header, self.skipped), 0
        # Two counts show whether the rows need a slower look, one by one.
        gaps = frame.height * (layout.width - 1)
        if (
            _occurrences(bodies, layout.separator) < gaps
            or _occurrences(bodies, "\n") > beyond.len()
        ):
            short = sum(_short_rows(layout, *each) for each in zip(bodies, files, strict=True))
        return cells._replace(frame=frame, short=short, size=sum(map(len, bodies)))

    def tables(self) -> list[Cells]:
        """One for each separator, so that all its files settle the decimal mark together."""
        alike: dict[object, list[Cells]] = {}
        groups, self._groups, self._waiting = self._groups.values(), {}, 0
        for cells in (self._table(*group) for group in groups if group[1]):
            alike.setdefault((cells.separator, frozenset(cells.frame.columns)), []).append(cells)
        return [_merged(parts) if parts[1:] else parts[0] for parts in alike.values()]


def _merged(parts: list[Cells]) -> Cells:
    frames = []
    files: list[str] = []
    headers: dict[int, Header] = {}
    for cells in parts:
        own = pl.col(FILE) + len(files), pl.col(ROW).cast(pl.Int64)
        frames.append(cells.frame.with_columns(own).select(parts[0].frame.columns))
        headers |= dict.fromkeys(range(len(files), len(files) + len(cells.files)), cells.header)
        files += cells.files
    frame, short = pl.concat(frames, rechunk=True), sum(cells.short for cells in parts)
    return parts[0]._replace(
        frame=frame, files=files, others=headers, short=short, size=sum(x.size for x in parts)
    )
