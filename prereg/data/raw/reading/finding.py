"""Finds the files that the observations name for a table, and those that lie beside them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from prereg.base import limits
from prereg.base.errors import InputError, quoted, refuse
from prereg.base.files import is_study_file
from prereg.data.files.formats import READ
from prereg.data.files.header import plain_text
from prereg.source.node import Node

_WILDCARD = re.compile(r"[*?[]")
# Excel and macOS leave such companions beside a file.
_COMPANIONS = ("~$", ".")


class Found(NamedTuple):
    """Files `named` one by one, and those `swept` up by a folder or a pattern.

    `nearby` files would have been swept up but for their extension or subfolder. `ignored` are
    all the others there.
    """

    named: set[Path]
    swept: set[Path]
    nearby: set[Path]
    ignored: set[Path]

    @property
    def chosen(self) -> set[Path]:
        """The files that are to be read."""
        return self.named | self.swept


def _matches(name: str, pattern: str) -> bool:
    """Return whether a name fits a pattern, whatever their letter case and stray spaces."""
    name, pattern = plain_text(name).casefold(), plain_text(pattern).casefold()
    return name == pattern or fnmatchcase(name, pattern)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError:
        return []


def _subfolders(folder: Path) -> Iterator[Path]:
    """Yield the folder and all that are under it, but for hidden ones."""
    for parent, children, _ in os.walk(folder):
        children[:] = [name for name in children if not name.startswith((".", "__"))]
        yield Path(parent)


def _folders(start: Path, parts: Sequence[str]) -> list[Path]:
    """Return the folders that the parts of a pattern lead to."""
    folders = [start]
    for part in parts:
        if part == "**":
            folders = [under for folder in folders for under in _subfolders(folder)]
        else:
            folders = [child for folder in folders for child in _children(folder, part)]
    return folders


def _children(folder: Path, pattern: str) -> list[Path]:
    if os.path.isdir(folder / pattern):
        return [folder / pattern]
    visible = (entry for entry in _entries(folder) if not entry.name.startswith("."))
    return [Path(x.path) for x in visible if x.is_dir() and _matches(x.name, pattern)]


def _too_many(node: Node) -> InputError:
    message = f"there are over {limits.DATA_FILES:,} files or {limits.TABLE_BYTES // 10**9} GB."
    return refuse(node.start, message, "Give the data a folder of their own, or summarise them.")


def _sweep(folders: Iterable[Path], pattern: str | None, found: Found, node: Node) -> None:
    """Sort the files in and under these folders. With no pattern, any data file is wanted."""
    stem = (pattern or "*").rsplit(".", 1)[0]
    tops = set(folders)
    for folder in {under for top in tops for under in _subfolders(top)}:
        for entry in _entries(folder):
            path = Path(entry.path)
            if not entry.is_file() or is_study_file(path):
                continue
            wanted = _matches(entry.name, pattern) if pattern else path.suffix.lower() in READ
            if entry.name.startswith(_COMPANIONS):
                found.ignored.add(path)
            elif wanted and folder in tops:
                found.swept.add(path)
            elif _matches(path.stem, stem) or _matches(entry.name, stem):
                found.nearby.add(path)
            else:
                found.ignored.add(path)
        if sum(map(len, found)) > 2 * limits.DATA_FILES:
            raise _too_many(node)


def _find(node: Node, start: Path) -> Found:
    written = Path(node.value.replace("\\", "/").replace("\0", ""))
    found = Found(set(), set(), set(), set())
    if os.path.isfile(start / written):
        found.named.add(start / written)
        return found
    parents = _folders(start, written.parent.parts)
    if os.path.isdir(start / written):
        _sweep([start / written], None, found, node)
    elif written.name == "**":
        _sweep(_folders(start, written.parts), None, found, node)
    elif _WILDCARD.search(written.name):
        _sweep(parents, written.name, found, node)
    elif folders := _folders(start, written.parts):
        _sweep(folders, None, found, node)
    elif _WILDCARD.search(str(written)):
        _sweep(parents, written.name, found, node)
    else:
        entries = (entry for parent in parents for entry in _entries(parent))
        found.named.update(Path(x.path) for x in entries if _matches(x.name, written.name))
    if not (found.chosen or found.nearby):
        raise no_files(node)
    return found


def no_files(node: Node) -> InputError:
    """Return the error for a name or pattern that gives no data file."""
    remedy = "Give a file, a folder or a pattern such as data/*.csv, relative to this file."
    return refuse(node.place, f"no data file matches {quoted(node.value)}.", remedy, private=True)


def find_files(entry: Node, folder: Path) -> Found:
    """Return the files of one entry of the observations, each in just one class."""
    each = [_find(node, folder) for node in entry.each("files")]
    named, swept, nearby, ignored = (
        {Path(os.path.normpath(path)) for paths in kind for path in paths}
        for kind in zip(*each, strict=True)
    )
    chosen = named | swept
    if len(chosen) > limits.DATA_FILES or sum(map(os.path.getsize, chosen)) > limits.TABLE_BYTES:
        raise _too_many(entry)
    return Found(named, swept - named, nearby - chosen, ignored - chosen - nearby)
