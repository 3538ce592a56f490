import math
import random
import re

import numpy as np
import pytest

from prereg.formula.parse import FormulaError, parse
from prereg.formula.sheet import Sheet
from prereg.formula.show import show

VALUES = {"a": 2.0, "b": 3.0, "global": 5.0, "gone": math.nan}


def value(text):
    return float(Sheet([], VALUES).evaluate(parse(text)))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a * b^2", 18),
        ("-a^2", -4),
        ("-2^2", -4),
        ("a^b^2", 512),
        ("a^-1", 0.5),
        ("a - b - 1", -2),
        ("12 / a / b", 2),
        ("global − .5 × a", 4),
        ("1 < a < b", 1),
        ("not a > b and b > a", 1),
        ("1 if a > b else 2 if b > a else 3", 2),
        ("max(a, b, 1) + min(a, b)", 5),
        ("logit(0.75)", math.log(3)),
        ("fisher_z(0.5)", math.log(3) / 2),
        ("probit(0.975)", 1.959964),
        ("a not in [1, 3]", 1),
        ("gone > 0 and a > b", 0),
        ("gone > 0 or a < b", 1),
        ("gone > 0 or a > b", math.nan),
        ("not gone > 0", math.nan),
        ("gone^0", math.nan),
        ("1 / (1 / 0)", math.nan),
        ("log(0) < 1", math.nan),
    ],
)
def test_values(text, wanted):
    assert value(text) == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = b", '"=="'),
        ("0,5", "with a point"),
        ("2 a", "operator"),
        ("(a + b", r"\)"),
        ("50%", "% sign"),
        ("1e999", "below 1e100"),
        ("a.__class__[0]", "operator"),
        ("(" * 500, "Split it"),
        ("+".join("a" * 500), "Split it"),
        ("a" * 3000, "Split it"),
    ],
)
def test_errors_have_a_remedy(text, words):
    with pytest.raises(FormulaError) as caught:
        parse(text)
    assert re.search(words, caught.value.remedy)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "2.0", "0.5"])
    x, y, z = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    sign = rng.choice("+-*/")
    return rng.choice(
        [
            f"{x} {sign} {y}",
            f"({x}) {sign} ({y})",
            f"-{x}",
            f"({x})**2",
            f"({x} if {y} < {z} else {z})",
        ]
    )


def test_random_formulas_agree_with_python_and_survive_printing():
    rng = random.Random(0)
    for text in (random_formula(rng, 5) for _ in range(500)):
        assert parse(show(parse(text))) == parse(text), text
        try:
            wanted = eval(text, dict(VALUES))
        except ZeroDivisionError:
            continue
        assert value(text) == pytest.approx(wanted), text
        filled = show(parse(text), lambda key: str(-VALUES[key]))
        assert value(filled) == pytest.approx(
            float(Sheet([], {k: -np.float64(x) for k, x in VALUES.items()}).evaluate(parse(text))),
            nan_ok=True,
        )
