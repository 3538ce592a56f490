import pytest

from tests.support import build, entry, refusal

QUANTITIES = """\
a: {}
b: {}
c: {}
d: {is: a - b}
above: {is: a - 50}
ratio: {is: (a - b) / c}
logged: {is: log(a)}
half: {is: d / two}
two: {value: 2, source: S}
gain: {from: people, mean: late - early}
loss: {from: people, mean: early - late}
early: {from: people, mean: early}
late: {from: people, mean: late}
gap: {from: people, mean: late, between: {group: {x: 1, y: -1}}}
turned: {from: people, mean: late, between: {group: {y: 1, x: -1}}}
scored: {from: copy, mean: gain}
x: {from: people, mean: late, where: group == "x"}
y: {from: people, mean: late, where: group == "y"}
r: {from: people, correlation: [early, late]}
r_again: {from: people, correlation: [late, early]}
"""
TABLES = (
    "tables: {people: {participant: id}, copy: {from: people, steps: [{define: {gain: late "
    "- early}}]}}"
)


def plan(effect, rule):
    return build(QUANTITIES, entry("t", effect, rule) + entry("u", "half"), TABLES)


@pytest.mark.parametrize(
    ("effect", "formula"),
    [
        ("a", "a"),
        ("d", "(b - a) / 2"),
        ("d", "half + 3"),
        ("d", "max(d, c)"),
        ("d", "abs(b - a) * c"),
        ("d", "a + c - b - c"),
        ("d", "d + sqrt(c)"),
        ("d", "d.upper"),
        ("d", "a.upper - b.lower"),
        ("d", "bf(u)"),
        ("d", "1 if verdict(u) == h1 else 2"),
        ("above", "a / 2"),
        ("ratio", "(b - a) / (2 * c)"),
        ("logged", "a / 2"),
        ("gain", "loss"),
        ("gain", "late - early"),
        ("gain", "scored"),
        ("gap", "x - y"),
        ("d", "d.lower + c"),
        ("gap", "turned"),
        ("r", "r_again"),
    ],
)
def test_refused(effect, formula):
    assert "can't predict itself" in refusal(plan, effect, f'{{sd: "{formula}"}}')


def test_conditions_and_other_models_count_too():
    assert "condition of H1" in refusal(plan, "d", "{sd: 1, when: a > b}")
    assert "can't predict" in refusal(build, also="[{maximum: a}]")
    assert "of H0" in refusal(build, h0="{sd: a / 9}")


@pytest.mark.parametrize(
    ("effect", "rule", "shares"),
    [
        ("d", "{room_to_move: {from: a, down_to: 0}}", ("a",)),
        ("d", "{expected: (a + b) / 2}", ("a", "b")),
        ("a", "{maximum: a + c}", ("a",)),
        ("d", "{expected: 0.5 * d.sd}", ()),
        ("d", "{sd: c}", ()),
        ("gain", "{maximum: 1 - early}", ("early",)),
    ],
)
def test_a_shared_term_is_allowed_and_named(effect, rule, shares):
    assert plan(effect, rule).tests["t"].rules[0].shares == shares
