prereg: 1
title: Are two word lists matched for height?
notes: >-
  From Dienes (2014), on figures from Guo et al. (2013). The paper prints B = 0.83, having
  rounded the SE from 0.429 to 0.43.
threshold: 3
likelihood: normal

quantities:
  <what>_<list>:
    for_each: {what: [size, height], list: [big, small]}
    label: Rated <what> of <list> objects
    unit: points
  <what>:
    for_each: {what: [size, height]}
    label: The difference in <what>
    unit: points
    is: <what>_big - <what>_small

tests:
  taller:
    hypothesis: The big objects are also taller.
    effect: height
    predict: positive
    h1:
      reference_effect: {of: size}
      because: The lists could differ in height by about as much as in size.
