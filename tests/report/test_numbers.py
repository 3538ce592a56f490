import math
import unicodedata
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np
import pytest

from prereg.base.numerals import read_printed
from prereg.report import numbers
from prereg.results.findings import Region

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


def test_what_is_printed_reads_back():
    rng = np.random.default_rng(0)
    for value in (10 ** rng.normal(0, 6, 3000) * rng.choice([-1, 1], 3000)).tolist():
        assert read_printed(numbers.size(value)).holds(value)
        assert read_printed(numbers.size(value, beside=10 ** rng.normal(0, 5))).holds(value)
        assert read_printed(numbers.bayes_factor(math.log(abs(value)), THREE)).holds(abs(value))


def region(low, high):
    return Region(low, high, math.log(low) if low else -math.inf, math.log(high), "sd")


def exactly(printed):
    return Decimal(unicodedata.normalize("NFKC", printed).replace(" × 10", "e").replace("−", "-"))


def test_region_limits_are_rounded_inward():
    rng = np.random.default_rng(12)
    up, down = (Context(3, rounding) for rounding in (ROUND_CEILING, ROUND_FLOOR))
    for low, ratio in 10 ** rng.uniform([-12, 0.1], [12, 6], (3000, 2)):
        limits = float(low), float(low * ratio)
        printed = numbers.region_limits(region(*limits))
        for text, value, way in zip(printed, limits, (up, down), strict=True):
            wanted = way.create_decimal(value)
            if 1000 <= value < 1e5:
                wanted = Decimal(value).to_integral_value(way.rounding)
            assert exactly(text) == wanted


def test_a_narrow_region_gets_the_digits_that_keep_its_limits_in_order():
    rng = np.random.default_rng(12)
    for low, width in 10 ** rng.uniform([-12, -7], [12, -1], (3000, 2)):
        limits = float(low), float(low * (1 + width))
        first, last = map(exactly, numbers.region_limits(region(*limits)))
        assert limits[0] <= first < last <= limits[1]


@pytest.mark.parametrize(
    ("limits", "largest", "wanted"),
    [
        (region(0, math.inf), None, ("0", "∞")),
        (region(0.07, 0.29), None, ("0.0700", "0.290")),
        (region(9.991, 147.99), None, ("10.00", "147")),
        (region(2.201, 9), 6, ("2.21", "> 6")),
        (Region(1, math.inf, 0, 1000.5 * math.log(10), "sd"), None, ("1.00", "3.16 × 10¹⁰⁰⁰")),
    ],
)
def test_region_limits_at_the_edges(limits, largest, wanted):
    assert numbers.region_limits(limits, largest) == wanted


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ((9, 11, -13.435, 31.435001), "9.0 11.0 −13.4 31.4"),
        ((0.5, 0.02, 0.4608, 0.5392), "0.5000 0.0200 0.4608 0.5392"),
        ((12345.6, 250, -0.2, 0), "12346 250 0 0"),
    ],
)
def test_an_estimate_its_se_and_its_interval_have_matching_decimals(values, wanted):
    assert [numbers.matching(x, values[1]) for x in values] == wanted.split()


@pytest.mark.parametrize(
    ("stamp", "wanted"),
    [
        ("2027-01-02T10:23:18Z", "2 January 2027 at 10:23 UTC"),
        ("2026-12-31T00:05:59Z", "31 December 2026 at 00:05 UTC"),
    ],
)
def test_times_are_written_for_people(stamp, wanted):
    assert numbers.moment(stamp) == wanted
