"""The software that made a report."""

import hashlib
import platform
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import scipy

from prereg import __version__


@cache
def build_digest() -> str:
    """Tells one state of prereg's code from another, so that `verify` knows how much to expect."""
    digest = hashlib.sha256()
    pages = [x for x in Path(str(files("prereg.templates"))).iterdir() if x.is_file()]
    for paths in (Path(__file__).parent.glob("*.py"), Path(__file__).parent.glob("*/*.py"), pages):
        for path in sorted(paths, key=lambda each: each.parts[-2:]):
            if path.parent.name not in ("examples", "schemas") and path.name != "__init__.py":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def software() -> dict[str, str]:
    versions = {"prereg": __version__, "build": build_digest(), "Python": platform.python_version()}
    return versions | {"NumPy": np.__version__, "SciPy": scipy.__version__}
