prereg: 1
title: Does suggestion reduce or remove Stroop interference?
notes: >-
  Imaginary means from Dienes (2014), Table 2, with the two values of F that the paper tries. It
  prints B = 2.39, 5.54 and 1.56, having rounded the last two SEs from 28.6 to 29 and from 30.8
  to 31.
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
  reduction_<data>:
    for_each: {data: [noisy, precise]}
    label: The reduction in interference
    unit: ms
    is: baseline - suggestion

tests:
  reduced_<data>:
    for_each: {data: [noisy, precise]}
    hypothesis: Suggestion reduces interference (<data> data).
    effect: reduction_<data>
    predict: positive
    h1:
      distribution: uniform
      room_to_move: {from: baseline, down_to: 0}
      because: Suggestion can remove no more than there is.
  remains:
    hypothesis: Some interference remains under suggestion.
    requires: {reduced_precise: h1}
    effect: suggestion
    predict: positive
    h1:
      distribution: uniform
      maximum: baseline
      because: What remains can't exceed the effect without suggestion.
