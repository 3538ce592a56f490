"""CSV, TSV and the like."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TextIO

from prereg.base.errors import InputError, Place, refuse
from prereg.base.numerals import read_number
from prereg.data.files.cells import Block, OpenFile, Options, UnevenRow
from prereg.data.files.header import Header, Want
from prereg.data.files.layout import (
    HEAD_LINES,
    TextLayout,
    as_utf8,
    find_layout,
    find_separator,
    split_rows,
)
from prereg.data.files.uneven import Profile, Reading, judge

# Characters read at a time. As cells they take ten times the memory, which should fit the cache.
_BLOCK = 32_000
_PROFILED_ROWS = 300


def _stray_quote(place: Place) -> InputError:
    return refuse(
        place,
        "a quotation mark is out of place, so the rows can't be told apart.",
        "Close or remove it, or save the file again from a spreadsheet.",
    )


class _Body:
    """The rows under one file's header."""

    def __init__(self, stream: TextIO, file: str, layout: TextLayout) -> None:
        self.stream, self.file, self.layout = stream, file, layout
        self.separator, self.headed = layout.separator, len(layout.header.headings)
        self.width = max(self.headed, layout.usual_width)
        self.line = layout.lines + 1
        self.uneven: list[UnevenRow] = []
        self._profiles = [Profile.of(())] * self.width

    def __iter__(self) -> Iterator[Block]:
        while text := self.stream.read(_BLOCK):
            text = (text + self.stream.readline()).removesuffix("\n")
            yield self._regular(text) or self._irregular(text)

    def _regular(self, text: str) -> Block | None:
        """Return the block if each line is one whole row, which is quick to take apart."""
        lines = range(self.line, self.line + text.count("\n") + 1)
        if '"' in text:
            try:
                rows = list(split_rows(iter(text.split("\n")), self.separator, strict=True))
            except csv.Error:
                return None
            if len(rows) != len(lines) or set(map(len, rows)) != {self.width}:
                return None
            block = Block.of_rows(rows, self.width, lines)
        else:
            # With no quotation mark, splitting is all that csv would do. Line ends become cells.
            marked = text.replace("\n", f"{self.separator}\n{self.separator}")
            block = Block([*marked.split(self.separator), "\n"], self.width + 1, lines)
            if len(block.cells) != block.width * len(lines):
                return None
            if block.column(self.width).count("\n") != len(lines):
                return None
        if any(any(block.column(index)) for index in range(self.headed, self.width)):
            return None
        self.line = lines.stop
        return block

    def _irregular(self, text: str) -> Block:
        """Return the block with every row at the header's width, and note those in doubt."""
        lines, rows = zip(*self._rows(deque(io.StringIO(text + "\n"))), strict=True)
        regular = [row for row in rows if len(row) == self.width][:_PROFILED_ROWS]
        odd = [(line, row) for line, row in zip(lines, rows, strict=True) if self._is_odd(row)]
        if regular and odd:
            self._profiles = [Profile.of(column) for column in zip(*regular, strict=True)]
        for line, row in odd:
            self._judge(line, row)
        padding = [""] * self.width
        return Block.of_rows(((row + padding)[: self.width] for row in rows), self.width, lines)

    def _is_odd(self, row: list[str]) -> bool:
        if "".join(row[self.headed :]).strip():
            return True
        return len(row) not in (self.width, self.layout.usual_width) and bool("".join(row).strip())

    def _judge(self, line: int, row: list[str]) -> None:
        profiles = self._profiles[: self.headed] if len(row) == self.width else self._profiles
        reading = judge(row, profiles, self.layout.header.columns.values())
        if reading is Reading.IMPOSSIBLE:
            raise refuse(
                Place(self.file, line, 1),
                "this row has more cells than the header.",
                "Put any value that holds the separator, such as 0,59, in quotation marks.",
            )
        if reading is Reading.DOUBTFUL:
            self.uneven.append(UnevenRow(line, too_long=len(row) > self.width))

    def _rows(self, waiting: deque[str]) -> Iterator[tuple[int, list[str]]]:
        """Yield each row with its line. A quoted cell may run on past the waiting lines."""
        taken: list[str] = []

        def feed() -> Iterator[str]:
            while line := waiting.popleft() if waiting else self.stream.readline():
                taken.append(line)
                yield line

        reader = split_rows(feed(), self.separator, strict=True)
        while waiting:
            try:
                row = next(reader)
            except csv.Error:
                waiting.extendleft(reversed(taken[1:]))
                del taken[1:]
                row = self._with_stray_quote(taken[0])
                reader = split_rows(feed(), self.separator, strict=True)
            if self._swallows_rows(taken):
                raise _stray_quote(Place(self.file, self.line, 1))
            yield self.line, row
            self.line += len(taken)
            taken.clear()

    def _with_stray_quote(self, line: str) -> list[str]:
        """Return a line's cells with its odd quotation mark as text, if that gives a whole row."""
        line = line.removesuffix("\n")
        lenient = next(split_rows(iter([line]), self.separator, strict=False))
        for row in (line.split(self.separator), lenient):
            if len(row) == self.layout.usual_width:
                return row
        raise _stray_quote(Place(self.file, self.line, 1))

    def _swallows_rows(self, lines: Sequence[str]) -> bool:
        """Return whether the lines of one row would each pass for a row of data."""
        if len(lines) < 2 or self.width < 2:
            return False
        rows = [line.split(self.separator) for line in lines]
        whole = all(len(row) == self.layout.usual_width for row in rows)
        return whole and all(any(read_number(cell) is not None for cell in row) for row in rows)


class TextReader:
    """Opens text files. Those that start with the same header share the search for it."""

    def __init__(self, want: Want, options: Options) -> None:
        self.want, self.options = want, options
        self._by_first_line: dict[str, tuple[Header, str]] = {}

    def open(self, data: bytes, file: str, skipped: Counter[str]) -> OpenFile | None:
        """Return the file with its header found, or None if it is empty."""
        data = as_utf8(data, file, self.options.encoding)
        if len(data) < 10_000 and data.strip(b' \t\r\n,;"') in (b"", b"END OF FILE"):
            return None
        stream = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        head = list(islice(stream, HEAD_LINES))
        found = self._by_first_line.get(head[0]) or find_separator(head, self.want, self.options)
        header, separator = found[0].checked(file), found[1]
        if header.row == 0 and head[0].count('"') % 2 == 0:
            self._by_first_line[head[0]] = found
        layout = find_layout(head, header, separator, skipped)
        stream.seek(0)
        for _ in range(layout.lines):
            stream.readline()
        body = _Body(stream, file, layout)
        return OpenFile(file, layout.header, body, separator, uneven=body.uneven)
