prereg: 1
title: Does a partner's suffering bring distress?
notes: >-
  From Dienes (2019), on figures from Monin et al. (2017). The paper prints B = 0.66 for men and
  51.86 for women. It rounds the SD of H1 from 0.167 to 0.17, and the women's SE from 0.072 to
  0.07, which raises that B by a quarter.
threshold: 3
likelihood: normal

quantities:
  slope_<sex>:
    for_each: {sex: [men, women]}
    label: The slope in satisfied <sex>
    unit: distress per unit of suffering

tests:
  <sex>:
    for_each: {sex: [men, women]}
    hypothesis: Maritally satisfied <sex> are more distressed when their partner suffers more.
    effect: slope_<sex>
    predict: positive
    h1:
      ratio_of_scales: {outcome: [1, 4], predictor: [1, 10]}
      because: At most, the ends of one scale go with the ends of the other.
