"""What one test found. schemas/results.schema.json describes each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypedDict

from prereg.base.enums import Word
from prereg.evidence.intervals import Conclusion
from prereg.evidence.verdicts import Verdict
from prereg.results.plain import Flat, JsonObject


class Role(Word):
    """What a test is for."""

    CRUCIAL = "crucial"
    CHECK = "check"
    SECONDARY = "secondary"
    EXPLORATORY = "exploratory"


class Direction(Word):
    """The sign of effect that a hypothesis predicts."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    EITHER = "either"

    @property
    def sign(self) -> int:
        """1 or -1, or 0 for either."""
        return {"positive": 1, "negative": -1, "either": 0}[self]

    @property
    def is_one_sided(self) -> bool:
        """Whether it names a side."""
        return self is not Direction.EITHER


class Thresholds(TypedDict):
    """Evidence for H1 is B > above, and for H0 is B < below."""

    above: float
    below: float


@dataclass(frozen=True, eq=False, repr=False)
class ResolvedModel(Flat):
    """A model with its rule resolved. `figures` has its parameters, and the size behind them."""

    distribution: str
    figures: Mapping[str, float]
    truncate: bool = False

    def flat(self) -> dict[str, object]:
        """Return the distribution, each figure, and `truncate` if it is true."""
        found: dict[str, object] = {"distribution": self.distribution, **self.figures}
        if self.truncate:
            found["truncate"] = True
        return found

    @classmethod
    def from_flat(cls, data: JsonObject) -> Self:
        """Return the model that `flat` gave these data for."""
        figures = {key: x for key, x in data.items() if key not in ("distribution", "truncate")}
        return cls(data["distribution"], figures, "truncate" in data)


class Region(NamedTuple):
    """A robustness region, in the units of the parameter that `varies`."""

    low: float
    high: float
    log_low: float
    log_high: float
    varies: str


class Finding(NamedTuple):
    """What one model of H1 gave. `reason` says why it gave no verdict."""

    verdict: Verdict
    reason: str | None = None
    bf: float | None = None
    log_bf: float | None = None
    h1: ResolvedModel | None = None
    region: Region | None = None


class Band(NamedTuple):
    """The estimates from the end of the band before, up to `high`, and their verdict."""

    high: float
    verdict: Verdict


class Plausible(NamedTuple):
    """The plan's plausible sizes of H1, and whether the robustness region has them all."""

    low: float
    high: float
    covered: bool


class NullRegion(NamedTuple):
    """Inference by intervals. `bf` is for an effect outside the region, over one inside it."""

    lower: float
    upper: float
    conclusion: Conclusion
    bf: float | None
    log_bf: float | None


class Curves(NamedTuple):
    """Heights at each `effect`, and ln B at each `size`. Rounded, since they are only drawn."""

    effect: Sequence[float]
    likelihood: Sequence[float]
    h1: Sequence[float]
    h0: Sequence[float] | None
    size: Sequence[float]
    log_bf: Sequence[float]
    registered_size: float


class Course(NamedTuple):
    """ln B at each planned look."""

    n: Sequence[int]
    log_bf: Sequence[float]


class TestResult(NamedTuple):
    """One test: what the plan said of it, and all that it found."""

    hypothesis: str
    role: Role
    effect: str
    predict: Direction
    likelihood: str
    threshold: Thresholds
    verdict: Verdict
    reason: str | None = None
    bf: float | None = None
    log_bf: float | None = None
    bf01: float | None = None
    opposite: bool = False
    h1: ResolvedModel | None = None
    h0: ResolvedModel | None = None
    rule: int | None = None
    passed_over: Sequence[str] = ()
    region: Region | None = None
    scale_region: Region | None = None
    plausible: Plausible | None = None
    largest: float | None = None
    also: Sequence[Finding] = ()
    null_region: NullRegion | None = None
    passed: bool | None = None
    registered: bool | None = None
    bands_from: float | None = None
    bands: Sequence[Band] = ()
    curves: Curves | None = None
    course: Course | None = None
    voided_by: Sequence[str] = ()
