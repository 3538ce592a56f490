"""Reads an lme4 formula by an allow-list, so that the fitting library sees only names we made."""

import re

from prereg.document.node import Node
from prereg.errors import quoted
from prereg.formula.parse import FormulaError
from prereg.numerals import straighten
from prereg.plan.model import ModelFormula, Regression
from prereg.plan.scope import Scope

_TOKEN = re.compile(r"`[^`]+`|[^\W\d][\w.]*|\|\||\S")
_MOST_TOKENS, _MOST_TERMS = 200, 200
Terms = set[frozenset[str]]


def column_of(token: str) -> str:
    """The column that a token names, or nothing if it is punctuation."""
    return token.strip("`") if re.fullmatch(r"`.+`|[^\W\d].*", token, re.DOTALL) else ""


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]
        self.predictors: dict[str, None] = {}
        self.groups: dict[str, None] = {}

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
        if not column_of(self.tokens[-1]):
            raise self.unexpected()
        return column_of(self.tokens.pop())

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
            terms = terms | more | crossed if sign == "*" else crossed
            if len(terms) > _MOST_TERMS:
                raise FormulaError(f"has more than {_MOST_TERMS} terms", "Simplify it.")
        return terms

    def factor(self) -> Terms:
        if self.accept("0", "1"):
            return set()
        if not self.accept("("):
            self.predictors[column := self.column()] = None
            return {frozenset([column])}
        terms = self.sum()
        if self.accept("|"):
            terms = set()
            self.groups[self.column()] = None
            while self.accept(":", "/"):
                self.groups[self.column()] = None
        if not self.accept(")"):
            raise self.unexpected()
        return terms


def read_formula(text: str) -> ModelFormula:
    tokens = _TOKEN.findall(straighten(text[:4000]))
    if len(tokens) > _MOST_TOKENS or len(text) > 4000:
        raise FormulaError("is too long", f"Keep it to {_MOST_TOKENS} names and signs.")
    reader = _Reader(tokens)
    response = reader.column()
    if not reader.accept("~"):
        raise reader.unexpected()
    terms = reader.sum()
    if reader.tokens[-1]:
        raise reader.unexpected()
    predictors, groups = tuple(reader.predictors), tuple(reader.groups)
    if response in predictors or {response, *predictors} & set(groups):
        raise FormulaError(
            "uses one column in two roles", "The outcome, predictors and groups must differ."
        )
    return ModelFormula(text, tuple(tokens), response, predictors, groups, frozenset(terms))


def build_model(scope: Scope, key: str, node: Node) -> Regression:
    formulas = []
    for entry in node.each("formula"):
        try:
            formulas.append(read_formula(entry.value))
        except FormulaError as error:
            raise scope.bad_formula(entry, error) from None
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
