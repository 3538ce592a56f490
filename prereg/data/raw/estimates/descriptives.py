"""Describes the scores behind each quantity, as far as that singles nobody out.

The plan's own summaries are published whatever they rest on. All that is added here rests on five
people or more, and differs by five or more from anything else in the report.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from prereg.base.arrays import Floats
from prereg.base.limits import FEWEST_PEOPLE
from prereg.data.raw.estimates import bins
from prereg.results.measured import Measurement, Scores

Participants = frozenset[str]


class Scored(NamedTuple):
    """One score of some people. `asked` means that the plan itself asks for its mean and SD."""

    label: str
    formula: str
    values: Floats
    people: Participants
    asked: bool = False


class Subject(NamedTuple):
    """What there is to describe of one quantity: a score in each group, or two scores together."""

    parts: Sequence[Scored]
    together: bool = False

    @property
    def people(self) -> Participants:
        """Everyone who has any of the scores."""
        return Participants().union(*(part.people for part in self.parts))

    @property
    def samples(self) -> set[Participants]:
        """Each set of people for whom a mean can be worked out."""
        return {self.people, *(part.people for part in self.parts)}


def _stands_apart(people: Participants, others: Collection[Participants]) -> bool:
    """Return whether no mean of other people, taken from a mean of these, would give away a few."""
    return len(people) >= FEWEST_PEOPLE and not any(
        0 < len(people ^ other) < FEWEST_PEOPLE for other in others
    )


def _described(part: Scored, with_mean: bool) -> Scores:
    values = part.values
    return Scores(
        label=part.label,
        n=values.size,
        mean=float(values.mean()) if with_mean else None,
        sd=float(values.std(ddof=1)) if with_mean else None,
        range=None,
        counts=[],
    )


def _draw(subject: Subject, measurement: Measurement) -> bool:
    """Add the counts of a figure, and return whether there were enough people for one."""
    scores = measurement["scores"]
    if subject.together:
        found = bins.grid(*(part.values for part in subject.parts))
        if found is not None:
            up, across, counts = found
            scores[0]["range"], scores[1]["range"] = up.ends, across.ends
            measurement["grid"] = counts.tolist()
        return found is not None
    for own, part in zip(scores, subject.parts, strict=True):
        if histogram := bins.histogram(part.values):
            axis, counts = histogram
            own["range"], own["counts"] = axis.ends, counts.tolist()
    return any(own["counts"] for own in scores)


def describe(
    measurements: Mapping[str, Measurement],
    subjects: Mapping[str, Subject],
    elsewhere: Collection[Participants],
) -> None:
    """Fill in each measurement's `scores` and `grid`. `elsewhere` are other analyses' samples.

    Earlier subjects have the first claim to a figure.
    """
    samples = set(elsewhere).union(*(subject.samples for subject in subjects.values()))
    for key, subject in subjects.items():
        measurements[key]["scores"] = [
            _described(part, part.asked or _stands_apart(part.people, samples))
            for part in subject.parts
        ]
    # Two figures of one score could be taken from each other, so each score is drawn once.
    drawn: dict[str, set[str]] = {}
    for key, subject in subjects.items():
        seen = [drawn.setdefault(part.formula, set()) for part in subject.parts]
        if all(map(subject.people.isdisjoint, seen)) and _draw(subject, measurements[key]):
            for people in seen:
                people |= subject.people
