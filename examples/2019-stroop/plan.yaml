prereg: 1
title: Does suggestion reduce Stroop interference?
notes: >-
  From Dienes (2019), on figures from Raz et al. (2002). The paper rounds the SE from 21.04 to
  21, and so prints B = 286,000; a B this large moves by several percent with that rounding. Its
  upper limit for the region, 40,000, is a misprint: an SE of 21 gives 35 million.
threshold: 3
likelihood: normal

quantities:
  incongruent: {label: Incongruent words, unit: ms}
  neutral: {label: Neutral words, unit: ms}
  incongruent_suggestion: {label: Incongruent words under suggestion, unit: ms}
  neutral_suggestion: {label: Neutral words under suggestion, unit: ms}
  baseline: {label: Interference without suggestion, unit: ms, is: incongruent - neutral}
  suggestion:
    label: Interference under suggestion
    unit: ms
    is: incongruent_suggestion - neutral_suggestion
  reduction: {label: The reduction in interference, unit: ms, is: baseline - suggestion}

tests:
  reduced:
    hypothesis: Suggestion reduces interference.
    effect: reduction
    predict: positive
    h1:
      room_to_move: {from: baseline, down_to: 0}
      because: Suggestion can remove no more than there is.
