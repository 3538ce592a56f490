prereg: 1
title: Does openness raise satisfaction only through fantasy?
notes: >-
  An imaginary study from Dienes (2019), which prints B = 1.62 and RR [0, 0.5] for the direct
  path. The paper gives no figures for the two indirect paths, and takes them as shown. Those
  here are made up, so that their product is the total effect less the direct one.
threshold: 3
likelihood: normal

quantities:
  to_fantasy: {label: The slope of fantasy on openness}
  from_fantasy: {label: The slope of satisfaction on fantasy}
  direct: {label: The direct effect of openness}
  total: {label: The total effect of openness}

tests:
  <path>:
    for_each:
      - {path: to_fantasy, claim: Open people have richer fantasies.}
      - {path: from_fantasy, claim: Richer fantasies bring more satisfaction.}
    hypothesis: <claim>
    effect: <path>
    predict: positive
    h1:
      ratio_of_scales: {outcome: [1, 7], predictor: [1, 7]}
      because: Both are rated on scales of the same length.
  direct:
    hypothesis: Openness raises satisfaction in other ways too.
    effect: direct
    predict: positive
    h1:
      distribution: uniform
      total_effect: total
      because: The direct effect is a part of the total.

mediations:
  fantasy: {first: to_fantasy, second: from_fantasy, direct: direct}
