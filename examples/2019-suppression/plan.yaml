prereg: 1
title: Does thought suppression depend on seeing the cue?
notes: >-
  From Dienes (2019), on figures from Salvador et al. (2018). The paper prints B = 0.43 and RR
  [0, 12], having rounded the maximum slope from 17.1 to 17.
threshold: 3
likelihood: normal

quantities:
  suppression: {label: Mean suppression, unit: points}
  sensitivity: {label: Mean d'}
  intercept: {label: Suppression at a d' of 0, unit: points}
  slope:
    label: The slope of suppression on d'
    unit: points per d'
    is: (suppression - intercept) / sensitivity

tests:
  conscious:
    hypothesis: People who see the cue better suppress more.
    effect: slope
    predict: positive
    h1:
      ratio_of_means: {outcome: suppression, predictor: sensitivity}
      because: If both rest on conscious perception, they go to zero together.
