prereg: 1
title: Is the effect too small to matter?
notes: >-
  The two cases of footnote 11 in Dienes (2014), with a prior of N(0, 1) and a null region of
  -0.1 to 0.1. The footnote prints 3.13 and 0.19; the exact values are 3.44 and 0.040. The
  verdicts here compare H1 with a uniform H0 over the same region.
threshold: 3
likelihood: normal

quantities:
  first: {label: The first effect}
  second: {label: The second effect}

tests:
  <case>:
    for_each: {case: [first, second]}
    hypothesis: The <case> effect is large enough to matter.
    effect: <case>
    predict: either
    h1: {sd: 1, because: It is the footnote's prior.}
    h0: {interval: [-0.1, 0.1]}
    null_region: [-0.1, 0.1]
