prereg: 1
title: Does imagined practice improve kicking?
notes: >-
  An imaginary study from Dienes (2014). The paper prints B = 0.11, and 0.15 with a lower limit
  of 0. It notes that an interval would call the same data insensitive, as the null region here
  shows.
threshold: 3
likelihood: normal

quantities:
  practice: {label: The gain from real practice, unit: goals}
  imagery: {label: The gain from imagined practice, unit: goals}

tests:
  helps:
    hypothesis: Imagined practice improves kicking.
    effect: imagery
    predict: positive
    h1:
      distribution: uniform
      lower: 0.5
      upper: practice
      because: Less than half a goal is of no interest, and imagery won't beat real practice.
    also: [{distribution: uniform, maximum: practice}]
    null_region: [-0.5, 0.5]
