"""Each caution and each part of a result, on both sides of the line that the manual draws."""

import numpy as np
import pytest
from scipy import stats

import prereg
from tests.reader import half_normal_bf, root, says
from tests.support import entry, refusal, run, warned

PLAIN = "{estimate: 3, se: 1}"


@pytest.mark.parametrize(
    ("h1", "b", "words", "given"),
    [
        ("{maximum: 2}", "1", "The SE (2) is as large as the most that H1 allows (2)", True),
        ("{sd: 0.75}", "1", "The SE (2) is as large as the most that H1 allows (1.5)", True),
        ("{maximum: 2.01}", "1", "as large as the most", False),
        ("{sd: b}", "{estimate: 10, se: 5.1}", "imprecise estimate (b)", True),
        ("{sd: b}", "{estimate: 10, se: 4.9}", "imprecise", False),
        ("{expected: 30 - b}", "{estimate: 20, se: 5.1}", "imprecise estimate (b)", True),
        ("{expected: 30 - b}", "{estimate: 20, se: 4.9}", "imprecise", False),
        ("{sd: b}", "7", "equal to the estimate that it tests (b)", True),
        ("{expected: 7}", "1", "equal to the estimate that it tests (7)", True),
        ("{sd: b}", "7.01", "counted twice", False),
        ("{sd: b.se}", "{estimate: 100, se: 7}", "counted twice", False),
    ],
)
def test_cautions_about_a_rule(tmp_path, h1, b, words, given):
    assert (words in warned(run(tmp_path, f"a: {{estimate: 7, se: 2}}\nb: {b}", h1=h1))) == given


@pytest.mark.parametrize(("df", "p"), [(19, 0.011), (20, 0.009)])
def test_cautions_about_a_combination(tmp_path, df, p):
    gap = (2 * stats.chi2.isf(p, 1)) ** 0.5
    observed = f"a: {{estimate: 1, se: 1, df: {df}}}\nb: {{estimate: {1 + gap}, se: 1, df: 50}}"
    found = run(tmp_path, observed, "a: {}\nb: {}\nc: {combine: [a, b]}", effect="c")
    assert ("combines small samples (a)" in warned(found)) == (df < 20)
    assert ("disagree by more than chance" in warned(found)) == (p < 0.01)
    assert tuple(found.quantities["c"].heterogeneity) == pytest.approx((gap**2 / 2, 1, p, p < 0.01))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("df", [None, 6])
def test_the_curves_and_bands_are_on_the_effects_own_axis(tmp_path, sign, df):
    observed = f"a: {{estimate: {3 * sign}, se: 2, df: {df or 99}}}"
    keys = {
        "predict": "positive" if sign > 0 else "negative",
        "likelihood": "t" if df else "normal",
    }
    found = run(tmp_path, observed, "a: {}", **keys).tests["t"]
    curves, density = found.curves, stats.t(df).pdf if df else stats.norm.pdf
    x, sizes = np.array(curves.effect), np.array(curves.size)
    assert (np.diff(x) >= 0).all()
    assert curves.likelihood == pytest.approx(density((x - 3 * sign) / 2) / density(0), abs=2e-3)
    assert np.array(curves.h1)[x != 0] == pytest.approx(
        ((sign * x > 0) * np.exp(-(x**2) / 50))[x != 0], abs=1e-3
    )
    assert (curves.h0, curves.registered_size) == (None, pytest.approx(5))
    assert sizes.min() <= 5 / 100 and sizes.max() >= 5 * 100
    wanted = prereg.bayes_factor(3, 2, prereg.HalfNormal(sizes), df).log_bf
    assert curves.log_bf == pytest.approx(wanted, abs=2e-6)
    assert np.isclose(sizes, found.region.high, rtol=1e-5).any()
    if not df:
        edges = [sign * root(lambda x: half_normal_bf(x, 2, 5), b, -9, 9) for b in (1 / 3, 3)]
        assert [band.high for band in found.bands[:2]] == pytest.approx(edges[::sign])
        assert [band.verdict for band in found.bands] == ["h0", "inconclusive", "h1"][::sign]
        # The search runs 8 SEs beyond zero, and beyond the 2 SDs that hold most of H1.
        ends = [-16 * sign, (10 + 16) * sign][::sign]
        assert [found.bands_from, found.bands[-1].high] == pytest.approx(ends)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_null_region_and_an_h0_are_not_mirrored(tmp_path, sign):
    keys = {
        "null_region": "[-1, 2]",
        "h0": "{interval: [-1, 2]}",
        "h1": "{distribution: uniform, upper: 9}",
    }
    predict = "positive" if sign > 0 else "negative"
    found = run(tmp_path, f"a: {{estimate: {3 * sign}, se: 2}}", "a: {}", predict=predict, **keys)

    def area(low, high):
        return abs(stats.norm.cdf(high, 3 * sign, 2) - stats.norm.cdf(low, 3 * sign, 2))

    edge, test = 2 if sign > 0 else -1, found.tests["t"]
    assert test.bf == pytest.approx(area(0, 9 * sign) / 9 / (area(-1, 2) / 3))
    odds = area(edge, 9 * sign) / area(0, edge) / ((9 - abs(edge)) / abs(edge))
    assert (test.null_region.bf, test.bf01) == pytest.approx((odds, 1 / test.bf))
    x = np.array(test.curves.effect)
    heights = np.array(test.curves.h0)
    assert (set(heights[abs(x - 0.5) < 1.5]), set(heights[abs(x - 0.5) > 1.5])) == ({1}, {0})


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"h1": "{sd: b - 5}"}, "its sd (b - 5) came to -1, which is too low"),
        ({"h1": "{sd: b - 4}"}, "came to 0, which is too low"),
        ({"h1": "{maximum: 1 - b}"}, "its maximum (1 - b) came to -3"),
        ({"h1": "{sd: log(-b)}"}, "has no value"),
        ({"h1": "{distribution: uniform, lower: 4, upper: b}"}, "limit, 4, isn't above its lower"),
        ({"h1": "{distribution: uniform, lower: -b, upper: 9}"}, "its lower (-b) came to -4"),
        ({"h1": "{distribution: normal, mean: b - 4, sd: 1}"}, "its mean (b - 4) came to 0"),
        ({"h1": "{distribution: t, location: 1, scale: 1, df: b / 10}"}, "its df (b / 10)"),
        ({"h0": "{sd: 2 - b}"}, "The model of H0 can't be used: its sd (2 - b) came to -2"),
        ({"h1": "{distribution: normal, mean: -b, sd: 1 - b}"}, "its sd (1 - b) came to -3"),
        ({"h1": "{sd: b * 1e31}"}, "differ absurdly in size"),
    ],
)
def test_why_a_test_is_unresolved(tmp_path, keys, words):
    test = run(tmp_path, f"a: {PLAIN}\nb: 4", **keys).tests["t"]
    assert (test.verdict, test.bf, test.region, test.passed_over) == ("unresolved", None, None, [])
    assert words in test.reason


def test_the_fields_that_only_some_tests_have(tmp_path):
    tests = (
        entry("plain", "a", more="largest: b - 4, plausible: [b, 2]")
        + entry("shifted", "a", "{distribution: normal, mean: 4, sd: 2}", more="largest: b / 8")
        + entry(
            "flat", "a", "{distribution: uniform, lower: 1, upper: 5}", more="plausible: [0, 1]"
        )
        + entry("cut", "a", "{distribution: normal, mean: b - 4, sd: 5, truncate: true}")
    )
    plain, shifted, flat, cut = run(tmp_path, f"a: {PLAIN}\nb: 4", tests=tests).tests.values()
    assert (plain.largest, plain.plausible, plain.scale_region, plain.rule) == (None, None, None, 0)
    assert (plain.passed, plain.registered, plain.region.varies) == (None, None, "sd")
    assert (shifted.largest, shifted.region.varies, shifted.scale_region.varies) == (
        0.5,
        "mean",
        "sd",
    )
    assert (flat.scale_region, flat.plausible.low, flat.plausible.covered) == (None, 0, False)
    assert flat.curves.registered_size == pytest.approx(5)
    assert (cut.bf, cut.h1["truncate"]) == (pytest.approx(half_normal_bf(3, 1, 5)), True)


@pytest.mark.parametrize("df", [1, 29, 30])
def test_the_interval_and_the_corrected_se(tmp_path, df):
    found = run(tmp_path, f"a: {{estimate: 3, se: 2, df: {df}}}", "a: {}", likelihood="corrected")
    a, wanted = found.quantities["a"], stats.t.interval(0.95, df, 3, 2)
    assert (a.lower, a.upper, a.t, a.p) == pytest.approx((*wanted, 1.5, 2 * stats.t.sf(1.5, df)))
    se = 2 * (1 + 20 / df**2) if df < 30 else 2
    assert found.tests["t"].bf == pytest.approx(half_normal_bf(3, se, 5))


@pytest.mark.parametrize(
    ("quantities", "observed", "keys", "words"),
    [
        ("a: {}", "a: 3", {}, 'needs the se of "a"'),
        ("a: {}", f"a: {PLAIN}", {"likelihood": "t"}, "The plan's likelihood uses it"),
        ("a: {}", f"a: {PLAIN}", {"h1": "{sd: a.sd}"}, 'Give "mean", "sd" and "n"'),
        ("a: {}", f"a: {PLAIN}", {"h1": "{sd: a.n}"}, 'Add "n"'),
        ("a: {}\nk: {value: 1, source: S}", f"a: {PLAIN}", {"h1": "{sd: k.n}"}, 'none. Add "n"'),
    ],
)
def test_what_is_lacking_is_named(tmp_path, quantities, observed, keys, words):
    assert words in refusal(run, tmp_path, observed, quantities, **keys)


@pytest.mark.parametrize(("estimate", "half"), [("2", 0.5), ("2.000", 0.0005), ("-2", 0.5)])
def test_a_verdict_that_rests_on_rounding(tmp_path, estimate, half):
    """The caution comes just where the threshold lies among the Bs of unrounded figures."""
    corners = [(2 + x, 2.5 + y) for x in (-half, half) for y in (-0.05, 0.05)]
    least, *_, most = sorted(half_normal_bf(x, x / z, 5) for x, z in corners)
    observed = f"a: {{estimate: {estimate}, z: 2.5}}"
    predict = "negative" if "-" in estimate else "positive"
    for threshold in (least * 0.999, least * 1.001, most * 0.999, most * 1.001):
        found = run(tmp_path, observed, "a: {}", threshold=threshold, predict=predict)
        assert ("unrounded figures could give" in warned(found)) == (least < threshold < most)


def test_rounding_never_takes_a_difference_across_zero(tmp_path):
    """The means could be out by 0.55 between them, but at z = 6 any positive difference is H1's."""
    observed = "a: {estimate: 5.3}\nb: {estimate: 5}\nd: {z: 6.00}"
    found = run(tmp_path, observed, "a: {}\nb: {}\nd: {is: a - b}", effect="d")
    assert found.tests["t"].verdict == "h1"
    assert "unrounded figures could give" not in warned(found)


def test_the_log_says_what_was_compared(tmp_path):
    tests = entry("t", "a", predict="negative", more="likelihood: t, also: [jzs], h0: {sd: 1}")
    tests += entry("u", "a", predict="either", more="also: [jzs]")
    found = run(tmp_path, "a: {mean: -3, sd: 4, n: 16}", "a: {}", tests)
    steps = {step.gives: step for step in found.derivations}
    assert [step.id for step in found.derivations] == [f"d{i + 1}" for i in range(len(steps))]
    assert [steps[x].kind for x in ("a", "a.se", "t.log_bf")] == ["given", "formula", "computed"]
    assert steps["a.se"].substituted == "4 / sqrt(16)"
    assert steps["a.se"].inputs == [steps["a.sd"].id, steps["a.n"].id]
    says(
        steps["t.log_bf"].substituted,
        "HN(0, 5), mirrored, against N(0, 1)",
        "t likelihood with df 15",
    )
    says(steps["u.log_bf"].substituted, "N(0, 5) against 0; estimate -3, SE 1, normal likelihood")
    says(steps["t.also.0.log_bf"].substituted, "one-sided (negative)", "t = -3, df = 15, n = 16")
    says(steps["u.also.0.log_bf"].substituted, "two-sided")
    says(steps["t.bands.0.high"].formula, 'where "h1" ends')
    assert found.tests["u"].also[0].h1["raw"] == pytest.approx(0.707 * 4, rel=1e-3)


@pytest.mark.parametrize("predict", ["positive", "either"])
def test_a_band_of_the_wrong_sign_is_unresolved_only_under_a_direction(tmp_path, predict):
    keys = {"h1": "{distribution: normal, mean: 10, sd: 5}", "likelihood": "t", "predict": predict}
    bands = run(tmp_path, "a: {estimate: 3, se: 1, df: 60}", "a: {}", **keys).tests["t"].bands
    first = "h1" if predict == "either" else "unresolved"
    assert [x.verdict for x in bands] == [first, "inconclusive", "h0", "inconclusive", "h1"]
