import numpy as np
import pytest
from scipy import optimize, stats

import prereg
from prereg.study.loading import load_study
from tests.support import EXAMPLES, entry, plan_text, refusal, warned, write_study

GROUPS = "a: {}\nb: {}\nd: {is: a - b, independent: true}"
PAIRED = "a: {}\nb: {}\nd: {is: a - b}"


def study(tmp_path, quantities, sampling, groups, scenarios, rest="", **keys):
    rest += (
        f"\nsampling: {{{sampling}}}\ndesign: {{groups: {{{groups}}}, scenarios: {{{scenarios}}}}}"
    )
    return write_study(tmp_path, plan_text(quantities, rest=rest, **keys))


def agree(found, wanted, *runs):
    """Within four Monte Carlo SEs."""
    error = np.sqrt(max(wanted * (1 - wanted), 0.001) * sum(1 / each for each in runs))
    return abs(found - wanted) < 4 * error


def critical(ratio, scale):
    """The z at which B is `ratio`, from the half-normal's closed form. `scale` is in SEs."""

    def log_bf(z):
        x = z * scale / np.hypot(1, scale)
        return np.log(2 / np.hypot(1, scale)) + x * x / 2 + stats.norm.logcdf(x)

    return optimize.brentq(lambda z: log_bf(z) - np.log(ratio), -30, 30)


def analytic(effect, n, estimated):
    """Shares for H1 and H0 with an SD of 10 and HN(0, 5), averaged over the sample SD."""
    ratios = (
        np.sqrt(stats.chi2.ppf((np.arange(200) + 0.5) / 200, n - 1) / (n - 1)) if estimated else [1]
    )
    se = 10 / n**0.5
    edges = np.array([[x * critical(b, 5 / (se * x)) for b in (3, 1 / 3)] for x in ratios])
    below = stats.norm.cdf(edges - effect / se).mean(axis=0)
    return 1 - below[0], below[1]


@pytest.mark.parametrize("quantity", ["a: {}", "a: {measure: log-odds-ratio}"])
def test_a_fixed_size_matches_the_analytic_answer(tmp_path, quantity):
    folder = study(
        tmp_path, quantity, "n: 25", "g: {se: {a: 1}, n: 100}", "there: {a: 4}, none: {a: 0}"
    )
    found = prereg.design(folder, runs=100_000)
    for name, effect in (("there", 4), ("none", 0)):
        shares = found.scenarios[name].tests["t"]
        for verdict, wanted in zip(
            ("h1", "h0"), analytic(effect, 25, "measure" not in quantity), strict=True
        ):
            assert agree(shares[verdict], wanted, 100_000)


def test_the_target_and_the_quick_estimate(tmp_path):
    folder = study(
        tmp_path, "a: {measure: log-odds-ratio}", "n: 25", "g: {sd: {a: 10}}", "s: {a: 4}"
    )
    shares = prereg.design(folder, target=0.8).scenarios["s"].tests["t"]
    assert analytic(4, shares["target_n"], False)[0] == pytest.approx(0.8, abs=0.025)
    wanted = next(n for n in range(4, 99) if 0.4 * n**0.5 > critical(3, 0.5 * n**0.5))
    assert shares["quick_n"] == wanted


def person_by_person(people, summarise, looks):
    """`people` is studies x persons x variables. Gives each study's verdict and final n."""
    verdict, size = np.full(len(people), "", object), np.zeros(len(people))
    for n in looks:
        estimate, se, df, scale = summarise(people[:, :n], n)
        bf = prereg.bayes_factor(estimate, se, prereg.HalfNormal(np.abs(scale)), df).bf
        now = np.select(
            [scale <= 0, bf > 3, bf < 1 / 3], ["unresolved", "h1", "h0"], "inconclusive"
        )
        going = ~np.isin(verdict, ["h1", "h0"])
        verdict[going], size[going] = now[going], n
    return verdict, size


def two_groups(x, n):
    variances = x.var(axis=1, ddof=1) / n
    df = variances.sum(axis=1) ** 2 / (variances**2).sum(axis=1) * (n - 1)
    return (
        x[..., 0].mean(axis=1) - x[..., 1].mean(axis=1),
        variances.sum(axis=1) ** 0.5,
        df,
        5 + 0 * df,
    )


def within(x, n):
    differences = x[..., 0] - x[..., 1]
    return (
        differences.mean(axis=1),
        differences.std(axis=1, ddof=1) / n**0.5,
        n - 1,
        x[..., 0].mean(axis=1) / 2,
    )


@pytest.mark.parametrize(
    ("quantities", "groups", "r", "h1", "summarise"),
    [
        (GROUPS, "g: {sd: {a: 10}}, h: {sd: {b: 6}}", 0, "{sd: 5}", two_groups),
        (PAIRED, "g: {sd: {a: 10}}, h: {sd: {b: 6}}", 0, "{sd: 5}", two_groups),
        (PAIRED, "g: {sd: {a: 10, b: 6}, correlation: 0.6}", 0.6, "{maximum: a}", within),
    ],
)
@pytest.mark.parametrize("step", [1, 2, 7])
def test_sequential_designs_match_a_plain_simulation(
    tmp_path, quantities, groups, r, h1, summarise, step
):
    sampling = f"minimum: 3, step: {step}, maximum: 30"
    folder = study(
        tmp_path, quantities, sampling, groups, "s: {a: 3, b: 1}", effect="d", h1=h1, likelihood="t"
    )
    found = prereg.design(folder, runs=20_000).scenarios["s"]
    people = np.random.default_rng(7).multivariate_normal(
        [3, 1], [[100, 60 * r], [60 * r, 36]], (5000, 30)
    )
    verdict, size = person_by_person(people, summarise, [*range(3, 30, step), 30])
    for each in ("h1", "h0", "inconclusive", "unresolved"):
        assert agree(found.tests["t"][each], np.mean(verdict == each), 20_000, 5000), each
    assert found.n.mean == pytest.approx(size.mean(), abs=4 * size.std() * (1 / 4000) ** 0.5)


def test_a_measured_difference_simulates_as_two_groups(tmp_path):
    keys = {"effect": "d", "likelihood": "t", "also": "[jzs]"}
    sampling = "minimum: 10, step: 4, maximum: 50, count: total, until: robust"
    typed = study(
        tmp_path / "1",
        GROUPS,
        sampling,
        "g: {sd: {a: 8}}, h: {sd: {b: 8}}",
        "s: {a: 5, b: 0}",
        **keys,
    )
    measured = study(
        tmp_path / "2",
        "d: {from: p, mean: x, between: {g: {a: 1, b: -1}}}",
        sampling,
        "g: {sd: {d: 8}}",
        "s: {d: 5}",
        "tables: {p: {participant: id}}",
        **keys,
    )
    first, second = (prereg.design(each, runs=2000).scenarios["s"] for each in (typed, measured))
    assert (second.tests["t"]["h1"], second.n.mean) == pytest.approx(
        (first.tests["t"]["h1"], first.n.mean)
    )


def test_a_correlation_has_fishers_se(tmp_path):
    folder = study(
        tmp_path,
        "a: {measure: fisher-z}",
        "n: 12",
        "g: {sd: {a: 1}}",
        "s: {a: 0.6}",
        h1="{sd: 0.5}",
    )
    wanted = stats.norm.sf(critical(3, 1.5) - 1.8)
    assert agree(prereg.design(folder).scenarios["s"].tests["t"]["h1"], wanted, 10_000)


def test_every_method_simulates(tmp_path):
    tests = entry("t", "c", more="h0: {interval: [-1, 1]}, null_region: [-2, 2]") + entry("u", "e")
    quantities = "a: {}\nb: {}\nc: {combine: [a, b]}\ne: {}"
    folder = study(
        tmp_path,
        quantities,
        "minimum: 20, step: 20, maximum: 400, until: interval, stop_on: t",
        "g: {sd: {a: 10}}, h: {sd: {b: 10}}, i: {sd: {e: 10}}",
        "s: {a: 9, b: 9, e: 9}",
        "mediations: {m: {first: t, second: u}}",
        tests=tests,
    )
    found = prereg.design(folder, runs=500).scenarios["s"]
    # The SE is 10 / sqrt(2 n), so the interval is 4 wide from n = 48, and the next look is 60.
    assert (found.n.median, found.mediations["m"]["at-least-partial"]) == (60, 1)


def test_runs_are_repeatable():
    first, again, other = (
        prereg.design(EXAMPLES / "sample-size", runs=300, seed=x) for x in (1, 1, 2)
    )
    assert first == again
    assert first.scenarios != other.scenarios


def test_severity_in_words(tmp_path):
    folder = study(
        tmp_path,
        "a: {}\nb: {}",
        "n: 5",
        "g: {sd: {a: 30, b: 30}, correlation: 0}",
        "s: {a: 0, b: 5}",
        h1="{maximum: b}",
    )
    words = warned(prereg.design(folder, runs=1000))
    assert "hardly ever give evidence against" in words
    assert "No scenario makes the hypothesis true" in words
    assert "is unresolved in 3" in words


@pytest.mark.parametrize(
    ("scenarios", "level", "words"),
    [
        ("s: {a: 3, b: -5}", "error", "no scenario gives"),
        ("s: {a: 3, b: 5}, z: {a: 0, b: 0}", "warning", 'unresolved in "z"'),
        ("s: {a: -3, b: 5}", "warning", "predicts a positive effect"),
        ("s: {a: 3}", "error", 'no value for "b"'),
    ],
)
def test_check_tries_the_rules(tmp_path, scenarios, level, words):
    folder = study(
        tmp_path,
        "a: {}\nb: {}",
        "n: 9",
        "g: {sd: {a: 3}}",
        scenarios,
        h1="{maximum: b, because: So.}",
    )
    assert [(x.level, words in x.message) for x in prereg.check(folder).problems] == [(level, True)]


def test_without_a_design(stroop):
    assert "is untried" in prereg.check(stroop).problems[0].message
    assert 'no "design"' in refusal(prereg.design, stroop)


def test_levels_of_a_measured_group(tmp_path):
    quantities = """
    a: {from: p, mean: x, where: g == "b"}
    d: {from: p, mean: x, between: {g: {a: 1, b: -1}}}
    """
    # A pilot of 50 in all with this SE has an SD of 10.
    group = f"g: {{sd: {{a: 10}}, se: {{d: {8**0.5}}}, n: 50, correlation: 0}}"
    tests, tables = entry("t", "a") + entry("u", "d"), "tables: {p: {participant: id}}"
    folder = study(
        tmp_path, quantities, "n: 50, count: total", group, "s: {a: 4, d: 0}", tables, tests=tests
    )
    assert agree(
        prereg.design(folder).scenarios["s"].tests["t"]["h1"], analytic(4, 25, True)[0], 10_000
    )
    assert load_study(folder).plan.groups["g"].sd["d"] == pytest.approx(10)
