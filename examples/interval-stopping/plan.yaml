prereg: 1
title: Is a short test as hard as the long one?
notes: >-
  Made-up guesses and figures. Sampling goes on until the 95% interval is no wider than the null
  region, and wholly inside or outside it (Dienes, 2014, Table 3).
threshold: 3
likelihood: t

quantities:
  gap: {label: The gap between the two forms, unit: points}

tests:
  differ:
    hypothesis: The two forms differ by enough to matter.
    effect: gap
    predict: either
    h1: {maximum: 20, because: Forms that share most items won't differ by more.}
    h0: {interval: [-3, 3]}
    null_region: [-3, 3]

sampling: {minimum: 30, step: 10, maximum: 150, until: interval}
design:
  groups:
    everyone: {sd: {gap: 10}}
  scenarios:
    alike: {gap: 0}
    different: {gap: 7}
