"""Finds a raw table's files, and reads them into one frame."""

import glob
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from prereg import limits
from prereg.document.node import Node
from prereg.errors import Problems, listing, quoted, refuse
from prereg.files import read_bytes
from prereg.formula.labels import Labels
from prereg.observe.forms import FILE_KEYS
from prereg.plan.model import Table, stricter
from prereg.progress import progress
from prereg.raw import scrutiny
from prereg.raw.convert import convert, ranked_dates
from prereg.raw.frame import Frame, stacked
from prereg.results import Json
from prereg.tabular import delimited, typed
from prereg.tabular.cells import FILE, ROW, Cells, Options
from prereg.tabular.header import Want

FILE_NAME, ROW_NUMBER = "file_name", "row_number"
_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", *typed.SUFFIXES)


def _matches(node: Node, folder: Path) -> list[Path]:
    pattern = node.value.replace("\\", "/").replace("\0", "")
    named = folder / pattern
    try:
        if named.is_file():
            return [named]
        if named.is_dir():
            found = [path for path in named.iterdir() if path.suffix.lower() in _SUFFIXES]
        else:
            found = [folder / each for each in glob.glob(pattern, root_dir=folder, recursive=True)]
        # Excel and macOS leave such companions beside a file.
        found = [x for x in found if not x.name.startswith(("~$", ".")) and x.is_file()]
    except OSError:
        found = []
    if not found:
        remedy = "Give a file, a folder or a pattern such as data/*.csv, relative to this file."
        raise refuse(
            node.place, f"no data file matches {quoted(node.value)}.", remedy, private=True
        )
    return found


def _paths(table: Table, entry: Node, folder: Path) -> tuple[list[Path], int]:
    """The files, and their size in all."""
    if "files" not in entry.fields or entry.fields.keys() - set(FILE_KEYS):
        raise refuse(
            entry.start,
            f"{quoted(table.name)} is a raw table, so it takes only {listing(FILE_KEYS)}.",
            f"Write {table.name}: {{files: data/*.csv}}.",
        )
    named = {str(path): path for node in entry.each("files") for path in _matches(node, folder)}
    paths = [named[key] for key in sorted(named)]
    total = sum(path.stat().st_size for path in paths)
    if len(paths) > limits.DATA_FILES or total > limits.TABLE_BYTES:
        message = f"there are over {limits.DATA_FILES:,} files or {limits.TABLE_BYTES // 10**9} GB."
        raise refuse(entry.start, message, "Summarise the data first.")
    return paths, total


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _cells(
    table: Table, paths: list[Path], options: Options, skipped: Counter[str], hashes: dict[str, str]
) -> Iterator[Cells]:
    ours = (FILE_NAME, ROW_NUMBER)
    required = [key for key, need in table.needs.items() if not need.optional and key not in ours]
    want = Want(required, [key for key in table.needs if key not in required], list(table.spans))
    reader, digests = delimited.Reader(want, options, skipped), {}
    with ThreadPoolExecutor(1) as hasher:
        for path in paths:
            data = read_bytes(path, limits.TABLE_BYTES)
            file, suffix = str(path), path.suffix.lower()
            # A large file is hashed while it is parsed.
            digests[file] = hasher.submit(_digest, data) if len(data) > 10**6 else _digest(data)
            if suffix in (".xlsx", ".xls"):
                from prereg.tabular.workbook import read_workbook

                yield read_workbook(data, file, want, options, skipped)._replace(size=len(data))
            elif suffix in typed.SUFFIXES:
                yield typed.read_typed(data, file, suffix, want)._replace(size=len(data))
            else:
                yield from reader.add(data, file)
        yield from reader.tables()
    hashes |= {file: x if isinstance(x, str) else x.result() for file, x in digests.items()}


def _kinds(table: Table, cells: Cells) -> dict[str, str]:
    kinds = {key: need.kind for key, need in table.needs.items()}
    for ends, names in cells.header.spans.items():
        for key in names:
            kinds[key] = stricter(kinds.get(key, "label"), table.spans[ends])
    return kinds


def read_table(
    table: Table,
    entry: Node,
    folder: Path,
    levels: Mapping[str, frozenset[str]],
    problems: Problems,
) -> tuple[Frame, Json]:
    """The table, and a record of its files. A file is named only if it holds several people."""
    paths, total = _paths(table, entry, folder)
    options = Options(*(entry.get(key, "") for key in Options._fields))
    skipped: Counter[str] = Counter()
    hashes: dict[str, str] = {}
    parts, converted = [], []
    with progress(f"Reading {table.name}", total) as advance:
        for cells in _cells(table, paths, options, skipped, hashes):
            own = convert(cells, _kinds(table, cells), table, levels, options.decimal)
            if FILE_NAME in table.needs and FILE_NAME not in own:
                stems = [Path(file).stem for file in cells.files]
                own[FILE_NAME] = Labels(cells.frame[FILE].to_numpy().astype(int), ()).renamed(stems)
            # Only the places of rows are kept, for later messages.
            parts.append(cells._replace(frame=cells.frame.select(FILE, ROW)))
            converted.append(own)
            advance(cells.size)
    size = sum(cells.frame.height for cells in parts)
    if not parts:
        raise refuse(entry.start, f"the files of {quoted(table.name)} are empty.", "Check them.")
    scrutiny.check_files(parts, hashes)
    columns = {key: stacked([own.pop(key) for own in converted]) for key in list(converted[0])}
    for key, need in table.needs.items():
        if need.kind == "order" and isinstance(columns.get(key), Labels):
            columns[key] = ranked_dates(parts, key, columns[key])
    if ROW_NUMBER in table.needs:
        columns.setdefault(ROW_NUMBER, np.arange(1.0, size + 1))
    scrutiny.check_people(table, columns.get(table.participant))
    scrutiny.warn_of_codes(table, columns, problems)
    if table.participant == FILE_NAME:
        scrutiny.warn_of_shared_names(table, paths, problems)
    if short := sum(cells.short for cells in parts):
        message = f"{short:,} rows of {quoted(table.name)} have fewer cells than the header."
        remedy = "Their last columns are read as missing. Check that no cell was left out earlier."
        problems.warn(table.place, message, remedy)
    frame = Frame(columns, size, table.participant, spans=parts[0].header.spans)
    shared = len(paths) == 1 and table.participant != ROW_NUMBER and (frame.headcount() or 0) > 1
    record = {
        "name": paths[0].name if shared else None,
        "sha256": sorted(hashes.values()),
        "skipped": dict(sorted((+skipped).items())),
    }
    return frame, record
