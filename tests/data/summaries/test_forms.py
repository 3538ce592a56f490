import math

import pytest
import xlsxwriter
from scipy import stats

import prereg
from tests.support import build, plan_text, refusal, run, warned, write_study

T, Z = stats.t.ppf(0.975, 20), stats.norm.ppf(0.975)
ODDS, FISHER = "a: {measure: log-odds-ratio}", "a: {measure: fisher-z}"


@pytest.mark.parametrize(
    ("quantity", "summary", "wanted"),
    [
        ("a: {}", "estimate: -6, se: 2, df: 20", (-6, 2, 20)),
        ("a: {}", "mean: −6, t: 3, df: 20", (-6, 2, 20)),
        ("a: {}", "estimate: -6, F: 9", (-6, 2, None)),
        ("a: {}", "estimate: 6, z: 1.5", (6, 4, None)),
        ("a: {}", "estimate: 6, p: .05, df: 20", (6, 6 / T, 20)),
        ("a: {}", "estimate: 6, p: .05", (6, 6 / Z, None)),
        ("a: {}", "estimate: 6, ci: [2, 10], df: 20", (6, 4 / T, 20)),
        ("a: {}", "estimate: 6, ci: [2, 10], level: 0.9", (6, 4 / stats.norm.ppf(0.95), None)),
        ("a: {}", "mean: 6, sd: 10, n: 25", (6, 2, 24)),
        ("a: {}", "mean: 6, sd: 10, n: 25, se: 2.0, t: 3.0, p: .006, ci: [1.9, 10.1]", (6, 2, 24)),
        ("a: {}", "estimate: 0, se: 2, t: 0, p: 1", (0, 2, None)),
        (FISHER, "r: 0.5, n: 28", (math.atanh(0.5), 0.2, None)),
        (FISHER, "r: .50, n: 28, t: 2.94, p: .007, ci: [.16, .74]", (math.atanh(0.5), 0.2, None)),
        (ODDS, "counts: [[20, 10], [5, 10]]", (math.log(4), 0.45**0.5, None)),
        (ODDS, "odds_ratio: 2, ci: [1, 4]", (math.log(2), math.log(2) / Z, None)),
    ],
)
def test_forms(tmp_path, quantity, summary, wanted):
    found = run(tmp_path, f"a: {{{summary}}}", quantity).quantities["a"]
    assert (found.estimate, found.se, found.df) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("observed", "words"),
    [
        ("a: {estimate: 6.0, se: 2.0, t: 4.0}", "Rounding can't explain"),
        ("a: {estimate: 6.0, ci: [1.0, 9.0]}", "is centred on 5"),
        ("a: {estimate: 6.0, t: -3}", "t is negative"),
        ("a: {estimate: 0.00, t: 1}", "zero as written"),
        ("a: {estimate: 1, F: 0.00}", "F = 0.00 can't give the SE"),
        ("a: {estimate: 1, p: < .001}", "exact two-sided p"),
        ("a: {estimate: 0,59, se: 1}", "a comma"),
        ("a: {estimate: 1, se: -1}", "must be above 0"),
        ("a: {estimate: .nan, se: 1}", "takes a number"),
        ("a: {mean: 1, sd: 2, n: 10, df: 18}", "one sample"),
        ("a: {r: 0.5, n: 30}", "measure: fisher-z"),
        ("a: 5", 'needs the se of "a"'),
        ("", "a: {estimate: ___, se: ___}"),
        ("a: {estimate: 1, se: 1}\nA: 4", 'Did you mean "a"?'),
        ("a: {estimate: 1, F: 7.99, df: 1}", "first df of F"),
        ("a: {estimate: 1, se: 1}\nk: 4", "the plan gives its value"),
        ("a: {estimate: 1, se: 1}\nshifted: {se: 4}", "the plan derives both"),
    ],
)
def test_refusals(tmp_path, observed, words):
    quantities = "a: {}\nk: {value: 1, source: S}\nshifted: {is: a - 50}"
    assert words in refusal(run, tmp_path, observed, quantities)


@pytest.mark.parametrize("likelihood", ["t", "corrected"])
def test_a_df_is_needed_unless_the_se_is_known(tmp_path, likelihood):
    observed = "a: {estimate: 1, se: 1}"
    assert "likelihood: normal" in refusal(run, tmp_path, observed, "a: {}", likelihood=likelihood)
    assert run(tmp_path, observed, FISHER, likelihood=likelihood).tests["t"].bf == pytest.approx(
        prereg.bayes_factor(1, 1, prereg.HalfNormal(5)).bf
    )


@pytest.mark.parametrize("pooled", [False, True])
def test_independent_groups_match_scipy(tmp_path, pooled):
    quantities = f"a: {{}}\nb: {{}}\nd: {{is: a - b, independent: true, pooled: {pooled}}}"
    observed = "a: {mean: 9, sd: 4, n: 12}\nb: {mean: 5, sd: 7, n: 30}"
    found = run(tmp_path, observed, quantities, effect="d").quantities["d"]
    wanted = stats.ttest_ind_from_stats(9, 4, 12, 5, 7, 30, equal_var=pooled)
    assert (found.t, found.p, found.n) == pytest.approx((*wanted, 42))


def test_independence_is_never_assumed(tmp_path):
    observed = "a: {estimate: 9, se: 1}\nb: {estimate: 5, se: 1}"
    assert "d: {se: ___}" in refusal(
        run, tmp_path, observed, "a: {}\nb: {}\nd: {is: a - b}", effect="d"
    )


def test_a_linear_function_inherits_its_se(tmp_path):
    found = run(tmp_path, "a: {estimate: 9, se: 2, df: 7}", "a: {}\nd: {is: 1 - a / 4}", effect="d")
    assert found.quantities["d"][1:4] == (-1.25, 0.5, 7)


def test_rounding_that_could_change_the_verdict_warns(tmp_path):
    assert "unrounded figures" in warned(run(tmp_path, "a: {estimate: 5, t: 2}", "a: {}"))
    assert "unrounded" not in warned(run(tmp_path, "a: {estimate: 5.00, t: 3.00}", "a: {}"))


TABLES = {
    "plain.csv": "name,estimate,se,ci_low,ci_high,notes\na,2.5,1.25,,,fine\nb,3,,0.5,5.5\n",
    "german.csv": 'Results;;\n\n Name ;Estimate;SE;CI\na;2,5;1,25;\n;;;\nb;3;NA;"[0,5; 5,5]"\n',
    "tabs.tsv": "se\tname\tci\testimate\r\n1.25\ta\t\t2.5\r\n\tb\t[0.5, 5.5]\t3\r\n",
}


@pytest.mark.parametrize("name", [*TABLES, "book.xlsx", "mapping"])
def test_tables_give_the_same(tmp_path, name):
    observed = path = write_study(tmp_path, plan_text()) / name
    if name == "mapping":
        observed = {"a": {"estimate": 2.5, "se": 1.25}, "b": {"estimate": 3, "ci": (0.5, 5.5)}}
    elif name in TABLES:
        path.write_bytes(TABLES[name].encode("utf-16" if name == "tabs.tsv" else "utf-8"))
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            rows = [["name", "estimate", "se", "ci"], ["a", 2.5, 1.25], ["b", 3, None, "0.5, 5.5"]]
            for index, row in enumerate(rows, 2):
                sheet.write_row(index, 1, row)
    found = prereg.run(tmp_path, observed).quantities
    assert (*found["a"][1:3], *found["b"][1:3]) == pytest.approx((2.5, 1.25, 3, 2.5 / Z))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,estimate,se\na,2,one\nb,3,", 'o.csv:2:3: "se" takes a number, not "one"'),
        ("name,estimate,sse\na,2,1\nb,3,", 'Did you mean "se"?'),
        ("name,estimate,se\na,2,5,1\nb,3,", "more cells than the header"),
        ("name;estimate;se\na;1,234;1\nb;3;", "could be 1.234 or 1234"),
        ("name,estimate,se\na,2,1\na,3,", "given twice"),
    ],
)
def test_table_faults(tmp_path, table, words):
    (write_study(tmp_path, plan_text()) / "o.csv").write_text(table)
    assert words in refusal(prereg.run, tmp_path, tmp_path / "o.csv")


def test_the_blank_form_runs_once_filled_in(stroop):
    (stroop / "observed.yaml").unlink()
    form = refusal(prereg.run, stroop).split("\n", 1)[1]
    (stroop / "observed.yaml").write_text(form.replace("___", "20", 2).replace("___", "30"))
    assert prereg.run(stroop).tests.keys() == {"interference", "reduced", "remains"}


def test_a_rule_may_need_more_than_an_estimate(tmp_path):
    assert build(h1="{sd: b.sd}").tests["t"].rules[0].needs == ("b.sd is positive",)
    assert 'the sd of "b"' in refusal(run, tmp_path, "a: {mean: 1, se: 1}\nb: 4", h1="{sd: b.sd}")


@pytest.mark.parametrize(
    ("quantity", "words"),
    [("a: {}", '"sd" with "n"'), (FISHER, 'Give "r" and "n"'), (ODDS, 'Give "counts"')],
)
def test_the_ways_to_give_a_missing_se_suit_the_measure(tmp_path, quantity, words):
    assert words in refusal(run, tmp_path, "a: {estimate: 0.5}", quantity)
