"""What one test's state means for its other models, for other tests and for sampling."""

import numpy as np
import pytest
from scipy import integrate, stats

import prereg
from tests.reader import half_normal_bf
from tests.support import csv_text, entry, plan_text, raw_study, refusal, run, warned, write_study

PLAIN = "{estimate: 3, se: 1}"


def test_other_models_are_weighed_though_the_registered_one_is_unresolved(tmp_path):
    test = run(tmp_path, f"a: {PLAIN}\nb: -1", h1="{sd: b}", also="[{sd: 2}]").tests["t"]
    assert (test.verdict, test.rule, test.also[0].verdict) == ("unresolved", None, "h1")
    assert test.also[0].bf == pytest.approx(half_normal_bf(3, 1, 2))


def test_only_what_rests_on_a_test_that_is_not_run_may_be_left_out(tmp_path):
    quantities = "a: {}\nb: {}\ntwice: {is: 2 * b}\nc: {}"
    tests = entry("t", "a") + entry("u", "b", more="requires: {t: h0}")
    found = run(tmp_path, f"a: {PLAIN}\nc: 1", quantities, tests)
    assert (found.tests["u"].verdict, found.quantities["twice"].estimate) == ("not-run", None)
    assert 'no figures for "c".' in refusal(run, tmp_path, f"a: {PLAIN}", quantities, tests)


@pytest.mark.parametrize(("a", "b"), [(3, 0), (0, 3), (3, 1), (1, 0), (3, 3)])
def test_a_difference_is_implied_only_beside_evidence_for_h1(tmp_path, a, b):
    observed = f"a: {{estimate: {a}, se: 1}}\nb: {{estimate: {b}, se: 1}}"
    found = run(
        tmp_path, observed, "a: {}\nb: {}\nd: {is: a - b}", entry("t", "a") + entry("u", "b")
    )
    assert ("no difference between" in warned(found)) == ((a == 3) != (b == 3))


@pytest.mark.parametrize(
    ("sizes", "flag"),
    [
        ((10, 10), "stopped-early"),
        ((9, 31), "below-minimum"),
        ((10, 30), None),
        ((10, 31), "past-maximum"),
    ],
)
def test_the_smallest_and_the_largest_group_are_each_held_to_the_rule(tmp_path, sizes, flag):
    observed = "\n".join(
        f"{x}: {{mean: 0, sd: 99, n: {n}}}" for x, n in zip("ab", sizes, strict=True)
    )
    quantities, rest = (
        "a: {}\nb: {}\nd: {is: a - b, independent: true}",
        "sampling: {minimum: 10, maximum: 30}",
    )
    found = run(tmp_path, observed, quantities, rest=rest, effect="d").sampling
    assert (found.n, found.largest_n, found.flag, found.met) == (*sizes, flag, flag is None)


@pytest.mark.parametrize(
    ("estimate", "se", "settled"),
    [(0, 0.5, True), (3, 0.5, True), (3, 0.52, False), (1, 0.1, False)],
)
def test_an_interval_settles_a_test_if_narrow_and_on_one_side(tmp_path, estimate, se, settled):
    rest = "sampling: {minimum: 10, maximum: 30, until: interval}"
    observed = f"a: {{estimate: {estimate}, se: {se}, n: 20}}"
    found = run(tmp_path, observed, "a: {}", rest=rest, null_region="[-1, 1]")
    assert found.sampling.met == settled


@pytest.mark.parametrize(("total", "words"), [(21, "are of 20 people"), (19, "are of 20 people")])
def test_a_stated_total_must_fit_the_summaries(tmp_path, total, words):
    observed = f"a: {{mean: 3, sd: 4, n: 20}}\ntotal-n: {{n: {total}}}"
    assert words in refusal(
        run, tmp_path, observed, "a: {}", rest="sampling: {n: 20, count: total}"
    )


@pytest.mark.parametrize("formula", ["2 * a - 2 * b", "a - b"])
def test_jzs_does_not_depend_on_the_scale_of_a_difference(tmp_path, formula):
    observed = "a: {mean: 5, sd: 3, n: 10}\nb: {mean: 2, sd: 5, n: 20}"
    quantities = f"a: {{}}\nb: {{}}\nd: {{is: {formula}, independent: true}}\ne: {{is: d / 4}}"
    tests = entry("t", "d", more="also: [jzs]") + entry("u", "e", more="also: [jzs]")
    t = 3 / ((9 * 9 + 19 * 25) / 28 * (1 / 10 + 1 / 20)) ** 0.5
    wanted = prereg.jzs_bayes_factor(t, 10, 20, one_sided=True).bf
    found = run(tmp_path, observed, quantities, tests).tests.values()
    assert [test.also[0].bf for test in found] == pytest.approx([wanted] * 2, rel=1e-3)


def designed(folder, scenarios, quantities="a: {}", n=9, **keys):
    rest = f"sampling: {{n: {n}}}\n"
    rest += f"design: {{groups: {{g: {{sd: {{a: 3}}}}}}, scenarios: {{{scenarios}}}}}"
    keys = {"h1": "{sd: 5, because: So.}"} | keys
    return write_study(folder, plan_text(quantities, rest=rest, **keys))


def test_no_simulated_study_gets_h1_from_the_wrong_sign(tmp_path):
    """At 5 SEs below zero, a t likelihood fits this H1 less badly than it fits H0."""
    keys = {"h1": "{distribution: normal, mean: 10, sd: 5}", "likelihood": "t", "n": 60}
    folder = designed(tmp_path, "s: {a: -1.5}", **keys)
    shares = prereg.design(folder, runs=500).scenarios["s"].tests["t"]
    assert shares["h1"] == 0 < shares["unresolved"] < 1


def test_a_simulated_opposite_path_never_counts_as_absent(tmp_path):
    """The second path is run in only some studies, and then is far on the wrong side."""
    tests = entry("x", "a") + entry("y", "a", "{sd: 50}", "negative", "requires: {x: h1}")
    folder = designed(tmp_path, "s: {a: 2.5}", "a: {measure: log-odds-ratio}", tests=tests)
    with (folder / "plan.yaml").open("a") as plan:
        plan.write("\nmediations: {m: {first: x, second: y}}")
    found = prereg.design(folder, runs=500).scenarios["s"]
    assert found.tests["y"]["h0"] > 0.3
    assert found.mediations["m"]["none"] == found.tests["x"]["h0"]


def test_jzs_is_only_for_one_sample_or_two_groups(tmp_path):
    rows = [(i, "uvw"[i % 3], i * i % 11, i % 5) for i in range(30)]
    quantities = """
    a: {from: d, mean: y, between: {g: {u: 1}}, where: g == "u"}
    b: {from: d, slope: {of: y, against: x}}
    c: {from: d, mean: y}
    """
    tests = "".join(entry(f"t{x}", x, more="also: [jzs]") for x in "abc")
    files = {"data/d.csv": csv_text("id,g,y,x", rows)}
    found = prereg.run(raw_study(tmp_path, files, quantities=quantities, tests=tests))
    assert [x.also[0].bf is None for x in found.tests.values()] == [True, True, False]


@pytest.mark.parametrize(
    ("effects", "warns"),
    [((-0.5, 0), True), ((-0.5, 0.5), False), ((0, 0), False), ((0.5, 0), False)],
)
@pytest.mark.parametrize("predict", ["positive", "negative", "either"])
def test_scenarios_that_only_contradict_the_prediction(tmp_path, predict, effects, warns):
    sign = -1 if predict == "negative" else 1
    scenarios = ", ".join(f"s{i}: {{a: {sign * x}}}" for i, x in enumerate(effects))
    problems = prereg.check(designed(tmp_path, scenarios, predict=predict)).problems
    assert ["no scenario has one" in x.message for x in problems] == [True] * (
        warns and predict != "either"
    )


@pytest.mark.parametrize(("when", "warns"), [("b > 0", True), ("b < 0", False)])
def test_a_rule_that_applies_but_never_works(tmp_path, when, warns):
    h1 = f"[{{when: {when}, sd: -b, because: So.}}, {{sd: 5, because: So.}}]"
    problems = prereg.check(designed(tmp_path, "s: {a: 1, b: 2}", "a: {}\nb: {}", h1=h1)).problems
    assert [("in any scenario" in x.message, x.remedy) for x in problems] == [
        (True, "It needs that b is negative. Check the signs.")
    ] * warns


def test_jzs_needs_only_two_people(tmp_path):
    """Rouder et al. (2009), equation 1, at t = 3, N = 2 and a scale of 1."""

    def marginal(g):
        spread = 1 + 2 * g
        return spread**-0.5 / (1 + 9 / spread) * stats.invgamma.pdf(g, 0.5, scale=0.5)

    keys = {"also": "[{distribution: jzs, scale: 1}]", "predict": "either"}
    found = run(tmp_path, "a: {estimate: 3, se: 1, df: 1, n: 2}", "a: {}", **keys)
    wanted = integrate.quad(marginal, 0, np.inf)[0] * (1 + 9)
    assert found.tests["t"].also[0].bf == pytest.approx(wanted)
