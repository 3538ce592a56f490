prereg: 1
title: Does a negative mood impair learning?
notes: >-
  An imaginary study from Dienes (2014), with the six outcomes that the paper tries. It prints B
  = 0.89, 0.60, 0.43, 0.16, 0.64 and 0.17. For the fifth it gives t as 0.01, where 1 / 10 is
  0.1; the B is right.
threshold: 3
likelihood: normal

quantities:
  neutral: {label: Accuracy in a neutral mood, unit: points}
  negative_<k>:
    for_each: {k: [1, 2, 3, 4, 5, 6]}
    label: Accuracy in a negative mood (outcome <k>)
    unit: points
  impairment_<k>:
    for_each: {k: [1, 2, 3, 4, 5, 6]}
    label: The impairment
    unit: points
    is: neutral - negative_<k>

tests:
  outcome_<k>:
    for_each: {k: [1, 2, 3, 4, 5, 6]}
    hypothesis: A negative mood impairs learning (outcome <k>).
    effect: impairment_<k>
    predict: positive
    h1:
      distribution: uniform
      room_to_move: {from: neutral, down_to: 50}
      because: Accuracy can fall no further than chance.
