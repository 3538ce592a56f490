"""Raw tables, their steps and their regression models, as a plan declares them."""

from collections.abc import Mapping
from typing import NamedTuple

from prereg.base.enums import Word
from prereg.base.errors import Place
from prereg.formula.tree import Expr

# Every table that is read has these two columns.
FILE_NAME, ROW_NUMBER = "file_name", "row_number"


class Action(Word):
    """What a step does to a table."""

    KEEP = "keep"
    DROP = "drop"
    DEFINE = "define"
    SUMMARISE = "summarise"
    JOIN = "join"


class TableStep(NamedTuple):
    """One step. A condition is in `formulas` under the name "". A join takes the `other` table."""

    action: Action
    place: Place
    formulas: Mapping[str, Expr]
    by: Mapping[str, str]
    other: str = ""
    unmatched: str = "error"
    because: str = ""


class ColumnKind(Word):
    """What a plan needs a column to hold, from the least demanding to the most."""

    LABEL = "label"
    ORDER = "order"
    NUMBER = "number"


def stricter(*kinds: ColumnKind) -> ColumnKind:
    """Return the kind to read a column as, if it is needed as all of these."""
    return max(kinds, key=list(ColumnKind).index)


class Need(NamedTuple):
    """A column to read. A join may make it `optional`."""

    kind: ColumnKind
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
    spans: Mapping[tuple[str, str], ColumnKind] = {}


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
        """The fixed terms."""
        return self.fixed.terms

    @property
    def groups(self) -> tuple[str, ...]:
        """The columns that group rows in any random term."""
        return tuple(dict.fromkeys(column for each in self.random for column in each.grouping))


class Regression(NamedTuple):
    """An entry of `models`. The first of its formulas that can be fitted is used."""

    name: str
    place: Place
    table: str
    family: str
    formulas: tuple[ModelFormula, ...]
    coding: Mapping[str, Mapping[str, float]]
    centre: tuple[str, ...]


class AnalysisSet(NamedTuple):
    """Steps that are added to the end of some tables, by table."""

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
