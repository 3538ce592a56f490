"""How a text file is laid out: its encoding, its separator and where its rows start."""

import csv
import io
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from prereg.errors import Place, refuse
from prereg.tabular.cells import Options
from prereg.tabular.header import SEARCHED, Header, Want, extra_header_rows, find_header

_SEPARATORS = (";", "\t", ",", "|")
_HEAD = 1_000_000


class Layout(NamedTuple):
    """`preamble` is all before the first row of data. `shift` is 1 if R left a column unheaded."""

    preamble: bytes
    header: Header
    separator: str
    extra: int
    shift: int
    # The line of the first row to parse.
    line: int

    @property
    def width(self) -> int:
        return len(self.header.headings) + self.shift


def as_utf8(data: bytes, file: str, encoding: str) -> bytes:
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


def find_layout(data: bytes, file: str, want: Want, options: Options) -> Layout:
    head = data[:_HEAD].decode(errors="ignore")
    stated = "\t" if options.separator == "tab" else options.separator
    # The first is tried even if absent, since a file may have just one column.
    candidates = [*_SEPARATORS, *[" "] * (len(want.required) > 1)]
    candidates[1:] = [each for each in candidates[1:] if each in head]
    tried = [
        (find_header((cells for cells, _ in _records(head, each)), want), each)
        for each in ([stated] if stated else candidates)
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
    preamble = head[:end].encode()
    return Layout(preamble, header, separator, extra, int(unheaded), preamble.count(b"\n") + 1)
