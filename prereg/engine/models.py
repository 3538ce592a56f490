"""Explains one model's Bayes factor: its parameters, its B and its regions."""

import math
from typing import NamedTuple

import numpy as np

from prereg.engine.decide import Decision, Status, Trace
from prereg.engine.log import Log
from prereg.evidence import curves, regions
from prereg.evidence.densities import Real
from prereg.evidence.notation import notation_parts
from prereg.evidence.shape import Shape, facing_right
from prereg.evidence.verdicts import H0, H1, UNRESOLVED, VERDICTS, bf_from_log
from prereg.formula.parse import fill
from prereg.formula.sheet import Step
from prereg.formula.show import show
from prereg.formula.tree import name
from prereg.plan.hypotheses.rules import conditions
from prereg.plan.model import Rule, Test
from prereg.results.found import Alternative, Band, Curves, Json, Region

_2014, _2019 = "Dienes (2014)", "Dienes (2019)"


class Standardised(NamedTuple):
    """One study in standard errors. `unit` turns a position back into an effect."""

    z: float
    df: Real
    h1: Shape
    h0: Shape | None
    unit: float


def standardised(trace: Trace, test: Test, rule: Rule) -> Standardised:
    def single(model: Shape) -> Shape:
        start, width, df = (x if x is None else np.asarray(x).item() for x in model[:3])
        return model._replace(start=start, width=width, df=df)

    z, df, h1, h0 = trace.problem(test, rule)
    sign, h1, h0 = facing_right(single(h1), h0 and single(h0))
    unit = sign * test.sign * np.asarray(trace.sheet[f"{test.name}.used_se"]).item()
    return Standardised(sign * z.item(), df if df is None else np.asarray(df).item(), h1, h0, unit)


def why_unusable(trace: Trace, log: Log, test: Test, rule: Rule) -> str:
    if rule.when and not trace.applies(rule)[0]:
        log.cite(f"{rule.key}.when")
        return f"its condition ({show(rule.when)}) isn't true"
    directional = test.predict != "either" and rule is not test.h0
    key = next(
        k for k, condition in conditions(rule, directional) if not trace.holds(rule, condition)[0]
    )
    values = {each: log.cite(f"{rule.key}.{each}") for each in rule.parameters}
    formula, value = rule.parameters[key], values[key]
    if rule.size:
        key, formula, value = rule.sized_by, rule.size, log.cite(f"{rule.key}.{rule.sized_by}")
    elif key == "upper" and value <= values["lower"]:
        return f"its upper limit, {value:.4g}, isn't above its lower limit, {values['lower']:.4g}"
    outcome = "has no value" if math.isnan(value) else f"came to {value:.4g}, which is too low"
    return f"its {key} ({show(formula)}) {outcome}"


def reason(trace: Trace, log: Log, test: Test, rules: tuple[Rule, ...], status: int) -> str | None:
    match status:
        case Status.NOT_REQUIRED:
            other = next(x for x, wanted in test.requires.items() if not trace.meets(x, wanted)[0])
            wanted, got = " or ".join(test.requires[other]), VERDICTS[trace.tests[other].verdict[0]]
            return f'It requires the verdict {wanted} from "{other}", which was {got}.'
        case Status.NO_DATA:
            return f'"{test.effect}" has no value or no SE. Look for a division by zero.'
        case Status.NO_RULE if rules[0].distribution == "jzs":
            return (
                "The JZS Bayes factor needs a one-sample or paired effect with its n and df, or "
                "the difference of two groups with the n of each."
            )
        case Status.NO_RULE if len(rules) > 1:
            return "No rule for H1 could be used."
        case Status.NO_RULE:
            return f"The rule for H1 can't be used: {why_unusable(trace, log, test, rules[0])}."
        case Status.NO_H0:
            assert test.h0
            return f"The model of H0 can't be used: {why_unusable(trace, log, test, test.h0)}."
        case Status.OUT_OF_RANGE:
            return "The estimate, its SE and the models differ absurdly in size. Check their units."
        case Status.INSIDE_H0:
            return "Most of H1 lies inside H0, so the two make nearly the same claim."
        case Status.PARTS_DISAGREE:
            return (
                "B favours H0, but the estimates that are combined disagree (Cochran's Q). Effects "
                "that cancel out are no evidence that there is none."
            )
        case Status.WRONG_SIGN:
            return (
                "B favours H1, but the estimate has the sign that wasn't predicted. H1 only fits "
                "it less badly than H0 does, which is no support for the prediction."
            )
    return None


def parameters(log: Log, rule: Rule, owner: str) -> Json:
    """A model's parameters, entered in the log under `owner`, where the results put them."""
    found: Json = {"distribution": rule.distribution}
    if rule.when:
        log.cite(f"{rule.key}.when")
    for key in (*rule.parameters, *([rule.sized_by] if rule.sized_by else [])):
        if rule.key != owner:
            log.sheet.add(
                Step(f"{owner}.{key}", name(f"{rule.key}.{key}"), rule.place, "the rule used")
            )
        found[key] = log.cite(f"{owner}.{key}")
    return found | ({"truncate": True} if rule.truncate else {})


def _notation(rule: Rule, owner: str) -> str:
    opening, keys, closing = notation_parts(rule._asdict())
    return opening + ", ".join(f"{{{owner}.{key}}}" if key else "0" for key in keys) + closing


def _comparison(trace: Trace, test: Test, rule: Rule, owner: str) -> str:
    effect = test.effect
    if rule.distribution == "jzs":
        sides = "two-sided" if test.predict == "either" else f"one-sided ({test.predict})"
        slots = ", ".join(f"{field} = {{{effect}.jzs_{field}}}" for field in ("t", "df", "n"))
        return f"a {sides} Cauchy of scale {{{owner}.h1.scale}} on the standardised effect; {slots}"
    is_t = test.likelihood == "t" and effect in trace.layout.has_df
    likelihood = f"t likelihood with df {{{effect}.df}}" if is_t else "normal likelihood"
    null = _notation(test.h0, test.h0.key) if test.h0 else "0"
    return (
        f"{_notation(rule, f'{owner}.h1')}{', mirrored,' * (test.sign < 0)} against {null}; "
        f"estimate {{{effect}}}, SE {{{test.name}.used_se}}, {likelihood}"
    )


def region(log: Log, test: Test, rule: Rule, study: Standardised, key: str) -> Region:
    scale_alone, owner = key.endswith("scale_region"), key.rpartition(".")[0]
    models = regions.family(study.h1, scale_alone)
    logs = regions.log_limits(np.array([study.z]), study.df, models, test.threshold, study.h0)
    low, high = (logs[:, 0] + math.log(abs(study.unit))).tolist()
    for end, value, word in (("low", low, "least"), ("high", high, "greatest")):
        how = f"ln of the {word} size of H1 that still gives {{{owner}.verdict}}"
        log.words(f"{key}.log_{end}", value, how, rule.place, f"{_2019}, robustness region")
        log.words(f"{key}.{end}", bf_from_log(value), f"exp({{{key}.log_{end}}})", rule.place)
    varies = regions.varied(rule.distribution, scale_alone or study.h1.start == 0)
    return Region(bf_from_log(low), bf_from_log(high), low, high, varies)


def weighed(
    trace: Trace, log: Log, test: Test, rules: tuple[Rule, ...], decision: Decision, owner: str
) -> Alternative:
    """What one decision came to. `owner` is its place in the results, as in remains.also.0."""
    verdict, value = VERDICTS[decision.verdict[0]], float(decision.log_bf[0])
    why = reason(trace, log, test, rules, decision.status[0])
    if math.isnan(value):
        how = "; ".join(f"{x} gave {{{x}.verdict}}" for x in test.requires) or "no B was computed"
        log.words(f"{owner}.verdict", verdict, how, test.place)
        return Alternative(verdict, why)
    rule = rules[max(decision.rule[0], 0)]
    jzs = rule.distribution == "jzs"
    h1 = parameters(log, rule, f"{owner}.h1")
    if jzs:
        parts = {field: f"{test.effect}.jzs_{field}" for field in ("se", "n")}
        raw = fill("d * se * sqrt(n)", d=f"{owner}.h1.scale", **parts)
        h1["raw"] = log.formula(Step(f"{owner}.h1.raw", raw, rule.place, f"{_2019}, Box 2"))
    basis = "Rouder et al. (2009)" if jzs else _2014
    how = f"ln B of {_comparison(trace, test, rule, owner)}"
    log.words(f"{owner}.log_bf", value, how, rule.place, basis)
    log.words(f"{owner}.bf", bf_from_log(value), f"exp({{{owner}.log_bf}})", rule.place)
    bounds = f"{{{test.name}.threshold.below}} and {{{test.name}.threshold.above}}"
    log.words(f"{owner}.verdict", verdict, f"B = {{{owner}.bf}} against {bounds}", test.place)
    found = None
    if not (jzs or why):
        found = region(log, test, rule, standardised(trace, test, rule), f"{owner}.region")
    return Alternative(verdict, why, bf_from_log(value), value, h1, found)


def bands(log: Log, test: Test, study: Standardised, h0_barred: bool) -> tuple[float, list[Band]]:
    """Which estimates would have given each verdict, with the SE and the models as they were."""
    found = curves.bands(study.z, study.df, study.h1, study.h0, test.threshold)
    merged: list[Band] = []
    for low, high, verdict in found[:: 1 if study.unit > 0 else -1]:
        wrong = verdict == H1 and high <= 0 and test.predict != "either"
        wrong |= verdict == H0 and h0_barred
        band = Band(
            max(low * study.unit, high * study.unit), VERDICTS[UNRESOLVED if wrong else verdict]
        )
        merged[len(merged) - bool(merged and merged[-1].verdict == band.verdict) :] = [band]
    start = min(found[0][0] * study.unit, found[-1][1] * study.unit)
    key, se = test.name, f"{{{test.name}.used_se}}"
    log.words(f"{key}.bands_from", start, f"where the search starts, at SE {se}", test.place)
    for index, band in enumerate(merged):
        how = "where the search ends" if band is merged[-1] else f'where "{band.verdict}" ends'
        how += f", at SE {se} with the models of B = {{{key}.bf}}"
        log.words(f"{key}.bands.{index}.high", band.high, how, test.place)
    return start, merged


def _short(values: Real) -> list[float]:
    return [float(f"{value:.7g}") for value in values.tolist()]


def drawn(study: Standardised, found: Region) -> Curves:
    se = abs(study.unit)
    x, heights = curves.densities(study.z, study.df, study.h1, study.h0)
    order = slice(None, None, 1 if study.unit > 0 else -1)
    likelihood, h1, *h0 = (np.round(each[order], 3).tolist() for each in heights)
    models = regions.family(study.h1)
    limits = np.array([found.log_low, found.log_high]) - math.log(se)
    sizes, values = curves.bf_by_size(study.z, study.df, models, study.h0, limits)
    own = (models.base + models.unit) * se
    effects = _short(x[order] * study.unit)
    return Curves(
        effects, likelihood, h1, h0[0] if h0 else None, _short(sizes * se), _short(values), own
    )
