prereg: 1
title: How many people would show that suggestion works?
notes: >-
  A plan before its data, with made-up guesses. The size of H1 depends on the data, so the
  simulation resolves it afresh in every study.
threshold: 6
likelihood: t

quantities:
  baseline: {label: Interference without suggestion, unit: ms}
  suggestion: {label: Interference under suggestion, unit: ms}
  reduction: {label: The reduction in interference, unit: ms, is: baseline - suggestion}

tests:
  reduced:
    question: Does suggestion reduce Stroop interference?
    hypothesis: Suggestion reduces interference.
    effect: reduction
    predict: positive
    h1:
      room_to_move: {from: baseline, down_to: 0}
      because: Suggestion can remove no more than there is.
    interpretation:
      h1: Suggestion modulates reading.
      h0: Suggestion leaves reading alone.
      inconclusive: We make no claim.
    theory_at_risk: Reading can be switched off by suggestion.

sampling:
  minimum: 20
  step: 5
  maximum: 60
  because: A first guess. "prereg design --target 0.8" shows what it should be.

design:
  groups:
    everyone: {sd: {baseline: 60, suggestion: 60}, correlation: 0.5}
  scenarios:
    works: {baseline: 100, suggestion: 75}
    fails: {baseline: 100, suggestion: 100}
