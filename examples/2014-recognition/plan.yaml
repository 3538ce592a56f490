prereg: 1
title: Is recognition above chance?
notes: >-
  An imaginary study from Dienes (2014), with three models of one theory. The paper prints B =
  2.01, 1.98 and 2.75.
threshold: 3
likelihood: normal

quantities:
  accuracy: {label: Recognition accuracy, unit: points}
  knowledge: {label: Accuracy above chance, unit: points, is: accuracy - 50}

tests:
  recognised:
    hypothesis: People recognise the items.
    effect: knowledge
    predict: positive
    h1:
      distribution: uniform
      maximum: 70 - 50
      because: Accuracy above 70% isn't plausible.
    also:
      - {distribution: normal, expected: 60 - 50, because: About 60% is likely.}
      - {distribution: half-normal, expected: 60 - 50, because: About 60% is likely.}
