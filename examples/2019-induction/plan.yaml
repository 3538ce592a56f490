prereg: 1
title: Is an indirect hypnotic induction more powerful?
notes: >-
  From Dienes (2019), on figures from Martin and Dienes (2019). The paper prints B = 0.20 and RR
  [0.9, > 10], which don't follow from the inputs that it prints. The verdict is the same.
threshold: 3
likelihood: normal

quantities:
  standard: {label: The gain from a standard induction, unit: passes}
  indirect: {label: The extra gain from an indirect induction, unit: passes}

tests:
  stronger:
    hypothesis: An indirect induction beats the standard one.
    effect: indirect
    predict: positive
    h1:
      basic_effect: standard
      because: Inductions can differ by about as much as an induction does anything.
    largest: 10
