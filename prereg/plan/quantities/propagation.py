"""The SE and df of a weighted sum of independent estimates, as steps.

Summaries, raw tables and simulations all come through here. A part is a key, such as `control`,
whose `.se`, `.df`, `.n` and `.sd` are on the sheet.
"""

from collections.abc import Collection, Mapping

from prereg.base.errors import Place
from prereg.formula.parse import fill
from prereg.formula.sheet import Step
from prereg.formula.tree import Expr, total


def scaled(weight: float, key: str) -> Expr:
    """Return the formula of a key times the size of a weight."""
    return fill("x" if abs(weight) == 1 else "w * x", w=abs(weight), x=key)


def _own(key: str, templates: Mapping[str, str | Expr], place: Place, basis: str) -> list[Step]:
    fields = {field: f"{key}.{field}" for field in ("se", "df", "n", "sd")}
    return [
        Step(fields[field], fill(x, **fields) if isinstance(x, str) else x, place, basis)
        for field, x in templates.items()
    ]


def one_sample(key: str, place: Place) -> list[Step]:
    """Return the steps for SE = SD / sqrt(n), with n - 1 df."""
    return _own(key, {"se": "sd / sqrt(n)", "df": "n - 1"}, place, "one sample")


def _summed(template: str, weights: Mapping[str, float]) -> Expr:
    return total([fill(template, w=abs(w), n=f"{x}.n", sd=f"{x}.sd") for x, w in weights.items()])


def pooled_sd(key: str, weights: Mapping[str, float], place: Place) -> Step:
    """Return the step for the root of the groups' variances, averaged by their df."""
    parts = {"x": _summed("(n - 1) * sd^2", weights), "df": _summed("n - 1", weights)}
    return Step(f"{key}.sd", fill("sqrt(x / df)", **parts), place, "pooled over the groups")


def pooled(key: str, weights: Mapping[str, float], place: Place) -> list[Step]:
    """Return the steps for SE = pooled SD sqrt(sum of w² / n), as in an ANOVA contrast.

    A part with a weight of 0 still informs the common variance.
    """
    formulas = {
        "n": _summed("n", weights),
        "df": fill("n - k", n=f"{key}.n", k=len(weights)),
        "se": fill("sd * sqrt(x)", sd=f"{key}.sd", x=_summed("w^2 / n", weights)),
    }
    basis = "independent groups with a common variance"
    return [pooled_sd(key, weights, place), *_own(key, formulas, place, basis)]


def satterthwaite(
    key: str, shares: Mapping[str, Expr], exact: Collection[str], place: Place
) -> list[Step]:
    """Return the steps for n, and df = 1 / sum(share² / df) from each part's share of variance."""
    steps = [Step(f"{key}.n", _summed("n", dict.fromkeys(shares, 1)), place)]
    terms = [fill("s^2 / df", s=s, df=f"{x}.df") for x, s in shares.items() if x not in exact]
    if terms:
        df = fill("1 / x", x=total(terms))
        steps.append(Step(f"{key}.df", df, place, "Welch-Satterthwaite approximation"))
    return steps


def welch(
    key: str, weights: Mapping[str, float], place: Place, exact: Collection[str] = ()
) -> list[Step]:
    """Return the steps for SE = sqrt(sum of (w SE)²). Parts that are `exact` have no df."""
    ses = {x: scaled(weight, f"{x}.se") for x, weight in weights.items() if weight}
    se = fill("sqrt(x)", x=total([fill("x^2", x=each) for each in ses.values()]))
    shares = {x: fill("(x / se)^2", x=each, se=f"{key}.se") for x, each in ses.items()}
    own = Step(f"{key}.se", se, place, "independent estimates")
    return [own, *satterthwaite(key, shares, exact, place)]


def cochran(key: str, parts: Collection[str], place: Place) -> list[Step]:
    """Return the steps for Q, the sum of ((estimate - combined) / SE)², and its chi-square p."""
    terms = [fill("((x - whole) / se)^2", x=x, whole=key, se=f"{x}.se") for x in parts]
    p = fill("chi_square_p(q, df)", q=f"{key}.heterogeneity.q", df=len(parts) - 1)
    basis = "Cochran's test of whether the parts agree"
    return [
        Step(f"{key}.heterogeneity.q", total(terms), place, basis),
        Step(f"{key}.heterogeneity.p", p, place, basis),
    ]


def groups(key: str, weights: Mapping[str, float], common: bool, place: Place) -> list[Step]:
    """Return the pooled or the Welch steps, for parts of which only `.sd` and `.n` are given."""
    if common:
        return pooled(key, weights, place)
    each = [step for part in weights for step in one_sample(part, place)]
    used = {part: weight for part, weight in weights.items() if weight}
    return [*each, pooled_sd(key, used, place), *welch(key, weights, place)]
