"""Sentences that take several tests, or an unusual study, to bring about."""

import prereg
from tests.reader import flat, says, shown, stage1, stage2, visible
from tests.support import csv_text, entry, plan_text, raw_study, write_study

MEDIATION = "mediations: {m: {first: x, second: y}}\n"
PATHS = entry("x", "a") + entry("y", "b")


def test_a_void_mediation_with_an_opposite_path(cli, tmp_path):
    observed = "a: {estimate: 3, se: 1}\nb: {estimate: -3, se: 1}"
    tests = entry("c", "b", more="role: check") + PATHS
    says(
        stage2(cli, tmp_path, observed, tests=tests, rest=MEDIATION)[0],
        "interpretation of Hypotheses 2 and 3: their Bayes factors can neither",
        "Mediation m inconclusive interpretation void",
        "(Dienes, 2019), but it is void, since a check did not pass. The first path, Hypothesis "
        "2: evidence for H1. The second path, Hypothesis 3: evidence for H0, with an effect of "
        "the opposite sign.",
    )


def test_a_design_with_a_test_that_is_ruled_out(cli, tmp_path):
    """With an SE of 0.001, x gives evidence for H0 in nearly every study, and y isn't run."""
    rest = MEDIATION + "sampling: {minimum: 99, maximum: 100}\n"
    rest += "design: {groups: {g: {sd: {a: 0.01}}}, scenarios: {s: {a: 0}}}"
    tests = entry("x", "a") + entry("y", "a", more="requires: {x: h1}")
    study = write_study(tmp_path, plan_text("a: {}", tests, rest))
    terminal = flat(cli("design", study, "--runs", 10, "--target", 0.5).out)
    says(
        terminal,
        "100.0% (0.0) not run - - m: no mediation 100.0%, full mediation 0.0%",
        never=["To search"],
    )
    cli("preview", study, "--runs", 10)
    says(
        visible(study / "report" / "stage1.html"),
        "A test that another’s verdict has ruled out isn’t waited for.",
        "In the group “g”, a has an SD of 0.01. In the tables",
        "– – Mediation m: no mediation 100.0%, full mediation 0.0%,",
        "Hypothesis 1: No scenario makes the hypothesis true",
        never=["It is then full"],
    )


def test_scales_other_than_the_raw_one(cli, tmp_path):
    quantities = "a: {measure: fisher-z}\nb: {measure: log-odds-ratio}\nc: {unit: ms}"
    observed = "a: {r: 0.5, n: 28}\nb: {estimate: 1, se: 0.5}\nc: {mean: 4, sd: 10, n: 25}"
    tests = PATHS + entry("z", "c", "{distribution: normal, mean: 4, sd: 2}", more="also: [jzs]")
    says(
        stage2(cli, tmp_path, observed, quantities, tests)[0],
        "a was r = .50, Fisher’s z = 0.549 (SE = 0.200), 95% CI [0.157, 0.941], z = 2.75",
        "b was 1.000 log odds (SE = 0.500)",
        "Mean = 4 ms; SD = 2 ms. So H1 is N(4, 2)",
        "with the whole model stretched. With its centre held, it holds for any SD in [",
        "Here that default predicts a raw effect of about 7.07 ms",
        "Supplied as a summary 4.00 ms 2.00 24 25",
    )


def test_stacked_tables(tmp_path):
    tables = """tables:
      u: {participant: id}
      v: {participant: id}
      d: {from: [u, v], ids: different, steps: [{join: v, by: id, unmatched: keep}]}
    """
    says(
        stage1(tmp_path, "a: {from: d, mean: y, between: {g: {p: 1, q: -1}}}", rest=tables),
        "Stack u, v. An ID that recurs across them is a different person in each.",
        "a row with no match is kept.",
        "Welch SE)",
    )


def test_a_mediation_and_a_set_that_were_added_or_changed(cli, tmp_path):
    files = {"data/d.csv": csv_text("id,y", [(i, i % 7) for i in range(30)])}
    keys = {"quantities": "a: {from: d, mean: y}\nb: {}", "tests": PATHS}
    keys["observed"] = "d: {files: data}\nb: {estimate: 3, se: 1}"
    sets = "analysis_sets: {few: {steps: {d: [{keep: id > 9}]}}}\n"
    prereg.freeze(raw_study(tmp_path, files, rest=sets + MEDIATION.replace("m:", "old:"), **keys))
    changed = ("mediations.m", "mediations.old", "analysis_sets.few")
    rest = sets.replace("9", "19") + MEDIATION + "deviations:\n"
    rest += "".join(f"- {{at: {at}, why: So., when: after-results}}\n" for at in changed)
    page, terminal = shown(cli, raw_study(tmp_path, files, rest=rest, **keys))
    says(
        page,
        "Mediation m Not registered. at least partial mediation",
        "Mediation old at least partial mediation Removed.",
        "The analysis set few, frozen and amended Test As frozen As amended",
        "Supplied summaries stay as they were.",
        "mediations.m (absent)",
        "(removed)",
    )
    says(terminal, "Analysis set few, as frozen: x evidence for H1")
