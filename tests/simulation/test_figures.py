"""The figures that a design reports agree with their definitions, and with one another."""

import numpy as np
import pytest
from scipy import stats

import prereg
from tests.reader import half_normal_bf, root
from tests.support import entry, plan_text, warned, write_study

KNOWN_SE = "a: {measure: log-odds-ratio}"


def study(folder, sampling, scenarios, quantities=KNOWN_SE, groups="g: {sd: {a: 10}}", **keys):
    rest = f"sampling: {{{sampling}}}\ndesign: {{groups: {{{groups}}}, scenarios: {{{scenarios}}}}}"
    return write_study(folder, plan_text(quantities, rest=rest, **keys))


def test_sizes_follow_from_the_shares_at_each_look(tmp_path):
    found = prereg.design(
        study(tmp_path, "minimum: 2, step: 3, maximum: 150", "s: {a: 3}"), runs=999
    )
    n, shares, looks = found.scenarios["s"].n, found.scenarios["s"].tests["t"], found.looks
    assert (list(looks), found.searched_to, found.target) == ([*range(2, 150, 3), 150], 150, 0.8)
    h1 = np.array(shares["by_n"]["h1"])
    settled = h1 + shares["by_n"]["h0"]
    stopped = np.r_[settled[:-1], 1]
    first = [looks[np.argmax(stopped >= p)] for p in (0.1, 0.5, 0.9)]
    assert [n.low, n.median, n.high] == first
    assert (n.mean, n.at_maximum) == pytest.approx(
        (np.diff(stopped, prepend=0) @ looks, 1 - stopped[-2])
    )
    assert shares["target_n"] == looks[np.argmax(h1 >= 0.8)]
    assert shares["target_n_either"] == looks[np.argmax(settled >= 0.8)]
    assert found.bayes_factors == round(999 * (1 + (1 - stopped[:-1]).sum()))
    assert shares["error"]["h1"] == pytest.approx((h1[-1] * (1 - h1[-1]) / 999) ** 0.5)


@pytest.mark.parametrize(
    ("keys", "effect", "right"),
    [
        ({}, 0.01, "h1"),
        ({}, 0, "h0"),
        ({}, -2, "h0"),
        ({"predict": "negative"}, -2, "h1"),
        ({"predict": "either"}, -2, "h1"),
        ({"predict": "either"}, 0, "h0"),
        ({"h0": "{interval: [-1, 1]}"}, 1, "h0"),
        ({"h0": "{interval: [-1, 1]}"}, 1.1, "h1"),
    ],
)
def test_the_right_verdict(tmp_path, keys, effect, right):
    found = prereg.design(study(tmp_path, "n: 9", f"s: {{a: {effect}}}", **keys), runs=1, seed=0)
    assert found.scenarios["s"].tests["t"]["right"] == right


@pytest.mark.parametrize("effect", [0, 1.4, 0.3, 30])
def test_the_quick_n(tmp_path, effect):
    found = prereg.design(study(tmp_path, "n: 9", f"s: {{a: {effect}}}"), runs=1)
    n = np.arange(4, 9 if effect == 30 else 20_000)
    bf = half_normal_bf(effect, 10 / n**0.5, 5)
    wanted = n[np.argmax(bf > 3 if effect else bf < 1 / 3)]
    quick = found.scenarios["s"].tests["t"]["quick_n"]
    assert wanted <= quick <= (wanted if wanted < 500 else 1.02 * wanted)


@pytest.mark.parametrize("sampling", ["n: 20", "minimum: 6, step: 7, maximum: 20"])
def test_a_target_is_sought_up_to_ten_times_the_maximum(tmp_path, sampling):
    folder = study(tmp_path, sampling, "near: {a: 4}, far: {a: 0.5}, vast: {a: 50}")
    found, planned = prereg.design(folder, runs=300, target=0.7), prereg.design(folder, runs=300)
    near, far, vast = (x.tests["t"]["target_n"] for x in found.scenarios.values())
    assert (found.searched_to, found.target) == (pytest.approx(200, abs=4), 0.7)
    assert (20 < near < 70, far, vast) == (True, None, 4 if sampling == "n: 20" else 6)
    assert sampling == "n: 20" or (near - 20) % 7 == 0
    assert found.scenarios["near"].n == planned.scenarios["near"].n
    assert found.bayes_factors > planned.bayes_factors


@pytest.mark.parametrize("target", [0.5, 0.95])
def test_the_n_for_a_target_gives_that_chance(tmp_path, target):
    found = prereg.design(study(tmp_path, "n: 20", "s: {a: 4}"), runs=2000, target=target)
    se = 10 / found.scenarios["s"].tests["t"]["target_n"] ** 0.5
    needed = root(lambda x: half_normal_bf(x, se, 5), 3, 0, 20)
    assert stats.norm.sf(needed, 4, se) == pytest.approx(target, abs=0.04)


def test_a_test_that_a_scenario_rules_out(tmp_path):
    tests = entry("c", "a", more="role: check") + entry("t", "a", more="requires: {c: h1}")
    found = prereg.design(study(tmp_path, "n: 99", "s: {a: 0}", tests=tests), runs=50, target=0.5)
    shares = found.scenarios["s"].tests["t"]
    assert [shares[x] for x in ("right", "target_n", "quick_n")] == ["not-run", None, None]
    assert warned(found) == ""


@pytest.mark.parametrize(("n", "b"), [(4, 7), (8, 4.2), (12, 4.5), (30, 2)])
def test_severity_begins_at_20_and_at_10_per_cent(tmp_path, n, b):
    quantities, groups = f"{KNOWN_SE}\nb: {{}}", "g: {sd: {a: 10}}, h: {sd: {b: 10}}"
    scenarios = f"s: {{a: 4, b: {b}}}, weak: {{a: 0.1, b: 99}}"
    folder = study(tmp_path, f"n: {n}", scenarios, quantities, groups, h1="[{when: b > 0, sd: 5}]")
    found = prereg.design(folder, runs=2000)
    shares = found.scenarios["s"].tests["t"]
    assert ("hardly ever give evidence for" in warned(found)) == (shares["h1"] < 0.2)
    assert ("is unresolved in" in warned(found)) == (shares["unresolved"] > 0.1)
    assert "No scenario makes the hypothesis false" in warned(found)


@pytest.mark.parametrize(
    "keys",
    [{"runs": 0}, {"runs": 1_000_001}, {"runs": 1.5}, {"seed": -1}, {"target": 0}, {"target": 1}],
    ids=str,
)
def test_settings_out_of_range(tmp_path, keys):
    with pytest.raises(prereg.PreregError, match=next(iter(keys))):
        prereg.design(study(tmp_path, "n: 9", "s: {a: 1}"), **keys)


def test_too_much_work_is_refused(tmp_path):
    folder = study(tmp_path, "minimum: 2, maximum: 252", "s: {a: 99}, z: {a: 99}")
    with pytest.raises(prereg.InputError, match="more than 500,000,000"):
        prereg.design(folder, runs=1_000_000)


@pytest.mark.parametrize(
    ("quantities", "groups", "sampling"),
    [
        ("a: {}", "g: {se: {a: 2}, n: 25}", "n: 9"),
        ("a: {}", "g: {se: {a: 2}, n: 25}", "n: 9, count: total"),
        ("a: {measure: fisher-z}", "g: {se: {a: 2}, n: 28}", "n: 9"),
    ],
)
def test_a_pilots_se_stands_for_an_sd(tmp_path, quantities, groups, sampling):
    found = prereg.design(study(tmp_path, sampling, "s: {a: 1.4}", quantities, groups), runs=1)
    n = np.arange(4, 500)
    bf = half_normal_bf(1.4, 10 / (n - 3 * ("fisher" in quantities)) ** 0.5, 5)
    assert found.scenarios["s"].tests["t"]["quick_n"] == n[np.argmax(bf > 3)]


@pytest.mark.parametrize("pilot", [False, True])
@pytest.mark.parametrize("count", ["", ", count: total"])
def test_a_contrast_among_three_levels(tmp_path, count, pilot):
    """With 25 at each level and an SD of 10, the SE of these weights is sqrt(24)."""
    quantities = "a: {from: p, mean: x, between: {g: {u: 2, v: -1, w: -1}}}"
    group = f"se: {{a: {24**0.5}}}, n: {75 if count else 25}" if pilot else "sd: {a: 10}"
    folder = study(tmp_path, f"n: 30{count}", "s: {a: 6}", quantities, f"g: {{{group}}}")
    with (folder / "plan.yaml").open("a") as plan:
        plan.write("\ntables: {p: {participant: id}}")
    n = np.arange(12, 500)
    u, v, w = ((n + 2 - i) // 3 if count else n for i in range(3))
    bf = half_normal_bf(6, 10 * (4 / u + 1 / v + 1 / w) ** 0.5, 5)
    assert (
        prereg.design(folder, runs=1).scenarios["s"].tests["t"]["quick_n"] == n[np.argmax(bf > 3)]
    )


def test_just_as_many_studies_are_simulated_as_were_asked_for(tmp_path):
    found = prereg.design(study(tmp_path, "n: 9", "s: {a: 1}"), runs=25_001)
    assert found.bayes_factors == 25_001


def test_a_sum_that_takes_in_a_contrast(tmp_path):
    """The variance is 100 (4 + 1 + 1) / n from the contrast, and 100 / n from b."""
    quantities = "a: {from: p, mean: x, between: {g: {u: 2, v: -1, w: -1}}}\nb: {}\nd: {is: a - b}"
    groups = "g: {sd: {a: 10}}, h: {sd: {b: 10}}"
    folder = study(tmp_path, "n: 30", "s: {a: 7, b: 1}", quantities, groups, effect="d")
    with (folder / "plan.yaml").open("a") as plan:
        plan.write("\ntables: {p: {participant: id}}")
    n = np.arange(4, 500)
    wanted = n[np.argmax(half_normal_bf(6, (700 / n) ** 0.5, 5) > 3)]
    assert prereg.design(folder, runs=1).scenarios["s"].tests["t"]["quick_n"] == wanted


def test_other_models_count_as_work_if_stopping_waits_for_them(tmp_path):
    sampling = "minimum: 2, maximum: 252, until: robust"
    folder = study(tmp_path, sampling, "s: {a: 99}", also="[{sd: 2}]")
    with pytest.raises(prereg.InputError, match="more than 500,000,000"):
        prereg.design(folder, runs=1_000_000)


def test_default_bayes_factors_are_counted_too(tmp_path):
    """Every study stops at its first look, with two Bayes factors."""
    sampling = "minimum: 20, maximum: 30, until: robust"
    folder = study(tmp_path, sampling, "s: {a: 30}", "a: {}", also="[jzs]")
    assert prereg.design(folder, runs=50).bayes_factors == 2 * 50


def test_a_level_and_its_contrast_are_drawn_from_the_same_people(tmp_path):
    """Each is above its true value half the time. At r = sqrt(1/2), both are in 3/8 of studies."""
    quantities = """
    a: {from: p, mean: x, where: g == "u"}
    d: {from: p, mean: x, between: {g: {u: 1, v: -1}}}
    """
    a, d = (root(lambda x, se=se: half_normal_bf(x, se, 5), 3, 0, 9) for se in (1, 2**0.5))
    tests = entry("c", "a", more="role: check") + entry("t", "d", more="requires: {c: h1}")
    groups = "g: {sd: {a: 20}}, h: {sd: {d: 20}}"
    folder = study(tmp_path, "n: 400", f"s: {{a: {a}, d: {d}}}", quantities, groups, tests=tests)
    with (folder / "plan.yaml").open("a") as plan:
        plan.write("\ntables: {p: {participant: id}}")
    shares = prereg.design(folder, runs=2000).scenarios["s"].tests["t"]
    assert shares["h1"] == pytest.approx(3 / 8, abs=0.04)
