"""A progress bar for long work, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Takes each amount of work that is done.
Advance = Callable[[int], object]


@contextmanager
def progress(label: str, total: int, delay: float = 0.5) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}<{remaining}"
    with tqdm(desc=label, total=total, delay=delay, leave=False, bar_format=layout) as bar:
        yield bar.update
