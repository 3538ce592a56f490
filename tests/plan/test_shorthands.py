"""Shorthands expand to what they stand for, and one estimate is known however it is written."""

import pytest

import prereg
from tests.reader import says, stage1
from tests.support import plan_text, refusal, write_study


def errors(folder, *arguments, **keys):
    found = prereg.check(write_study(folder, plan_text(*arguments, **keys))).problems
    return " ".join(x.message for x in found if x.level == "error")


@pytest.mark.parametrize(
    ("lists", "names"),
    [
        ("{x: [u], y: [v]}", ["u_v"]),
        ("{y: [v, w], x: [t, u]}", ["t_v", "t_w", "u_v", "u_w"]),
        ("[{x: u, y: v}]", ["u_v"]),
        ("[[{x: u}, {x: t}], {y: [v]}]", ["u_v", "t_v"]),
        ("[{x: u, y: v}, {x: t}]", None),
        ("[{x: [u], y: [v]}, {x: [t]}]", None),
        ("{x: [], y: [v]}", None),
        ("{x: [[u]], y: [v]}", None),
        ("[u, v]", None),
    ],
)
def test_for_each(tmp_path, lists, names):
    quantities = f"a: {{}}\n<x>_<y>: {{for_each: {lists}}}"
    if names is None:
        says(errors(tmp_path, quantities), '"for_each" needs lists of values')
    else:
        says(stage1(tmp_path, quantities), " ".join(f"{x} Supplied as a summary" for x in names))


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("p * q:r", "p q:r p:q:r"),
        ("p:q * r", "r p:q p:q:r"),
        ("p * q * r", "p q r p:q p:r q:r p:q:r"),
        ("(p + q):r", "p:r q:r"),
        ("p + q * r", "p q r q:r"),
    ],
)
def test_the_terms_of_a_model(tmp_path, formula, terms):
    rest = f"tables: {{d: {{participant: id}}}}\nmodels: {{m: {{from: d, formula: y ~ {formula}}}}}"
    every = "p q r p:q p:r q:r p:q:r".split()
    found = [
        x for x in every if not errors(tmp_path, f'a: {{model: m, coefficient: "{x}"}}', rest=rest)
    ]
    assert sorted(found) == sorted(terms.split())


SLOPE = "slope: {of: y, against: x, controlling: [u, v]}"


@pytest.mark.parametrize(
    ("effect", "size", "is_same"),
    [
        (SLOPE, SLOPE.replace("u, v", "v, u"), True),
        (SLOPE, "slope: {of: y, against: u, controlling: [x, v]}", False),
        (SLOPE, "slope: {of: x, against: y, controlling: [u, v]}", False),
        ("correlation: [x, y]", "correlation: [y, x]", True),
        ("correlation: [x, y]", "correlation: [x, u]", False),
        ("mean: x - y", "mean: 2 * gap", True),
        ("mean: x * y", "mean: x * y", True),
        ("mean: x * y", "mean: x * u", False),
        ("mean: x, where: u > 0", "mean: x, where: u < 0", False),
    ],
)
def test_one_measurement_under_two_names_is_double_counting(tmp_path, effect, size, is_same):
    rest = "tables: {d: {participant: id, steps: [{define: {gap: y - x}}]}}"
    quantities = f"a: {{from: d, {effect}}}\nb: {{from: d, {size}}}"
    found = errors(tmp_path, quantities, rest=rest, h1="{sd: b}")
    assert "the effect that it tests" in found if is_same else found == ""


def test_a_design_needs_a_sampling_rule(tmp_path):
    design = "design: {groups: {g: {sd: {a: 1}}}, scenarios: {s: {a: 1}}}"
    assert errors(tmp_path, rest=design) == '"design" needs "sampling".'


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("also: [jzs, {sd: 1}]", "also: [jzs, {sd: 2}]", "frozen: from entry 2:"),
        ("plausible: [1, 2]", "plausible: [1, 3]", "frozen: [1, 2]"),
    ],
)
def test_a_list_of_rules_is_shown_in_part_and_a_pair_whole(tmp_path, before, after, words):
    prereg.freeze(write_study(tmp_path, plan_text(**dict([before.split(": ", 1)]))))
    write_study(tmp_path, plan_text(**dict([after.split(": ", 1)])))
    says(refusal(prereg.preview, tmp_path), words)
