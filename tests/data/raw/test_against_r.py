"""tests/fixtures/r/make.R wrote the data, and what R makes of them."""

import json

import pytest

import prereg
from prereg.base.errors import MachineError
from tests.support import DATA, entry, plan_text, warned, write_study

EXPECTED = json.loads((DATA / "r" / "expected.json").read_text())
OBSERVED = {name: {"files": str(DATA / "r" / f"{name}.csv")} for name in ("people", "trials")}
TWO = "mean: post, where: 'group != \"c\"', between: {group: {a: 1, b: -1}}"
CODED = "from: trials, coding: {x: {hard: 1, easy: 0}, g: {old: 1, young: 0}}"
SIMPLE = "from: trials, coding: {x: {hard: 1, easy: 0}}"
CROSSED = "x * g + (x | id) + (1 | item), centre: [x, g]"


def results(tmp_path, quantity, model=""):
    # With no random effect, R's model takes each trial for a person.
    person = "id" if "|" in model else "row_number"
    rest = f"tables: {{people: {{participant: id}}, trials: {{participant: {person}}}}}\n"
    rest += f"models: {{m: {{{model}}}}}" if model else ""
    plan = plan_text(f"a: {{{quantity}}}", entry("t", "a", predict="either"), rest, "t")
    return prereg.run(write_study(tmp_path, plan), OBSERVED)


def figures(found):
    return [value for value in found.quantities["a"][1:4] if value is not None]


@pytest.mark.parametrize(
    ("name", "quantity"),
    [
        ("one_sample", "mean: post"),
        ("paired", "mean: post - pre"),
        ("welch", TWO),
        ("welch", "mean: post, between: {group: {a: 1, b: -1, c: 0}}"),
        ("pooled", f"{TWO}, pooled: true"),
        ("contrast", "mean: post, between: {group: {a: 1, b: 1, c: -2}}, pooled: true"),
        ("correlation", "correlation: [pre, post]"),
        ("slope", "slope: {of: post, against: age, controlling: [pre]}"),
    ],
)
def test_estimators(tmp_path, name, quantity):
    found = results(tmp_path, f"from: people, {quantity}")
    assert figures(found) == pytest.approx(EXPECTED[name], rel=1e-8)


@pytest.mark.parametrize(
    ("name", "formula"), [("quantile", "quantile(pre, 0.3)"), ("mad", "mad(post)")]
)
def test_aggregates(tmp_path, name, formula):
    found = results(tmp_path, f'from: people, mean: "{formula} + age - mean(age)"')
    assert figures(found)[:1] == pytest.approx(EXPECTED[name], rel=1e-8)


@pytest.mark.parametrize(
    ("name", "model", "coefficient", "tolerance"),
    [
        ("ols", "from: people, formula: post ~ age * pre", '"pre:age"', 1e-8),
        ("glm", f"{CODED}, family: binomial, formula: hit ~ x * g", '"x:g"', 1e-7),
        ("intercepts", f"{SIMPLE}, formula: y ~ x + (1 | id)", "x", 1e-3),
        ("crossed", f"{CODED}, formula: y ~ {CROSSED}", "x", 1e-3),
        ("crossed_between", f"{CODED}, formula: y ~ {CROSSED}", "g", 1e-3),
        ("crossed_simple", f"{CODED}, formula: y ~ {CROSSED}", "x, at: {g: old}", 1e-3),
        ("logistic", f"{SIMPLE}, family: binomial, formula: hit ~ x + (1 | id)", "x", 1e-3),
        ("logistic_crossed", f"{CODED}, family: binomial, formula: hit ~ {CROSSED}", '"x:g"', 1e-3),
    ],
)
def test_models(tmp_path, name, model, coefficient, tolerance):
    found = results(tmp_path, f"model: m, coefficient: {coefficient}", model)
    assert figures(found) == pytest.approx(EXPECTED[name], rel=tolerance)
    assert ("singular" in warned(found)) == (name == "logistic_crossed")


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr("prereg.data.raw.estimates.fitter.find_spec", lambda name: None)
    with pytest.raises(MachineError, match=r"\[mixed\]"):
        results(tmp_path, "model: m, coefficient: age", "from: people, formula: post ~ age")
