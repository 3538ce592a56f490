prereg: 1
title: Does caffeine shrink the flanker effect?
notes: >-
  Simulated trials, in one file for each lab. The plan holds every exclusion and score.
threshold: 3
likelihood: t

tables:
  trials:
    participant: subject
    order: [tested, trial]
    steps:
      - keep: trial > 4
        because: The first four trials are practice.
      - drop: mean(correct, by=subject) < 0.7
        because: These people didn't follow the task.
      - keep: correct == 1 and 200 < rt < 2000
        because: Errors, anticipations and lapses.
      - drop: abs(rt - median(rt, by=[subject, flankers])) > 3 * mad(rt, by=[subject, flankers])
        because: Outliers, for each person and condition.
  people:
    from: trials
    steps:
      - summarise:
          congruent: mean(rt, where=flankers == "congruent")
          incongruent: mean(rt, where=flankers == "incongruent")
          trials: count()
        by: [subject, drink]

quantities:
  placebo:
    label: The flanker effect under placebo
    unit: ms
    from: people
    mean: incongruent - congruent
    where: drink == "placebo"
  reduction:
    label: The reduction with caffeine
    unit: ms
    from: people
    mean: incongruent - congruent
    between: {drink: {placebo: 1, caffeine: -1}}

tests:
  flanker:
    role: check
    hypothesis: There is a flanker effect under placebo.
    effect: placebo
    predict: positive
    h1: {expected: 50, because: It is the usual size in this task.}
  caffeine:
    hypothesis: Caffeine shrinks the flanker effect.
    requires: {flanker: h1}
    effect: reduction
    predict: positive
    h1:
      room_to_move: {from: placebo, down_to: 0}
      because: Caffeine can remove no more than there is.
    also: [jzs]

analysis_sets:
  many_trials:
    because: People with few usable trials have noisy scores.
    steps: {people: [{keep: trials >= 42}]}

sampling: {minimum: 10, step: 2, maximum: 24}
design:
  groups:
    reference: {sd: {placebo: 25}}
    both: {sd: {reduction: 25}}
  scenarios:
    shrinks: {placebo: 60, reduction: 25}
    unchanged: {placebo: 60, reduction: 0}
