"""Reads an lme4 formula by an allow-list, so that the fitting library sees only names we made."""

import re
from collections.abc import Collection, Iterator

from prereg.base.errors import quoted
from prereg.base.numerals import straighten
from prereg.formula.parse import FormulaError
from prereg.plan.scope import Scope
from prereg.plan.tables.table import Effects, ModelFormula, Regression, Term
from prereg.source.node import Node

_TOKEN = re.compile(r"`[^`]+`|[^\W\d][\w.]*|\|\||\S")
_MOST_TOKENS, _MOST_TERMS = 200, 200
# While a formula is read, these stand among its terms. No column can have such a name.
_ZERO, _ONE, _RANDOM = "`0", "`1", "`|"
_MARKS = {_ZERO, _ONE, _RANDOM}
Terms = set[Term]


def _column_of(token: str) -> str:
    """Return the column that a token names, or nothing if it is punctuation."""
    return token.strip("`") if re.fullmatch(r"`.+`|[^\W\d].*", token, re.DOTALL) else ""


class _Reader:
    """`tangled` is set where 0, 1 or a random term stands anywhere but in a plain sum."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]
        self.predictors: dict[str, None] = {}
        self.random: list[Effects] = []
        self.tangled = False

    def accept(self, *signs: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in signs else ""

    def unexpected(self) -> FormulaError:
        token = self.tokens[-1]
        if token == "||":
            return FormulaError("has ||", "Uncorrelated random effects aren't supported: use |.")
        return FormulaError(
            f"has an unexpected {quoted(token)}" if token else "ends too soon",
            "Write columns with + * : and (x | group), as in y ~ a * b + (1 | id). "
            "Transform columns in a define step.",
        )

    def column(self) -> str:
        if not _column_of(self.tokens[-1]):
            raise self.unexpected()
        return _column_of(self.tokens.pop())

    def sum(self) -> Terms:
        terms = self.product("*")
        while self.accept("+"):
            terms |= self.product("*")
        return terms

    def product(self, sign: str) -> Terms:
        terms = self.product(":") if sign == "*" else self.factor()
        while self.accept(sign):
            more = self.product(":") if sign == "*" else self.factor()
            crossed = {a | b for a in terms for b in more}
            self.tangled |= any(term & _MARKS for term in crossed)
            terms = terms | more | crossed if sign == "*" else crossed
            if len(terms) > _MOST_TERMS:
                raise FormulaError(f"has more than {_MOST_TERMS} terms", "Simplify it.")
        return terms

    def factor(self) -> Terms:
        if number := self.accept("0", "1"):
            return {Term([_ZERO if number == "0" else _ONE])}
        if not self.accept("("):
            self.predictors[column := self.column()] = None
            return {Term([column])}
        terms = self.sum()
        if self.accept("|"):
            self.tangled |= Term([_RANDOM]) in terms
            self.random += [self.effects(terms, grouping) for grouping in self.groupings()]
            terms = {Term([_RANDOM])}
        if not self.accept(")"):
            raise self.unexpected()
        return terms

    def groupings(self) -> Iterator[tuple[str, ...]]:
        """Yield each grouping after a bar: a / b is a, and then a : b."""
        columns = [self.column()]
        while sign := self.accept(":", "/"):
            if sign == "/":
                yield tuple(columns)
            columns.append(self.column())
        yield tuple(columns)

    def effects(self, terms: Terms, grouping: tuple[str, ...] = ()) -> Effects:
        self.tangled |= {Term([_ZERO]), Term([_ONE])} <= terms
        plain = frozenset(term - _MARKS for term in terms) - {Term()}
        return Effects(plain, Term([_ZERO]) not in terms, grouping)


def read_formula(text: str) -> ModelFormula:
    """Return a formula's terms. Raise FormulaError if it isn't written as lme4's are."""
    tokens = _TOKEN.findall(straighten(text[:4000]))
    if len(tokens) > _MOST_TOKENS or len(text) > 4000:
        raise FormulaError("is too long", f"Keep it to {_MOST_TOKENS} names and signs.")
    reader = _Reader(tokens)
    response = reader.column()
    if not reader.accept("~"):
        raise reader.unexpected()
    fixed = reader.effects(reader.sum())
    if reader.tokens[-1]:
        raise reader.unexpected()
    predictors = tuple(reader.predictors)
    formula = ModelFormula(text, response, predictors, fixed, tuple(reader.random), reader.tangled)
    # A predictor may split a group, as in (1 | id:condition), but can't be one.
    alone = {each.grouping[0] for each in formula.random if len(each.grouping) == 1}
    if response in (*predictors, *formula.groups) or alone & set(predictors):
        raise FormulaError(
            "uses one column in two roles", "The outcome, predictors and groups must differ."
        )
    return formula


def written(term: Term) -> str:
    """Return a term as a formula has it."""
    return ":".join(sorted(term)) or "the intercept"


def lacking_margin(formula: ModelFormula, columns: Collection[str]) -> tuple[Term, Term] | None:
    """Return a term with one of these columns, and the term that it lacks without that column.

    Where none is lacking, moving the column's zero or coding it anew gives the same model.
    """
    for effects in (formula.fixed, *formula.random):
        for term in sorted(effects.terms, key=written):
            for margin in (term - {column} for column in sorted(term) if column in columns):
                if margin not in effects.terms and (margin or not effects.intercept):
                    return term, margin
    return None


def _fault(formula: ModelFormula, coded: Collection[str]) -> tuple[str, str] | None:
    """Return what keeps a formula from being fitted as lme4 would fit it, and the remedy."""
    groupings = [frozenset(each.grouping) for each in formula.random]
    slopes = {term for each in formula.random for term in each.terms}
    if formula.tangled:
        return "has 0, 1 or a random term inside another term", "Join those with + alone."
    if not all(each.intercept for each in formula.random):
        return "has a random slope with no intercept", "That can't be fitted. Write (x | group)."
    if len(set(groupings)) < len(groupings):
        return "has two random terms for one group", "Join them, as in (1 + x | group)."
    if not (formula.fixed.terms or formula.fixed.intercept):
        return "has no fixed effect", "Remove the 0, or add a predictor."
    if alone := sorted(map(written, slopes - formula.fixed.terms)):
        return f"has a random slope for {alone[0]}, but no fixed one", f"Add + {alone[0]}."
    if lacking := lacking_margin(formula, coded):
        term, margin = map(written, lacking)
        return (
            f"has {term} without {margin}, where lme4 would give each level its own coefficient",
            f'Add {margin}, and take the effect within one level with "at".',
        )
    return None


def build_model(scope: Scope, key: str, node: Node) -> Regression:
    """Return one entry of `models`. A formula that can't be fitted is a flaw of the plan."""
    formulas = []
    for entry in node.each("formula"):
        try:
            formulas.append(read_formula(entry.value))
        except FormulaError as error:
            raise scope.bad_formula(entry, error) from None
        if fault := _fault(formulas[-1], node.under("coding")):
            message = f"the formula {quoted(entry.value)} {fault[0]}."
            scope.flaw(("models", key), entry.place, message, fault[1])
    predictors = {column for formula in formulas for column in formula.predictors}
    listed = [(x.value, x, predictors) for x in node.each("centre")]
    columns = predictors | {formula.response for formula in formulas}
    listed += [(column, at, columns) for column, at in node.under("coding").items()]
    for column, at, allowed in listed:
        if column not in allowed:
            remedy = f"The model's columns are {', '.join(sorted(allowed))}."
            raise scope.fail(at, f"{quoted(column)} isn't a predictor of this model.", remedy)
    return Regression(
        key,
        node.start,
        scope.known(node.fields["from"], "tables"),
        node.get("family", "gaussian"),
        tuple(formulas),
        node.get("coding", {}),
        tuple(x.value for x in node.each("centre")),
    )
