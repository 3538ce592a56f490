"""Keeps report/parts/ in step with its reports, and touches no file there that prereg didn't write.

Both stages share the folder and its _variables.yml. A manifest has the digest of each file.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import yaml

from prereg.base import limits
from prereg.base.errors import InputError, Place, Problems, refuse
from prereg.base.files import read_bytes, read_text
from prereg.report.blocks import Document
from prereg.report.replacing import not_ours
from prereg.source.loader import load

FOLDER, VARIABLES = "parts", "_variables.yml"
_MANIFEST = ".prereg"


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


class PartsFolder:
    """The parts beside the reports in the folder `out`."""

    def __init__(self, out: Path) -> None:
        self.path, self._digests = out / FOLDER, dict[str, object]()
        with suppress(InputError, ValueError, TypeError, RecursionError):
            listed = json.loads(read_bytes(self.path / _MANIFEST, limits.LOCK_BYTES))
            self._digests = {name: x for name, x in dict(listed).items() if Path(name).name == name}

    def _is_ours(self, name: str) -> bool:
        with suppress(InputError):
            return self._digests.get(name) == _digest(
                read_bytes(self.path / name, limits.REPORT_BYTES)
            )
        return False

    def _check(self, name: str) -> None:
        path = self.path / name
        if not os.path.lexists(path) or self._is_ours(name):
            return
        if name not in self._digests:
            raise not_ours(path)
        message = "this part has been edited, so it won't be replaced."
        raise refuse(Place(str(path)), message, "Rename it to keep your changes, or delete it.")

    def _of(self, document: Document) -> set[str]:
        return {name for name in self._digests if name.startswith(f"{document.name}-")}

    def has(self, document: Document) -> bool:
        """Return whether the folder holds parts of this kind of report."""
        return any(os.path.exists(self.path / name) for name in self._of(document))

    def update(self, document: Document) -> tuple[dict[Path, str | bytes], list[Path]]:
        """Return the files to write, and the earlier parts that the report no longer has."""
        from prereg.report.writers.parts import to_parts

        files, variables = to_parts(document)
        for name in (*files, VARIABLES):
            self._check(name)
        sections = {}
        if (self.path / VARIABLES).exists():
            sections = load(
                read_text(self.path / VARIABLES, limits.REPORT_BYTES), VARIABLES, Problems()
            ).plain()
        sections = dict(sorted((sections | {document.name: variables}).items()))
        # Quoted, so that no reader takes 0.50 for a number and drops its zero.
        files[VARIABLES] = yaml.safe_dump(
            sections, default_style='"', allow_unicode=True, sort_keys=False, width=10**6
        )
        outdated = self._of(document) - files.keys()
        digests = {name: x for name, x in self._digests.items() if name not in outdated}
        digests |= {name: _digest(content) for name, content in files.items()}
        files[_MANIFEST] = json.dumps(digests, indent=0, sort_keys=True)
        removable = [self.path / name for name in outdated if self._is_ours(name)]
        return {self.path / name: content for name, content in files.items()}, removable
