"""What a plan declares, with defaults filled in and every shorthand reduced to steps."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from prereg.base.errors import Place, Problem
from prereg.evidence.verdicts import Threshold
from prereg.formula.sheet import Step
from prereg.formula.tree import Expr
from prereg.source.node import Node

# Every table that is read has these two columns.
FILE_NAME, ROW_NUMBER = "file_name", "row_number"


class Estimator(NamedTuple):
    """How a quantity is measured. `kind` is mean, correlation, slope or model."""

    kind: str
    table: str
    scores: tuple[Expr, ...] = ()
    where: Expr | None = None
    factor: str = ""
    weights: Mapping[str, float] = {}
    model: str = ""
    term: tuple[str, ...] = ()
    at: Mapping[str, float] = {}

    @property
    def formulas(self) -> tuple[Expr, ...]:
        return self.scores if self.where is None else (*self.scores, self.where)

    @property
    def selection(self) -> tuple[str, str] | None:
        """The column and level, if `where` is just column == level."""
        if self.where is None or self.where.value != ("==",):
            return None
        column, level = sorted(self.where.args, key=lambda side: side.op != "name")
        if column.op != "name" or level.op not in ("text", "number"):
            return None
        return column.value, level.value if level.op == "text" else f"{level.value:.15g}"


class Quantity(NamedTuple):
    """`kind` is known, observed, derived, combined or measured.

    `precision` says where the SE comes from: own, inherited, propagated, given (by the
    observations, for a derived quantity) or none. `exact` means that the SE counts as known, so
    no df is needed. `terms` weighs the quantities of a linear formula, and `roots` are the observed
    and measured quantities beneath it. `combines` are the combined ones, itself included.
    """

    name: str
    kind: str
    place: Place
    label: str
    unit: str = ""
    source: str = ""
    measure: str = ""
    formula: Expr | None = None
    precision: str = "own"
    exact: bool = False
    pooled: bool = False
    terms: Mapping[str, float] = {}
    roots: frozenset[str] = frozenset()
    combines: frozenset[str] = frozenset()
    estimator: Estimator | None = None
    steps: tuple[Step, ...] = ()


class Rule(NamedTuple):
    """One model of H1 or H0. Its steps give `key.sd`, `key.upper` and so on.

    `parameters` holds the same formulas written out in quantities. `size` is the expected or
    maximum effect, as `sized_by` says, and `needs` says in words what must hold of the data.
    """

    key: str
    place: Place
    distribution: str
    parameters: Mapping[str, Expr]
    steps: tuple[Step, ...]
    truncate: bool = False
    when: Expr | None = None
    sized_by: str = ""
    size: Expr | None = None
    heuristic: str = ""
    because: str = ""
    needs: tuple[str, ...] = ()
    shares: tuple[str, ...] = ()


class Test(NamedTuple):
    """`extras` holds the formulas of null_region.lower, plausible.low, largest and the like.

    A check `covers` the tests whose planned interpretation is void unless it passes.
    """

    name: str
    place: Place
    role: str
    hypothesis: str
    effect: str
    predict: str
    likelihood: str
    threshold: Threshold
    rules: tuple[Rule, ...]
    also: tuple[Rule, ...]
    h0: Rule | None
    extras: Mapping[str, Step]
    requires: Mapping[str, tuple[str, ...]]
    passes_if: str
    question: str
    interpretation: Mapping[str, str]
    theory_at_risk: str
    covers: tuple[str, ...] = ()

    @property
    def sign(self) -> int:
        """What turns the effect's own axis into the predicted direction."""
        return -1 if self.predict == "negative" else 1

    @property
    def steps(self) -> list[Step]:
        rules = [*self.rules, *self.also, *([self.h0] if self.h0 else [])]
        return [*(step for rule in rules for step in rule.steps), *self.extras.values()]


class Mediation(NamedTuple):
    """`paths` maps first, second and perhaps direct to their tests."""

    place: Place
    paths: Mapping[str, str]


class Sampling(NamedTuple):
    place: Place
    minimum: int
    step: int
    maximum: int
    in_total: bool
    stop_on: tuple[str, ...]
    threshold: Threshold | None
    until: str
    because: str

    @property
    def fixed(self) -> bool:
        return self.minimum == self.maximum

    @property
    def looks(self) -> list[int]:
        return [*range(self.minimum, self.maximum, self.step), self.maximum]


class Group(NamedTuple):
    """`sd` is each quantity's spread between people. `cells` are the levels of a `between`.

    `is_pilot` means that the plan gives only a pilot's SEs for it.
    """

    place: Place
    sd: Mapping[str, float]
    correlation: float
    cells: tuple[str, ...]
    is_pilot: bool


class Scenario(NamedTuple):
    place: Place
    values: Mapping[str, float]


class TableStep(NamedTuple):
    """`action` is keep, drop, define, summarise or join. A condition is under the name ""."""

    action: str
    place: Place
    formulas: Mapping[str, Expr]
    by: Mapping[str, str]
    other: str = ""
    unmatched: str = "error"
    because: str = ""


# A column that is needed as two kinds is read as the later of them.
_KINDS = ("label", "order", "number")


def stricter(*kinds: str) -> str:
    return max(kinds, key=_KINDS.index)


class Need(NamedTuple):
    """A column to read. `kind` is label, order or number. A join may make it `optional`."""

    kind: str
    place: Place
    optional: bool = False


class ColumnRule(NamedTuple):
    """What a plan allows in a column: numbers in a `range`, or some `levels`."""

    range: tuple[float, float] | None
    levels: tuple[str, ...]


class Table(NamedTuple):
    """A table with no `sources` is read from files, and then `needs` lists its columns.

    `spans` gives the kind of each run of columns that is named by its ends. `ids` says whether an
    ID in several files is the same person. `id_column` has the participants, here or later on.
    """

    name: str
    place: Place
    sources: tuple[str, ...]
    participant: str
    missing: tuple[str, ...]
    order: tuple[str, ...]
    steps: tuple[TableStep, ...]
    ids: str
    columns: Mapping[str, ColumnRule]
    id_column: str = ""
    needs: Mapping[str, Need] = {}
    spans: Mapping[tuple[str, str], str] = {}


# The columns that are multiplied in one term of a model.
Term = frozenset[str]


class Effects(NamedTuple):
    """The fixed effects of a model, or the random effects for one `grouping` of its rows."""

    terms: frozenset[Term]
    intercept: bool
    grouping: tuple[str, ...] = ()


class ModelFormula(NamedTuple):
    """`tangled` means that 0, 1 or a random term stands inside another term."""

    text: str
    response: str
    predictors: tuple[str, ...]
    fixed: Effects
    random: tuple[Effects, ...]
    tangled: bool

    @property
    def terms(self) -> frozenset[Term]:
        return self.fixed.terms

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for each in self.random for column in each.grouping))


class Regression(NamedTuple):
    name: str
    place: Place
    table: str
    family: str
    formulas: tuple[ModelFormula, ...]
    coding: Mapping[str, Mapping[str, float]]
    centre: tuple[str, ...]


class AnalysisSet(NamedTuple):
    because: str
    steps: Mapping[str, tuple[TableStep, ...]]


class RawPlan(NamedTuple):
    """`tables` is in dependency order. `levels` are the texts that the plan seeks in a column.

    `constants` are the numbers that it seeks, `occasions` the columns by which it picks among one
    person's rows, and `lists` the tables that serve only as lists of people.
    """

    tables: Mapping[str, Table]
    models: Mapping[str, Regression]
    sets: Mapping[str, AnalysisSet]
    levels: Mapping[str, frozenset[str]] = {}
    constants: Mapping[str, frozenset[float]] = {}
    occasions: frozenset[str] = frozenset()
    lists: frozenset[str] = frozenset()


class Flaw(NamedTuple):
    """A fault that bars a verdict, though the plan can still be read, as a frozen one must be.

    `owner` is the section and name of the entry that has it.
    """

    owner: tuple[str, str]
    problem: Problem


class Plan(NamedTuple):
    """Mappings keep the order of the file. `in_order` and `sequence` put the quantities and the
    tests after all that they use.

    `document` is the plan as parsed, before defaults and for_each. `untested` lists differences
    that are derived but not tested, each with the tests of its two sides.
    """

    file: str
    text: str
    document: Node
    title: str
    notes: str
    authors: tuple[str, ...]
    registered_at: str
    quantities: Mapping[str, Quantity]
    in_order: tuple[Quantity, ...]
    tests: Mapping[str, Test]
    sequence: tuple[str, ...]
    mediations: Mapping[str, Mediation]
    untested: tuple[tuple[str, str, str], ...]
    sampling: Sampling | None
    groups: Mapping[str, Group]
    scenarios: Mapping[str, Scenario]
    raw: RawPlan
    warnings: tuple[Problem, ...]
    flaws: tuple[Flaw, ...]

    @property
    def data(self) -> dict[str, Any]:
        plain: dict[str, Any] = self.document.plain()
        return plain

    @property
    def steps(self) -> list[Step]:
        own = [step for quantity in self.quantities.values() for step in quantity.steps]
        return own + [step for test in self.tests.values() for step in test.steps]
