prereg: 1
title: Do placebo and distraction share a mechanism?
notes: >-
  From Dienes (2014), on figures from Buhle et al. (2012). The paper prints B = 0.29, having
  rounded the SE from 0.121 to 0.12. Its text drops the estimate's minus sign on the way; +0.04
  would give 0.50. Here the sign follows from the two means.
threshold: 3
likelihood: normal

quantities:
  undistracted: {label: Placebo relief without distraction, unit: pain units}
  distracted: {label: Placebo relief under distraction, unit: pain units}
  interaction: {label: The interaction, unit: pain units, is: undistracted - distracted}

tests:
  shared:
    hypothesis: Distraction reduces the placebo effect.
    effect: interaction
    predict: positive
    h1:
      distribution: uniform
      room_to_move: {from: undistracted, down_to: 0}
      because: At most, distraction removes the whole placebo effect.
