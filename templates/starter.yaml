# All that you decide before the data. Edit it, then run: prereg check
prereg: 1
title: My study
authors: [Your Name]
threshold: 3        # B > 3 is evidence for H1, and B < 1/3 for H0. Journals often ask for 6.
likelihood: t       # t, normal or corrected

# The numbers that the study uses. You give the observed ones later, in observed.yaml.
quantities:
  control: {label: Effect in the control group, unit: ms}
  treated: {label: Effect in the treated group, unit: ms}
  reduction:
    label: The reduction
    unit: ms
    is: control - treated
    independent: true   # Different people. For the same people, remove this and give the SE later.
  # earlier: {value: 112, unit: ms, source: "Author (2020)"}

tests:
  reduced:
    question: Does the treatment work?
    hypothesis: The treatment reduces the effect.
    effect: reduction
    predict: positive   # The sign of the effect as defined above: positive, negative or either.
    h1:
      # Size H1 in one way. Others are "sd: control / 2", "expected: earlier" and "maximum: 100".
      room_to_move: {from: control, down_to: 0}
      because: The treatment can remove no more than there is.
    interpretation:
      h1: The treatment works.
      h0: The treatment doesn't work.
      inconclusive: We make no claim.
    theory_at_risk: The theory that predicts the reduction.

# When to stop. Sizes are for one group. A fixed size is {n: 80}.
sampling: {minimum: 20, step: 10, maximum: 120}

# Your guesses, for "prereg design". They also let "prereg check" try the rule's sign.
design:
  groups:
    controls: {sd: {control: 60}}
    patients: {sd: {treated: 60}}
  scenarios:
    works: {control: 100, treated: 60}
    fails: {control: 100, treated: 100}
