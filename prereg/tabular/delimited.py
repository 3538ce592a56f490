"""CSV, TSV and the like. Files with the same header are parsed together, in one call."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from prereg.errors import InputError, Place, refuse
from prereg.tabular.cells import END, FILE, FIRST, ROW, Cells, Options, above_header, without_filler
from prereg.tabular.header import SEARCHED, Header, Want, extra_header_rows, find_header

_SEPARATORS = (";", "\t", ",", "|")
_HEAD = 1_000_000
_BEYOND, _NEXT_FILE = " beyond", "\x1e"


class _Layout(NamedTuple):
    """`preamble` is all before the first row of data. `shift` is 1 if R left a column unheaded."""

    preamble: bytes
    header: Header
    separator: str
    extra: int
    shift: int


def _utf8(data: bytes, file: str, encoding: str) -> bytes:
    if data.isascii() and not encoding:
        return data
    from charset_normalizer import from_bytes

    # The three encodings are told apart by whether they decode, so the text isn't scored.
    choices = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(
        data, 1, 1, threshold=1, cp_isolation=choices, preemptive_behaviour=False
    ).best()
    if match is None:
        raise refuse(
            Place(file),
            f"the file isn't text in {encoding or 'UTF-8, UTF-16 or cp1252'}.",
            'Save it as "CSV UTF-8".',
        )
    return str(match).encode()


def _records(head: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """The first rows, each with the position at which it ends."""
    stream = io.StringIO(head, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=separator != " ")
    try:
        for cells in islice(reader, SEARCHED + 20):
            yield cells, stream.tell()
    except csv.Error:
        return


def _layout(data: bytes, file: str, want: Want, options: Options) -> _Layout:
    head = data[:_HEAD].decode(errors="ignore")
    stated = "\t" if options.separator == "tab" else options.separator
    tried = [
        (find_header((cells for cells, _ in _records(head, each)), want), each)
        for each in ([stated] if stated else [*_SEPARATORS, *[" "] * (len(want.required) > 1)])
    ]
    header, separator = max(
        tried, key=lambda x: (not x[0].lacking, len(x[0].columns), len(x[0].headings))
    )
    header.check(Place(file))
    records = list(islice(_records(head, separator), header.row, header.row + 20))
    following = [cells for cells, _ in records[1:]]
    extra = extra_header_rows(following)
    end = records[extra][1]
    rows = [cells for cells in following if cells]
    # R's write.table gives row names no heading, and writes an empty last cell as "" or NA.
    lines = [head[a:b].rstrip("\r\n") for (_, a), (cells, b) in pairwise(records) if cells]
    unheaded = (
        head[end : end + 1] == '"'
        and all(len(cells) == len(header.headings) + 1 for cells in rows)
        and len({cells[0] for cells in rows}) == len(rows)
        and not all(line.endswith(separator) for line in lines)
    )
    return _Layout(head[:end].encode(), header, separator, extra, int(unheaded))


def _occurrences(bodies: list[memoryview], character: str) -> int:
    arrays = (np.frombuffer(body, np.uint8) for body in bodies)
    pieces = (x[i : i + 2**18] for x in arrays for i in range(0, x.size, 2**18))
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _short_rows(layout: _Layout, body: memoryview, file: str) -> int:
    """Counts rows with too few cells, and refuses stray quotes that have swallowed whole rows."""
    gaps, short = len(layout.header.headings) + layout.shift - 1, 0
    lines = bytes(body).decode().split("\n")
    reader, start = csv.reader((line + "\n" for line in lines), delimiter=layout.separator), 0
    with suppress(csv.Error):
        for cells in reader:
            own = lines[start : reader.line_num]
            if gaps and own[1:] and all(line.count(layout.separator) == gaps for line in own):
                raise _stray_quote(Place(file, layout.preamble.count(b"\n") + start + 1, 1))
            short += len(cells) <= gaps and "".join(cells).strip() not in ("", END)
            start = reader.line_num
    return short


def _stray_quote(place: Place) -> InputError:
    return refuse(
        place,
        "a quotation mark is out of place, so the rows can't be told apart.",
        "Close or remove it, or save the file again from a spreadsheet.",
    )


def _parse(layout: _Layout, bodies: list[memoryview], files: list[str]) -> pl.DataFrame:
    header, separator = layout.header, layout.separator.encode()
    width = len(header.headings) + layout.shift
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
        return _numbered(frame, ends.arg_true().to_list(), header.row + layout.extra + 2)
    for body, file in zip(bodies, files, strict=True) if len(files) > 1 else ():
        _parse(layout, [body], [file])
    lines = enumerate(bytes(bodies[0]).split(b"\n"), layout.preamble.count(b"\n") + 1)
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


class Reader:
    """Takes files one at a time, and parses them once it has them all."""

    def __init__(self, want: Want, options: Options, skipped: Counter[str]) -> None:
        self.want, self.options, self.skipped = want, options, skipped
        self._groups: dict[bytes, tuple[_Layout, list[memoryview], list[str]]] = {}

    def add(self, data: bytes, file: str) -> None:
        data = _utf8(data, file, self.options.encoding)
        if b"\n" not in data[:_HEAD]:
            data = data.replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
        if len(data) < 10_000 and data.strip(b' \t\r\n,;"') in (b"", END.encode()):
            self.skipped["empty files"] += 1
            return
        recent = islice(reversed(self._groups), 8)
        preamble = next((each for each in recent if data.startswith(each)), None)
        if preamble is None:
            layout = _layout(data, file, self.want, self.options)
            preamble = layout.preamble
            self._groups.setdefault(preamble, (layout, [], []))
        layout, bodies, files = self._groups[preamble]
        self.skipped += above_header(layout.header, layout.extra)
        bodies.append(memoryview(data)[len(preamble) :])
        files.append(file)

    def _table(self, layout: _Layout, bodies: list[memoryview], files: list[str]) -> Cells:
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
        gaps = frame.height * (len(layout.header.headings) + layout.shift - 1)
        if (
            _occurrences(bodies, layout.separator) < gaps
            or _occurrences(bodies, "\n") > beyond.len()
        ):
            short = sum(_short_rows(layout, *each) for each in zip(bodies, files, strict=True))
        return cells._replace(frame=frame, short=short)

    def tables(self) -> list[Cells]:
        """One for each separator, so that all its files settle the decimal mark together."""
        alike: dict[object, list[Cells]] = {}
        for key in list(self._groups):
            cells = self._table(*self._groups.pop(key))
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
    return parts[0]._replace(frame=frame, files=files, others=headers, short=short)
