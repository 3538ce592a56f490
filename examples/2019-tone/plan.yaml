prereg: 1
title: Does precision pull a tone towards a button press?
notes: >-
  From Dienes (2019), on figures from Lush et al. (2019). The paper prints B = 4.74 and RR
  [0.16, 2.1]. Its note 2 gives the half-Cauchy, with the scale rounded to 0.36.
threshold: 3
likelihood: normal

quantities:
  slope: {label: The slope of shift on precision, unit: ms per percent}

tests:
  binding:
    hypothesis: The higher the relative precision, the more the tone shifts.
    effect: slope
    predict: positive
    h1:
      ratio_of_scales: {outcome: [0, 250], predictor: [0, 100]}
      because: At full precision the tone could shift all 250 ms to the button press.
    also:
      - distribution: half-cauchy
        ratio_of_scales: {outcome: [0, 250], predictor: [0, 100]}
        because: The shift may be only a small part of that.
