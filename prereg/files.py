"""Reading users' files within limits, and writing files whole or not at all."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from prereg import limits
from prereg.errors import MachineError, Place, refuse

Location = str | os.PathLike[str]
PLAN, LOCK, OBSERVED, RESULTS = "plan.yaml", "plan.lock", "observed.yaml", "results.json"


def read_bytes(path: Path, most: int) -> bytes:
    place = Place(str(path))
    try:
        if not path.is_file():
            raise refuse(place, "there is no such file.", "Check its name and folder.")
        if path.stat().st_size > most:
            raise refuse(
                place, f"the file is larger than {most // 10**6:,} MB.", "See docs/limits.md."
            )
        return path.read_bytes()
    except OSError as error:
        raise refuse(
            place, f"the file can't be read: {error.strerror}.", "Check its name and permissions."
        ) from None


def decode_text(data: bytes, file: str) -> str:
    """UTF-8 only: a fingerprint mustn't rest on a guessed encoding."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise refuse(
            Place(file, data.count(b"\n", 0, error.start) + 1, 1),
            "the file isn't saved as UTF-8 text.",
            'In your editor choose "Save as", with the encoding UTF-8.',
        ) from None


def read_text(path: Path, most: int = limits.YAML_BYTES) -> str:
    return decode_text(read_bytes(path, most), str(path))


def write_files(contents: Mapping[Path, str | bytes]) -> list[Path]:
    """Writes every file aside before it replaces any, so an interruption spoils none."""
    drafts = {path: path.with_name(f".{path.name}.{os.urandom(4).hex()}") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("xb") as draft:
                draft.write(content.encode() if isinstance(content, str) else content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, draft_path in drafts.items():
            draft_path.replace(path)
    except OSError as error:
        raise MachineError(
            f"{path} can't be written: {error.strerror}.\n"
            "  Close any program that has it open, or choose another folder."
        ) from None
    finally:
        for draft_path in drafts.values():
            with suppress(OSError):
                draft_path.unlink()
    return list(contents)


def refuse_existing(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise refuse(Place(str(path)), "this file exists already.", "Choose an empty folder.")
