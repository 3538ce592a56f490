prereg: 1
title: A trend and an interaction from cell summaries
notes: >-
  Made-up figures for two between-person experiments. A contrast is a weighted sum of cell
  means. Its weights are scaled so that it is in the raw units of the theory.
threshold: 3
likelihood: t

quantities:
  dose_<k>:
    for_each: {k: [0, 1, 2, 3]}
    label: Recall at dose <k>
    unit: words
  trend:
    label: The linear trend
    unit: words per dose
    is: (-3 * dose_0 - dose_1 + dose_2 + 3 * dose_3) / 10
    independent: true
    pooled: true

  <age>_<cue>:
    for_each: {age: [young, old], cue: [cued, free]}
    label: Recall by the <age>, <cue>
    unit: words
  benefit_<age>:
    for_each: {age: [young, old]}
    label: The benefit of cues to the <age>
    unit: words
    is: <age>_cued - <age>_free
    independent: true
  interaction:
    label: The extra benefit to the old
    unit: words
    is: (old_cued - old_free) - (young_cued - young_free)
    independent: true
    pooled: true

tests:
  dose:
    hypothesis: Recall rises with the dose.
    effect: trend
    predict: positive
    h1:
      maximum: (20 - dose_0) / 3
      because: At most, three doses take recall to all 20 words.
  cues:
    hypothesis: Cues help the young.
    effect: benefit_young
    predict: positive
    h1:
      expected: 0.5 * young_free.sd
      because: Earlier studies report only a Cohen's d, of about 0.5. The SD turns it into words.
    also: [jzs]
  age:
    hypothesis: Cues help the old more than the young.
    effect: interaction
    predict: positive
    h1:
      basic_effect: (benefit_young + benefit_old) / 2
      because: An effect is modulated by about its own size.
