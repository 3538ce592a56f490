prereg: 1
title: Does a writing exercise reduce worry?
notes: >-
  A simulated questionnaire, with one row for each person, as a survey tool exports it.
threshold: 3
likelihood: t

tables:
  survey:
    participant: ResponseId
    missing: [-99]
    steps:
      - keep: attention == "agree"
        because: The item asks people to choose "agree".
      - drop: count_missing(columns(pre_1, post_5)) > 2
        because: Too many items were skipped.
      - define:
          <time>: row_mean(columns(<time>_1, <time>_4), 6 - <time>_5)
        for_each: {time: [pre, post]}
        because: Item 5 is reversed.

quantities:
  before: {label: Worry beforehand, unit: points, from: survey, mean: pre}
  change:
    label: The extra change with writing
    unit: points
    from: survey
    mean: post - pre
    between: {group: {writing: 1, control: -1}}
  stability: {label: The test-retest correlation, from: survey, correlation: [pre, post]}
  practice:
    label: The slope on days of writing
    unit: points per day
    from: survey
    slope: {of: post, against: days, controlling: [pre]}
    where: group == "writing"

tests:
  reliable:
    role: check
    hypothesis: The scale is stable over time.
    effect: stability
    predict: positive
    h1: {expected: fisher_z(0.7), because: Such scales correlate about .7 over a fortnight.}
  writing:
    hypothesis: Writing reduces worry.
    effect: change
    predict: negative
    h1:
      room_to_move: {from: before, down_to: 1}
      because: The scale ends at 1.
  dose:
    role: secondary
    hypothesis: More days of writing reduce worry more.
    effect: practice
    predict: negative
    h1:
      ratio_of_scales: {outcome: [1, before], predictor: [0, 14]}
      because: At most, all 14 days take worry to the floor.
