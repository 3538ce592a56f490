prereg: 1
title: Do autistic participants do worse on a novel task?
notes: >-
  An imaginary study from Dienes (2019), which prints B = 0.94 and RR [0, 28], and 0.27 for the
  JZS default. The paper rounds the SE of the difference to 7.8.
threshold: 3
likelihood: normal

quantities:
  autistic: {label: Score of the autistic group, unit: points}
  control: {label: Score of the control group, unit: points}
  deficit: {label: The deficit, unit: points, is: control - autistic, independent: true}

tests:
  worse:
    hypothesis: Autistic participants do worse than controls.
    effect: deficit
    predict: positive
    h1:
      room_to_move: {from: control, down_to: 0}
      because: The autistic group can't be expected to score below chance, which is 0.
  differs:
    role: secondary
    hypothesis: The groups differ, in either direction.
    effect: deficit
    predict: either
    h1:
      room_to_move: {from: control, down_to: 0}
      because: The same room is allowed each way. This test is here to show the two-sided default.
    also: [jzs]
