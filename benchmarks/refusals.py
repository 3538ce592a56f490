"""Times the refusal of input past each limit, under caps on processor time and memory."""

import sys
from pathlib import Path

from measure import PREREG, command, row, table

sys.path.append(str(Path(__file__).parent.parent))

from tests.test_limits import CASES, prepared

# Address space is capped loosely, since libraries reserve far more than they use.
CAPPED = "sh", "-c", 'ulimit -t 10; ulimit -v 4000000; exec "$@"', "sh"


def main(folder):
    table("Past the limit on", "Seconds", "Peak MB")
    for name in CASES:
        elapsed, peak = command(*CAPPED, PREREG, *prepared(name, folder)[0], repeat=1, codes=(1, 2))
        row(name, f"{elapsed:.2f}", f"{peak:.0f}")
