"""Checks that fail, parts that disagree, tests that aren't run, and the number of people."""

import pytest
from scipy import stats

import prereg
from tests.support import answered, entry, plan_text, raw_study, refusal, run, warned, write_study

NOTHING, SOMETHING = "{estimate: 0, se: 0.1}", "{estimate: 5, se: 1}"


@pytest.mark.parametrize(
    ("check", "more", "voided"),
    [
        (SOMETHING, "", []),
        (NOTHING, "", ["main", "other"]),
        ("{estimate: 1, se: 3}", "", ["main", "other"]),
        (NOTHING, "covers: other", ["other"]),
        (NOTHING, "covers: []", []),
        (NOTHING, "passes_if: h0", []),
    ],
)
def test_what_a_failed_check_voids(tmp_path, check, more, voided):
    tests = (
        entry("check", "a", more=f"role: check, {more}") + entry("main", "b") + entry("other", "b")
    )
    tests += entry("branch", "b", more="requires: {check: h0}")
    tests += entry("after", "b", more="requires: {branch: h1}")
    results = run(tmp_path, f"a: {check}\nb: {SOMETHING}", tests=tests)
    assert [key for key, test in results.tests.items() if test.voided_by] == voided


@pytest.mark.parametrize(("second", "verdict"), [(-38, "unresolved"), (25, "h1"), (80, "h1")])
@pytest.mark.parametrize("effect", ["c", "d"])
def test_parts_that_disagree(tmp_path, second, verdict, effect):
    quantities = "a: {}\nb: {}\nc: {combine: [a, b]}\nd: {is: 2 * c}"
    observed = f"a: {{estimate: 40, se: 5}}\nb: {{estimate: {second}, se: 5}}"
    keys = {"h1": "{sd: 60, because: So.}", "null_region": "[-20, 20]", "also": "[{sd: 90}]"}
    results = run(tmp_path, observed, quantities, effect=effect, **keys)
    q, test = (40 - second) ** 2 / 50, results.tests["t"]
    disagree = stats.chi2.sf(q, 1) < 0.01
    assert results.quantities["c"].heterogeneity == pytest.approx(
        (q, 1, stats.chi2.sf(q, 1), disagree)
    )
    assert (test.verdict, test.also[0].verdict, "disagree" in warned(results)) == (
        verdict,
        verdict,
        disagree,
    )
    assert test.null_region.conclusion != "accept-null"
    assert any(band.verdict == "h0" for band in test.bands) == (bool(test.bands) and not disagree)


def test_a_region_ends_where_h1_would_lie_mostly_inside_h0(tmp_path):
    def result(sd):
        return run(
            tmp_path, f"a: {SOMETHING}", "a: {}", h1=f"{{sd: {sd}}}", h0="{interval: [-2, 2]}"
        ).tests["t"]

    test = result(8)
    assert test.region.low == pytest.approx(2 / stats.halfnorm.median())
    assert min(test.curves.size) == pytest.approx(test.region.low)
    assert [result(test.region.low * k).verdict for k in (0.999, 1.001)] == ["unresolved", "h1"]


def test_a_test_that_is_not_run_needs_no_figures(tmp_path):
    quantities = "a: {}\nb: {}\nc: {}\nd: {is: b - c, independent: true}\ne: {}"
    tests = entry("first", "a") + entry("second", "d", "{sd: e}", more="requires: {first: h1}")
    assert run(tmp_path, f"a: {NOTHING}", quantities, tests).tests["second"].verdict == "not-run"
    assert 'no figures for "b", "c" and "e"' in refusal(
        run, tmp_path, f"a: {SOMETHING}", quantities, tests
    )


def test_a_test_that_is_not_run_needs_no_table(tmp_path):
    tests = entry("first", "b") + entry("second", "a", more="requires: {first: h1}")
    keys = {"quantities": "a: {from: d, mean: y}\nb: {}", "tests": tests}
    results = prereg.run(raw_study(tmp_path, {}, observed=f"b: {NOTHING}", **keys), out=tmp_path)
    assert results.tests["second"].verdict == "not-run"
    assert prereg.verify(tmp_path / "stage2.html").ok
    study = raw_study(tmp_path, {}, observed=f"b: {SOMETHING}", **keys)
    assert 'where the table "d" is' in refusal(prereg.run, study)


@pytest.mark.parametrize("name", ["a", "b", "c", "unused"])
def test_a_test_may_share_a_quantitys_name(tmp_path, name):
    quantities = "a: {}\nb: {}\nc: {is: a - b, independent: true}\nunused: {is: a + b}"
    observed = "a: {mean: 9, sd: 4, n: 16}\nb: {mean: 6, sd: 4, n: 16}"
    tests = entry(name, "c", "{maximum: a}", more="plausible: [1, a]") + entry(
        "u", "b", f"{{sd: 5, when: bf({name}) > 1}}"
    )
    study = write_study(tmp_path, plan_text(quantities, tests), observed)
    results = prereg.run(study, out=tmp_path)
    assert results.tests[name].bf == pytest.approx(
        prereg.bayes_factor(3, 2**0.5, prereg.HalfNormal(4.5)).bf
    )
    assert results.tests["u"].verdict == "h1"
    assert prereg.verify(tmp_path / "stage2.html").ok


def counted(tmp_path, derived, observed, effects, sizes="minimum: 100, maximum: 300"):
    groups = {"a": 80, "b": 70, "c": 60, "d": 50}
    used = [key for key in groups if key in effects or f" {key}" in derived]
    quantities = "".join(f"{key}: {{}}\n" for key in used) + derived
    observed += "".join(
        f"\n{key}: {{mean: {groups[key]}, sd: 9, n: {groups[key]}}}" for key in used
    )
    tests = "".join(entry(f"t_{effect}", effect) for effect in effects)
    return write_study(
        tmp_path, plan_text(quantities, tests, f"sampling: {{{sizes}, count: total}}"), observed
    )


@pytest.mark.parametrize(
    ("derived", "observed", "effects", "n"),
    [
        ("x: {is: a - b}", "x: {se: 1, df: 148}", "x", 150),
        ("x: {is: a - b}", "x: {se: 1, df: 69}", "x", 80),
        ("x: {is: a - b}\ny: {is: b - c}", "x: {se: 1, df: 148}\ny: {se: 1, df: 128}", "xy", 210),
        (
            "x: {is: a - b}\ny: {is: c - d}\nz: {is: x - y, independent: true}",
            "x: {se: 1}\ny: {se: 1}",
            "z",
            140,
        ),
        ("x: {combine: [ a, b, c]}", "", "x", 210),
        ("", "", "ab", 80),
    ],
)
def test_the_total(tmp_path, derived, observed, effects, n):
    study = counted(tmp_path, derived, observed, effects, "minimum: 70, maximum: 300")
    assert prereg.run(study).sampling.n == n


def test_a_total_that_the_summaries_do_not_settle_is_asked_for(tmp_path):
    results = answered(counted(tmp_path, "", "", "ab"), "n: 150")
    assert (results.sampling.n, results.sampling.met) == (150, True)
    assert results.answers == ["There are 150 people in total."]
    assert "of 80 to 150 people" in refusal(prereg.run, counted(tmp_path, "", "total-n: 200", "ab"))


def test_three_arms_in_a_raw_table(tmp_path):
    files = {"data/a.csv": "id,g,y\n" + "".join(f"{i},{'abc'[i % 3]},{i % 7}\n" for i in range(90))}
    quantities = "".join(
        f"{x}: {{from: d, mean: y, where: g != '{z}', between: {{g: {{{x}: 1, b: -1}}}}}}\n"
        for x, z in ("ac", "ca")
    )
    keys = {"tests": entry("t", "a") + entry("u", "c"), "rest": "sampling: {n: 90, count: total}"}
    assert prereg.run(raw_study(tmp_path, files, quantities=quantities, **keys)).sampling[:2] == (
        True,
        90,
    )
