"""Times calls and commands."""

import subprocess
import sys
import timeit
from pathlib import Path

from grid_baseline import grid_bayes_factor

PREREG = str(Path(sys.executable).with_name("prereg"))
# A small parent, since a child's peak memory starts from that of the process that spawns it.
_LAUNCH = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


def seconds(call, repeat=5):
    return min(timeit.repeat(call, "import gc; gc.enable()", number=1, repeat=repeat))


def yardstick():
    return seconds(lambda: [grid_bayes_factor(114, 21, 30, 56) for _ in range(300)], 7) / 300


def command(*arguments, repeat=3, codes=(0,)):
    """The least seconds, and the peak MB."""
    runs = []
    for _ in range(repeat):
        out = subprocess.check_output([sys.executable, "-S", "-c", _LAUNCH, *map(str, arguments)])
        elapsed, peak, code = map(float, out.split())
        assert code in codes, arguments
        runs.append((elapsed, peak))
    return min(runs)


def table(*headings):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
