import math

import numpy as np
import pytest

from prereg.base.numerals import read_printed
from prereg.report import numbers

THREE = {"above": 3, "below": 1 / 3}


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        (0.424, "0.42"),
        (51.857, "51.86"),
        (0.0875001, "0.088"),
        (1356.2, "1,356"),
        (286249, "2.86 × 10⁵"),
        (9.999e-7, "1.00 × 10⁻⁶"),
        (3.0004, "3.0004"),
        (2.9996, "2.9996"),
        (0.3338, "0.334"),
        (0.3331, "0.33"),
    ],
)
def test_a_bayes_factor_never_rounds_onto_or_across_a_threshold(value, wanted):
    assert numbers.bayes_factor(math.log(value), THREE) == wanted


def test_apa_style():
    assert [numbers.p_value(p) for p in (0.4194, 0.0004, 0.04996, 1)] == [
        ".419",
        "< .001",
        ".04996",
        "> .999",
    ]
    assert [numbers.size(x) for x in (56, 147.17, -0.05, 1234.5, 0.1999)] == [
        "56",
        "147",
        "−0.05",
        "1234",
        "0.200",
    ]
    assert numbers.size(1234.567, beside=0.21) == "1234.567"
    assert numbers.limit(math.inf, 1000 * math.log(10)) == "1.00 × 10¹⁰⁰⁰"
    limits = ((math.inf, math.inf), (0, -math.inf), (9, 2.2, 6))
    assert [numbers.limit(*x) for x in limits] == ["∞", "0", "> 6"]


def test_what_is_printed_reads_back():
    rng = np.random.default_rng(0)
    for value in (10 ** rng.normal(0, 6, 3000) * rng.choice([-1, 1], 3000)).tolist():
        assert read_printed(numbers.size(value)).holds(value)
        assert read_printed(numbers.size(value, beside=10 ** rng.normal(0, 5))).holds(value)
        assert read_printed(numbers.bayes_factor(math.log(abs(value)), THREE)).holds(abs(value))
