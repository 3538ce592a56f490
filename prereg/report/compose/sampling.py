"""The sampling rule in words, and whether a study kept to it."""

from prereg.plan.plan import Sampling, Until
from prereg.report import numbers, words
from prereg.report.compose.names import Names
from prereg.report.compose.pointers import Pointer
from prereg.report.compose.rules import sentence_of
from prereg.report.inline import Text, bold, joined, say, whole
from prereg.results.analysis import SamplingResult


def counted(sampling: Sampling | None) -> str:
    """Return what a sample size counts."""
    return "in total" if sampling and sampling.in_total else "in each group"


def _settled(sampling: Sampling) -> Text:
    if sampling.until is Until.INTERVAL:
        return (
            "a 95% interval that is no wider than its null region, and wholly inside or outside it"
        )
    evidence: Text = "evidence for H1 or for H0"
    if sampling.threshold:
        above, below = map(numbers.threshold, sampling.threshold)
        evidence = say("{} or {}", whole("*B* > {}", above), whole("*B* < {}", below))
    if sampling.until is Until.ROBUST:
        return say("{}, with the same verdict from every other model of H1", evidence)
    return evidence


def sampling_rule(names: Names, sampling: Sampling) -> Text:
    """Return the paragraph that gives the sample sizes and the rule for stopping."""
    each, because = counted(sampling), sentence_of(sampling.because)
    if sampling.fixed:
        return joined(
            [f"The sample size is fixed at {sampling.maximum} participants {each}.", because]
        )
    more = "each further participant" if sampling.step == 1 else f"every {sampling.step} more"
    sentences = [
        f"The data are first analysed at {sampling.minimum} participants {each}, then after "
        f"{more}, up to {sampling.maximum}.",
        say(
            "Sampling stops once {} {} {}.",
            names.tests(sampling.stop_on),
            "has" if len(sampling.stop_on) == 1 else "each have",
            _settled(sampling),
        ),
    ]
    if any(test.requires for test in names.plan.tests.values()):
        sentences.append("A test that another’s verdict has ruled out isn’t waited for.")
    return joined([*sentences, because])


def sampling_outcome(found: SamplingResult, at: Pointer, sampling: Sampling | None) -> Text:
    """Return the sentence that says whether the rule was met, and at what size."""
    if found.n is None or found.largest_n is None:
        lacking = (
            "the total number of people" if sampling and sampling.in_total else "each group’s size"
        )
        return (
            f"The observations don’t give {lacking}, so the sampling rule can’t be checked in full."
        )
    outcome: Text = "The sampling rule is met"
    if found.flag:
        outcome = bold(words.SAMPLING[found.flag])
    elif found.waiting:
        outcome = "The sampling rule is met by reaching the maximum"
    size: Text = at.cite("n", numbers.fixed(found.n, 0))
    if found.largest_n != found.n:
        size = say("{} to {}", size, at.cite("largest_n", numbers.fixed(found.largest_n, 0)))
    return say("{} ({} {}).", outcome, whole("*n* = {}", size), counted(sampling))
