import pytest
from scipy import special, stats

from tests.support import build, entry, refusal, run

OBSERVED = "a: {estimate: 3, se: 1}\nb: 28"


@pytest.mark.parametrize(
    ("predict", "rule", "wanted"),
    [
        ("positive", "expected: b", {"sd": 28}),
        ("positive", "maximum: b", {"sd": 14}),
        ("negative", "distribution: half-cauchy, expected: b", {"scale": 28}),
        ("positive", "distribution: half-cauchy, maximum: b", {"scale": 4}),
        ("positive", "distribution: uniform, expected: b", {"lower": 0, "upper": 56}),
        ("positive", "distribution: uniform, maximum: b", {"lower": 0, "upper": 28}),
        ("positive", "distribution: normal, expected: b", {"mean": 28, "sd": 14}),
        ("positive", "distribution: normal, maximum: b", {"mean": 14, "sd": 7}),
        ("either", "expected: b", {"mean": 0, "sd": 28}),
        ("either", "maximum: b", {"mean": 0, "sd": 14}),
        ("either", "distribution: cauchy, expected: b", {"location": 0, "scale": 28}),
        ("either", "distribution: cauchy, maximum: b", {"location": 0, "scale": 4}),
        ("either", "distribution: uniform, expected: b", {"lower": -56, "upper": 56}),
        ("either", "distribution: uniform, maximum: b", {"lower": -28, "upper": 28}),
        ("positive", "distribution: t, location: 1, scale: b, df: 3", {"scale": 28, "df": 3}),
        ("positive", "room_to_move: {from: b, up_to: 40}", {"maximum": 12, "sd": 6}),
        ("negative", "room_to_move: {from: b, down_to: 20}", {"maximum": 8, "sd": 4}),
        ("positive", "ratio_of_scales: {outcome: [1, 7], predictor: [0, 3]}", {"sd": 1}),
        ("positive", "ratio_of_means: {outcome: b, predictor: 7}", {"maximum": 4}),
        ("negative", "ratio_of_means: {outcome: b, predictor: -7}", {"maximum": 4}),
        ("positive", "basic_effect: b", {"expected": 28, "sd": 28}),
        ("positive", "reference_effect: {of: b, times: 0.25}", {"sd": 7}),
        ("negative", "distribution: uniform, total_effect: -b", {"upper": 28}),
    ],
)
def test_each_way_of_sizing(tmp_path, predict, rule, wanted):
    h1 = run(tmp_path, OBSERVED, predict=predict, h1=f"{{{rule}}}").tests["t"].h1
    assert {key: h1[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("predict", "rule", "words"),
    [
        ("negative", "distribution: normal, mean: -0.15, sd: 0.075", "mirrors H1 for you"),
        ("negative", "expected: known", "mirrors H1 for you"),
        ("negative", "distribution: uniform, lower: -5, upper: 0", '"lower" can\'t be -5'),
        ("negative", "distribution: uniform, total_effect: 4", "keeps its sign"),
        ("either", "distribution: half-normal, sd: 1", "has a direction"),
        ("either", "mean: 1, sd: 1, truncate: true", "has a direction"),
        ("positive", "distribution: normal, mean: 0, sd: 1", "has no direction"),
        ("positive", "sd: 0", "sd > 0"),
        ("positive", "sd: 1 / 0", "division by zero"),
        ("positive", "sd: 1, expected: 2", 'It has "expected" and "sd"'),
        ("positive", "scale: 1", "doesn't go with a half-normal"),
        ("positive", "because: So.", 'needs "sd"'),
        ("positive", "total_effect: b", "needs a distribution"),
        ("positive", "distribution: cauchy, expected: b", "half-cauchy"),
        ("positive", "room_to_move: {from: b}", "up_to or down_to"),
        ("positive", "sd: knwon", 'Did you mean "known"?'),
        ("positive", "sd: b.sdd", 'Did you mean "sd"?'),
        ("positive", "sd: 'open(\"x\")'", "isn't a function"),
        ("positive", "sd: 1, when: verdict(t) == good", "compares a verdict"),
    ],
)
def test_refusals(predict, rule, words):
    quantities = "a: {}\nb: {}\nknown: {value: -3, source: S}"
    assert words in refusal(build, quantities, predict=predict, h1=f"{{{rule}}}")


@pytest.mark.parametrize(
    ("predict", "rule", "need"),
    [
        ("positive", "sd: b / 2", "b is positive"),
        ("negative", "expected: -b", "b is negative"),
        ("negative", "distribution: uniform, total_effect: b", "b is negative"),
        ("positive", "room_to_move: {from: b, up_to: 7}", "b is below 7"),
    ],
)
def test_a_rule_says_what_sign_it_needs(predict, rule, need):
    assert build(predict=predict, h1=f"{{{rule}}}").tests["t"].rules[0].needs == (need,)


def test_every_problem_comes_at_once():
    tests = entry("t", "aa") + entry("u", "a", "{sd: a}") + entry("v", "a", predict="up")
    lines = refusal(build, "a: {}\nc: {is: d}\nd: {is: c}", tests, "colour: red").split("\n")
    assert [line.split(":")[1] for line in lines if line.startswith("plan")] == [
        "6",
        "9",
        "10",
        "11",
        "13",
    ]


def test_tests_may_not_wait_on_each_other():
    tests = entry("t", "a", more="requires: {u: h1}") + entry("u", "b", "{sd: 1, when: bf(t) > 1}")
    assert "depends on itself" in refusal(build, tests=tests)


def test_for_each_crosses_its_lists():
    plan = build(
        "<y>_<g>: {for_each: {y: [up, down], g: [01, 2]}}",
        """\
        <y>_vs_<g>:
          for_each: [[{y: up, way: positive}, {y: down, way: negative}], {g: [01, 2]}]
          hypothesis: <y> in <g>.
          effect: <y>_<g>
          predict: <way>
          h1: {sd: <g>}
        """,
    )
    assert [(x.name, x.effect, x.predict) for x in plan.tests.values()] == [
        ("up_vs_01", "up_01", "positive"),
        ("up_vs_2", "up_2", "positive"),
        ("down_vs_01", "down_01", "negative"),
        ("down_vs_2", "down_2", "negative"),
    ]


@pytest.mark.parametrize(
    ("quantity", "words"),
    [
        ("q: {for_each: {k: [1, 2]}}", "more than once"),
        ("q_<j>: {for_each: {k: [1, 2]}}", "<j> isn't listed"),
        ("q_<k>: {}", "no for_each"),
        ("q: {value: 3}", "needs a source"),
        ("q: {se: 3}", "observations file"),
        ("q: {is: a * b, independent: true}", "weighted sum"),
        ("d: {is: a - b}\nq: {is: d - b, independent: true}", "same data"),
        ("q: {combine: [a, a]}", "same data"),
    ],
)
def test_bad_quantities(quantity, words):
    assert words in refusal(build, f"a: {{}}\nb: {{}}\n{quantity}")


@pytest.mark.parametrize("size", ["expected: 2", "maximum: 14"])
def test_a_two_sided_cauchy_is_sized_as_a_half_cauchy_is(tmp_path, size):
    """The scale is the expected effect, or a seventh of the maximum (Dienes 2019, Box 1)."""
    h1 = f"{{distribution: cauchy, {size}}}"
    found = run(tmp_path, "a: {estimate: 3, se: 1}", "a: {}", h1=h1, predict="either")
    assert found.tests["t"].bf == pytest.approx(special.voigt_profile(3, 1, 2) / stats.norm.pdf(3))
