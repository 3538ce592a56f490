prereg: 1
title: Is a cultural advantage in learning just motivation?
notes: >-
  From Dienes (2014), on figures from Fu et al. (2013). The paper prints B = 0.25. It also
  prints t = 1.31 for the local effect, which doesn't follow from 15 / 13; its B uses the SE, as
  this does.
threshold: 3
likelihood: normal

quantities:
  global: {label: The advantage on global structure, unit: ms}
  local: {label: The advantage on local structure, unit: ms}

tests:
  motivation:
    hypothesis: The advantage is as large for local as for global structure.
    effect: local
    predict: positive
    h1:
      distribution: normal
      mean: global
      sd: global.se
      because: Motivation would be blind to the kind of structure.
