"""python benchmarks [evidence] [targets] [scaling] [refusals] prints Markdown tables."""

import sys
import tempfile
from pathlib import Path

import evidence
import features
import numpy as np
import refusals

wanted = sys.argv[1:] or ["evidence", "targets", "scaling", "refusals"]
# Unseeded, so that no run is on inputs that the code was tuned to.
rng = np.random.default_rng()
with tempfile.TemporaryDirectory() as folder:
    if "evidence" in wanted:
        evidence.main(rng)
    if parts := [getattr(features, name) for name in ("targets", "scaling") if name in wanted]:
        features.main(Path(folder), rng, parts)
    if "refusals" in wanted:
        refusals.main(Path(folder))
