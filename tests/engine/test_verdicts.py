import math

import numpy as np
import pytest
from scipy import stats

import prereg
from tests.support import entry, run, warned

AB = "a: {}\nb: {}"


def one(tmp_path, observed, **keys):
    return run(tmp_path, f"a: {{{observed}}}", "a: {}", **keys).tests["t"]


@pytest.mark.parametrize("seed", range(8))
def test_units_and_mirroring_change_nothing(tmp_path, seed):
    rng = np.random.default_rng(seed)
    estimate, size, unit = rng.normal(1, 2), rng.uniform(2, 9), 10 ** rng.uniform(-9, 9)
    rule = ["", "distribution: uniform,", "distribution: normal,", "distribution: half-cauchy,"][
        seed % 4
    ]

    def result(k, predict):
        low, high = sorted((-0.1 * k, 0.3 * k))
        keys = {"h0": f"{{interval: [{low}, {high}]}}"} if seed > 3 else {}
        observed = f"estimate: {estimate * k}, se: {abs(k)}, df: 9"
        h1 = f"{{{rule} expected: {size * abs(k)}}}"
        test = one(tmp_path, observed, likelihood="t", predict=predict, h1=h1, **keys)
        return [test.log_bf, *(limit / abs(k) for limit in test.region[:2])]

    assert result(-unit, "negative") == pytest.approx(result(1, "positive"), rel=1e-6)


def test_the_corrected_likelihood(tmp_path):
    # Dienes (2014): with 13 df, an SE of 5.1 is entered as 5.1 (1 + 20 / 169).
    found = one(tmp_path, "estimate: 9, se: 5.1, df: 13", likelihood="corrected")
    assert found.bf == pytest.approx(
        prereg.bayes_factor(9, 5.1 * 189 / 169, prereg.HalfNormal(5)).bf
    )
    found = one(tmp_path, "estimate: 9, se: 5.1, df: 30", likelihood="corrected")
    assert found.bf == pytest.approx(prereg.bayes_factor(9, 5.1, prereg.HalfNormal(5)).bf)


def test_the_wrong_sign_never_gives_h1(tmp_path):
    h1 = "{distribution: normal, mean: 10, sd: 5}"
    found = one(tmp_path, "estimate: -5, se: 1, df: 60", likelihood="t", h1=h1)
    assert (round(found.bf), found.verdict, found.opposite) == (107, "unresolved", True)


@pytest.mark.parametrize(("estimate", "opposite"), [(-1.9, False), (-2, True), (2, False)])
def test_opposite(tmp_path, estimate, opposite):
    assert one(tmp_path, f"estimate: {estimate}, se: 1").opposite is opposite


def test_fallbacks_say_why_rules_were_passed_over(tmp_path):
    rules = "[{sd: 1, when: b > 0}, {maximum: b}, {sd: 7}]"
    found = run(tmp_path, "a: {estimate: 1, se: 1}\nb: -4", h1=rules).tests["t"]
    assert (found.rule, found.h1["sd"]) == (2, 7)
    assert "b > 0" in found.passed_over[0]
    assert "came to -4" in found.passed_over[1]


def test_requires_and_conditions_on_other_tests(tmp_path):
    tests = (
        entry(
            "after",
            "b",
            "[{sd: 1, when: not bf(skipped) > 3}, {sd: 2, when: verdict(first) == h0}]",
        )
        + entry("skipped", "a", more="requires: {first: [h1, inconclusive]}")
        + entry("first", "a", "{sd: 50}", more="role: check, passes_if: h0")
    )
    found = run(tmp_path, "a: {estimate: 0, se: 1}\nb: {estimate: 1, se: 1}", AB, tests).tests
    assert (found["first"].passed, found["skipped"].verdict) == (True, "not-run")
    assert found["after"].h1["sd"] == 2


def test_bands_end_where_the_verdict_changes(tmp_path):
    found = one(tmp_path, "estimate: -1, se: 2", predict="negative")
    assert [band.verdict for band in found.bands] == ["h1", "inconclusive", "h0"]
    edges = [prereg.bayes_factor(-x.high, 2, prereg.HalfNormal(5)).bf for x in found.bands[:2]]
    assert edges == pytest.approx([3, 1 / 3])


@pytest.mark.parametrize(
    ("observed", "words"),
    [
        ("a: {estimate: 8, se: 1}\nb: 8", "counted twice"),
        ("a: {estimate: 1, se: 9}\nb: 8", "floor effect"),
        ("a: {estimate: 1, se: 1}\nb: {estimate: 8, se: 5}", "imprecise"),
    ],
)
def test_cautions(tmp_path, observed, words):
    assert words in warned(run(tmp_path, observed, h1="{maximum: b}"))
    clean = "a: {estimate: 1, se: 1}\nb: {estimate: 8, se: 1}"
    assert words not in warned(run(tmp_path, clean, h1="{maximum: b}"))


def test_an_h1_inside_h0_is_unresolved(tmp_path):
    assert "inside H0" in one(tmp_path, "estimate: 1, se: 1", h0="{interval: [-4, 4]}").reason
    assert one(tmp_path, "estimate: 1, se: 1", h0="{interval: [-3, 3]}").reason is None


def test_a_region_for_h0_can_be_bounded_above(tmp_path):
    keys = {"h1": "{sd: 0.3}", "h0": "{interval: [-3, 0]}"}
    found = one(tmp_path, "estimate: 1.5, se: 1", **keys)
    assert found.region.high < math.inf
    model, h0 = prereg.HalfNormal(found.region.high), prereg.Uniform(-3, 0)
    assert prereg.bayes_factor(1.5, 1, model, h0=h0).bf == pytest.approx(3)


PATHS = {"h1": 9, "h0": 0, "inconclusive": 1.5, "opposite": -9}


@pytest.mark.parametrize(
    ("first", "second", "direct", "wanted"),
    [
        ("h0", "h1", "h1", "none"),
        ("inconclusive", "h0", "h0", "none"),
        ("h1", "h1", "h0", "full"),
        ("h1", "h1", "h1", "partial"),
        ("h1", "h1", "inconclusive", "at-least-partial"),
        ("h1", "inconclusive", "h0", "inconclusive"),
        ("opposite", "h1", "h0", "inconclusive"),
        ("h1", "h1", "opposite", "at-least-partial"),
    ],
)
def test_mediation(tmp_path, first, second, direct, wanted):
    observed = "".join(
        f"{k}: {{estimate: {PATHS[x]}, se: 1}}\n"
        for k, x in zip("abc", (first, second, direct), strict=True)
    )
    tests = "".join(entry(key, key, "{sd: 9}") for key in "abc")
    rest = "mediations: {m: {first: a, second: b, direct: c}}"
    assert run(tmp_path, observed, AB + "\nc: {}", tests, rest).mediations["m"].conclusion == wanted


def test_combine_is_a_precision_weighted_mean(tmp_path):
    observed = "a: {estimate: 2, se: 1, df: 10}\nb: {estimate: 7, se: 2, df: 40}"
    found = run(tmp_path, observed, AB + "\nc: {combine: [a, b]}", effect="c", likelihood="t")
    assert found.quantities["c"][1:4] == pytest.approx((3, 0.8**0.5, 1 / (0.64 / 10 + 0.04 / 40)))
    assert "small samples (a)" in warned(found)


def test_a_combination_that_has_no_value_is_unresolved(tmp_path):
    observed = "a: {estimate: 2, se: 1e-320}\nb: {estimate: 7, se: 2}"
    found = run(tmp_path, observed, AB + "\nc: {combine: [a, b]}", effect="c")
    assert (found.tests["t"].verdict, found.quantities["c"].weights) == ("unresolved", None)


POOLED = stats.ttest_ind_from_stats(9, 4, 12, 5, 7, 30).statistic


@pytest.mark.parametrize(
    ("derived", "observed", "arguments"),
    [
        ("is: 50 - a", "a: {mean: 48, sd: 5, n: 25}\nb: 0", (2, 25)),
        (
            "is: a - b",
            "a: {mean: 9, sd: 4, n: 12}\nb: {mean: 5, sd: 7, n: 12}\nd: {t: 2, df: 11}",
            (2, 12),
        ),
        ("is: a - b", "a: 9\nb: 5\nd: {t: 2, df: 11, n: 12}", (2, 12)),
        ("is: a - b", "a: {mean: 9, n: 12}\nb: {mean: 5, n: 30}\nd: {t: 2, df: 40}", (2, 12, 30)),
        (
            "is: a - b, independent: true",
            "a: {mean: 9, sd: 4, n: 12}\nb: {mean: 5, sd: 7, n: 30}",
            (POOLED, 12, 30),
        ),
    ],
)
@pytest.mark.parametrize("predict", ["positive", "negative", "either"])
def test_jzs_knows_the_design(tmp_path, derived, observed, arguments, predict):
    keys = {"effect": "d", "predict": predict, "also": "[{distribution: jzs, scale: 1}]"}
    found = run(tmp_path, observed, f"{AB}\nd: {{{derived}}}", **keys).tests["t"].also[0]
    t, *sizes = arguments
    t *= -1 if predict == "negative" else 1
    assert found.bf == pytest.approx(
        prereg.jzs_bayes_factor(t, *sizes, scale=1, one_sided=predict != "either").bf
    )


def test_jzs_does_not_guess_the_design(tmp_path):
    found = one(tmp_path, "estimate: 2, se: 1, df: 38, n: 40", also="[jzs]").also[0]
    assert (found.verdict, found.bf) == ("unresolved", None)


def test_two_verdicts_are_no_difference(tmp_path):
    quantities, tests = (
        AB + "\nd: {is: a - b, independent: true}",
        entry("t", "a") + entry("u", "b"),
    )
    observed = "a: {estimate: 3, se: 1}\nb: {estimate: 1.5, se: 1}"
    assert "no difference between" in warned(run(tmp_path, observed, quantities, tests))
    assert "no difference" not in warned(
        run(tmp_path, observed, quantities, tests + entry("v", "d"))
    )


@pytest.mark.parametrize(
    ("summary", "met", "flag"),
    [
        ("estimate: 9, n: 30", True, None),
        ("estimate: 9, n: 12", False, "below-minimum"),
        ("estimate: 9, n: 70", False, "past-maximum"),
        ("estimate: 2.3, n: 30", False, "stopped-early"),
        ("estimate: 2.3, n: 60", True, None),
        ("estimate: 9", None, None),
        ("estimate: 2.3, n: 60, df: 58", None, None),
    ],
)
def test_the_sampling_rule(tmp_path, summary, met, flag):
    rest = "sampling: {minimum: 20, step: 10, maximum: 60, threshold: 10}"
    found = run(tmp_path, f"a: {{se: 1, {summary}}}", "a: {}", rest=rest)
    assert (found.tests["t"].verdict, found.sampling.met, found.sampling.flag) == ("h1", met, flag)


@pytest.mark.parametrize(
    ("check", "until", "waiting"),
    [
        (0, "verdict", []),
        (1.5, "verdict", ["t"]),
        (9, "verdict", []),
        (9, "robust", ["t"]),
        (9, "interval", ["t"]),
    ],
)
def test_what_sampling_waits_for(tmp_path, check, until, waiting):
    more = "requires: {u: h1}, also: [{sd: 900}], null_region: [-1, 1]"
    tests = entry("t", "a", more=more) + entry("u", "b", "{sd: 9}", more="role: check")
    rest = f"sampling: {{minimum: 20, maximum: 60, until: {until}}}"
    observed = f"a: {{estimate: 3, se: 1, n: 30}}\nb: {{estimate: {check}, se: 1}}"
    assert run(tmp_path, observed, AB, tests, rest).sampling.waiting == waiting
