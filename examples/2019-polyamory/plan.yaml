prereg: 1
title: Are polyamorous partners more nurturing?
notes: >-
  From Dienes (2019), on figures from Balzarini et al. (2019). The paper prints B = 0.13 and RR
  [0.22, > 6], having rounded the SD of H1 from 0.575 to 0.58.
threshold: 3
likelihood: normal

quantities:
  monogamous: {label: Nurturance in monogamous couples, unit: points}
  polyamorous: {label: Nurturance in polyamorous couples, unit: points}
  advantage: {label: The polyamorous advantage, unit: points, is: polyamorous - monogamous}

tests:
  nurturance:
    hypothesis: Polyamorous people rate their partner as more nurturing.
    effect: advantage
    predict: positive
    h1:
      room_to_move: {from: monogamous, up_to: 7}
      because: The rating scale ends at 7.
    largest: 6
