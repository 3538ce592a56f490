prereg: 1
title: Does priming work in the young but not the old?
notes: >-
  Made-up figures. One group gives evidence for priming and the other doesn't, which is no
  evidence that they differ. The plan derives their difference without testing it, so the report
  says so.
threshold: 3
likelihood: t

quantities:
  young: {label: Priming in the young, unit: ms}
  old: {label: Priming in the old, unit: ms}
  difference: {label: The difference, unit: ms, is: young - old, independent: true}

tests:
  <age>:
    for_each: {age: [young, old]}
    hypothesis: The <age> show priming.
    effect: <age>
    predict: positive
    h1: {expected: 30, because: It is the usual size in this task.}
