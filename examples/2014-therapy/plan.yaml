prereg: 1
title: Do two therapies for depression differ?
notes: >-
  From Dienes (2014), on figures from Watson et al. (2003). The paper rounds the limits of H1
  from 12.53 and -11.45 to 13 and -11, and prints B = 0.36 and 0.29.
threshold: 3
likelihood: normal

quantities:
  <therapy>_<time>:
    for_each: {therapy: [cbt, pet], time: [before, after]}
    label: Depression <time> <therapy>
    unit: BDI points
  <therapy>:
    for_each: {therapy: [cbt, pet]}
    label: Improvement with <therapy>
    unit: BDI points
    is: <therapy>_before - <therapy>_after
  difference: {label: The advantage of CBT, unit: BDI points, is: cbt - pet}

tests:
  cbt_better:
    hypothesis: CBT is better than process-experiential therapy.
    effect: difference
    predict: positive
    h1:
      distribution: uniform
      maximum: cbt
      because: At worst the other therapy does nothing.
  either_better:
    hypothesis: One of the therapies is better.
    effect: difference
    predict: either
    h1:
      distribution: uniform
      lower: -pet
      upper: cbt
      because: At worst one of the two does nothing.
