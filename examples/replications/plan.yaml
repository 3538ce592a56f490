prereg: 1
title: Three replications of a priming effect
notes: >-
  Made-up figures. The estimates are combined first, and one Bayes factor is computed from the
  combination. The original study sizes H1, and so isn't among them.
threshold: 6
likelihood: t

quantities:
  original: {value: 30, unit: ms, source: a made-up original study}
  lab_<k>:
    for_each: {k: [1, 2, 3]}
    label: Lab <k>
    unit: ms
  priming: {label: The priming effect, unit: ms, combine: [lab_1, lab_2, lab_3]}

tests:
  replicates:
    hypothesis: There is a priming effect.
    effect: priming
    predict: positive
    h1: {expected: original, because: These are direct replications.}
    h0: {sd: 2}
    plausible: [original / 2, original]
