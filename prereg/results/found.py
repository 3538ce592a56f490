"""What prereg finds, as plain frozen data. schemas/results.schema.json describes each field."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from prereg.base.errors import Problem
from prereg.results.measured import DataRecord

FORMAT = 1
Json = dict[str, Any]


def to_plain(value: object) -> Any:
    """Strict JSON data, in which infinity and overflow are null."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    assert isinstance(value, Sequence)
    if names := getattr(value, "_fields", None):
        return {key: to_plain(item) for key, item in zip(names, value, strict=True)}
    return [to_plain(item) for item in value]


_encode = json.JSONEncoder(allow_nan=False).encode


def to_json(data: Any, indent: str = "") -> str:
    """Plain data as text, with each innermost list or mapping on one line."""
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    deeper = indent + "  "
    if len(indent) >= 12 or not any(isinstance(item, dict | list) for item in items):
        return _encode(data)
    if isinstance(data, list):
        return "[\n" + ",\n".join([deeper + _encode(item) for item in data]) + f"\n{indent}]"
    lines = [f"{deeper}{_encode(key)}: {to_json(item, deeper)}" for key, item in data.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


class Notice(NamedTuple):
    message: str
    source: str
    test: str | None = None

    @classmethod
    def of(cls, problem: Problem) -> "Notice":
        if problem.private:
            return cls(problem.gist, "raw data")
        text = problem.message[:1].upper() + problem.message[1:]
        return cls(f"{text} {problem.remedy}".strip(), problem.place.brief)


class Derivation(NamedTuple):
    id: str
    gives: str
    kind: str
    formula: str
    substituted: str
    value: float | str | None
    inputs: Sequence[str]
    source: str
    basis: str


class Heterogeneity(NamedTuple):
    """Cochran's test of whether the parts of a combination agree."""

    q: float
    df: int
    p: float
    disagree: bool


class Estimate(NamedTuple):
    origin: str
    estimate: float | None = None
    se: float | None = None
    df: float | None = None
    n: float | None = None
    sd: float | None = None
    lower: float | None = None
    upper: float | None = None
    t: float | None = None
    p: float | None = None
    r: float | None = None
    weights: Mapping[str, float] | None = None
    heterogeneity: Heterogeneity | None = None


class Region(NamedTuple):
    low: float
    high: float
    log_low: float
    log_high: float
    varies: str


class Alternative(NamedTuple):
    """A model listed under `also`."""

    verdict: str
    reason: str | None = None
    bf: float | None = None
    log_bf: float | None = None
    h1: Json | None = None
    region: Region | None = None


class Band(NamedTuple):
    """The estimates from the end of the band before, up to `high`."""

    high: float
    verdict: str


class Plausible(NamedTuple):
    low: float
    high: float
    covered: bool


class NullRegion(NamedTuple):
    lower: float
    upper: float
    conclusion: str
    bf: float | None
    log_bf: float | None


class Curves(NamedTuple):
    """Rounded, since they are only drawn."""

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
    hypothesis: str
    role: str
    effect: str
    predict: str
    likelihood: str
    threshold: Json
    verdict: str
    reason: str | None = None
    bf: float | None = None
    log_bf: float | None = None
    bf01: float | None = None
    opposite: bool = False
    h1: Json | None = None
    h0: Json | None = None
    rule: int | None = None
    passed_over: Sequence[str] = ()
    region: Region | None = None
    scale_region: Region | None = None
    plausible: Plausible | None = None
    largest: float | None = None
    also: Sequence[Alternative] = ()
    null_region: NullRegion | None = None
    passed: bool | None = None
    registered: bool | None = None
    bands_from: float | None = None
    bands: Sequence[Band] = ()
    curves: Curves | None = None
    course: Course | None = None
    voided_by: Sequence[str] = ()


class MediationResult(NamedTuple):
    conclusion: str
    paths: Mapping[str, str]


class SamplingResult(NamedTuple):
    met: bool | None
    n: float | None
    largest_n: float | None
    flag: str | None
    waiting: Sequence[str]
    first_met: int | None = None


class Analysis(NamedTuple):
    """The tests on one plan and one set of data."""

    quantities: Mapping[str, Estimate]
    tests: Mapping[str, TestResult]
    mediations: Mapping[str, MediationResult]
    warnings: Sequence[Notice]
    sampling: SamplingResult | None = None


class Change(NamedTuple):
    """`before` and `after` are YAML, or None for something added or removed."""

    at: str
    before: str | None
    after: str | None


class Deviation(NamedTuple):
    at: str
    why: str
    when: str
    impact: str
    changes: Sequence[Change]


class Results(NamedTuple):
    """Stage 2."""

    prereg: int
    stage: int
    title: str
    fingerprint: str
    plan_fingerprint: str
    registration: str
    frozen_at: str | None
    deviations: Sequence[Deviation]
    answers: Sequence[str]
    quantities: Mapping[str, Estimate]
    tests: Mapping[str, TestResult]
    mediations: Mapping[str, MediationResult]
    warnings: Sequence[Notice]
    sampling: SamplingResult | None
    registered: Analysis | None
    analysis_sets: Mapping[str, Analysis]
    registered_sets: Mapping[str, Analysis]
    data: DataRecord | None
    data_carried: bool
    derivations: Sequence[Derivation]
    software: Mapping[str, str]

    def to_json(self) -> str:
        return to_json(to_plain(self))


class SampleSize(NamedTuple):
    mean: float
    median: int
    low: int
    high: int
    at_maximum: float


class ScenarioResult(NamedTuple):
    """`tests` holds for each test the share of each verdict, and more."""

    n: SampleSize
    tests: Mapping[str, Json]
    mediations: Mapping[str, Mapping[str, float]]


class Design(NamedTuple):
    runs: int
    seed: int
    target: float
    searched_to: int
    bayes_factors: int
    looks: Sequence[int]
    scenarios: Mapping[str, ScenarioResult]
    warnings: Sequence[Notice]

    def to_json(self) -> str:
        return to_json(to_plain(self))


class Protocol(NamedTuple):
    """Stage 1."""

    prereg: int
    stage: int
    title: str
    fingerprint: str
    plan_fingerprint: str
    registration: str
    frozen_at: str | None
    deviations: Sequence[Deviation]
    design: Design | None
    warnings: Sequence[Notice]
    software: Mapping[str, str]

    def to_json(self) -> str:
        return to_json(to_plain(self))


class Reported(NamedTuple):
    """One printed figure. `rounding` means that the inputs' own rounding could explain it.

    It then `follows`, unless that takes so large a change that the inputs are no real check.
    """

    text: str
    follows: bool
    rounding: bool


class Audit(NamedTuple):
    """`reported` may have bf, low and high."""

    follows: bool
    reported: Mapping[str, Reported]
    slip: str | None


class Claim(NamedTuple):
    """One Bayes factor from the calculator."""

    name: str
    estimate: float
    se: float
    df: float | None
    threshold: Json
    h1: Json
    verdict: str
    bf: float
    log_bf: float
    opposite: bool
    region: Region
    note: str | None = None
    audit: Audit | None = None
