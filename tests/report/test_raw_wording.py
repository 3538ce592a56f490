"""Both reports, and `check`, say what is done to raw tables and what came of it."""

import numpy as np
import pytest

import prereg
from tests.reader import flat, says, shown, visible
from tests.support import csv_text, raw_study

Y = np.random.default_rng(5).normal(50, 9, 60).round(1)
TABLES = """
  extra: {participant: id},
  d: {participant: id, missing: [-99], order: [id], ids: same,
      columns: {y: {range: [0, 100]}, g: {levels: [u, v]}},
      steps: [{keep: x > 0, because: Some.}, {drop: id == 60},
              {join: extra, by: {id: id}, unmatched: drop}, {define: {w: y + z, h: y / 2}}]},
  p: {from: d, steps: [{summarise: {m: mean(w)}, by: [id]}]}
"""
QUANTITIES = """
a: {from: d, mean: y, between: {g: {u: 1, v: -1}}, pooled: true}
b: {from: d, slope: {of: y, against: x, controlling: [z, id]}, where: x > 1}
c: {from: d, correlation: [w, x]}
e: {from: p, mean: m}
"""
REST = """analysis_sets: {few: {because: Doubt., steps: {d: [{keep: id > 20}]}}}
sampling: {minimum: 10, step: 5, maximum: 40}
"""


@pytest.fixture
def study(tmp_path):
    """Of 60 people, 1 and 2 lack x, 60 is dropped, 3 has no match and 4 lacks y."""
    rows = [
        (i, "uv"[i % 2], -99 if i == 4 else y, "" if i < 3 else i % 5 + 1)
        for i, y in enumerate(Y, 1)
    ]
    files = {
        "data/a.csv": csv_text("id,g,y,x", rows[:30]),
        "data/b.csv": "A title\n" + csv_text("id,g,y,x", rows[30:]),
        "extra.csv": csv_text("id,z", [(i, i % 3) for i in range(1, 61) if i != 3]),
    }
    observed = "d: {files: data}\nextra: {files: extra.csv}"
    return raw_study(tmp_path, files, TABLES, QUANTITIES, rest=REST, observed=observed)


def test_the_plan_for_the_data(study):
    prereg.preview(study, out=study)
    says(
        visible(study / "stage1.html"),
        "a The mean of y in d, weighted by g (u 1; v −1; pooled SE)",
        "b The slope of y on x, controlling for z, id in d, where x > 1",
        "c The correlation of w and x in d (Fisher’s z) e The mean of m in p Processing",
        "The table extra is made in these steps: Read the files. Participants are told apart by "
        "id. The table d",
        "Read the files, with -99 as missing. Participants are told apart by id. An ID that recurs "
        "across files is one person. y must be from 0 to 100. g must be u or v. Rows are ordered "
        "by id. Keep rows where x > 0. Reason: Some. Drop rows where id == 60. Join extra by id; a "
        "row with no match is dropped. Define w = y + z; h = y / 2.",
        "The table p is made in these steps: Start from d. For each id, take m = mean(w).",
        "“keep” doesn’t keep the row and “drop” doesn’t drop it.",
        "analysis set few, with H1 resolved anew. Doubt. In d: Keep rows where id > 20.",
    )


def test_what_came_of_the_data(study, cli):
    page, terminal = shown(cli, study)
    u = Y[5:58:2]
    says(
        page,
        "Reason: Some. 2 of the rows had an unknown condition. 58 (−2) 58 (−2) Drop rows where "
        "id == 60. 57 (−1) 57 (−1)",
        "1 of the rows had no match. 56 (−1) 56 (−1) Define w = y + z; h = y / 2. 56 56",
        "Read from extra.csv. Table",
        "Read from 2 files. Skipped: ",
        "The scores behind a: counts of people, at least five to a bar. The white bars take in all "
        f"beyond them, and the mean is dashed. u: n = 27, M = {u.mean():.1f}",
        "Rows left out for missing values: 1.",
        "a figure or a mean that the plan does not ask for is left out",
        "Analysis set few Doubt. Every test is run again, with H1 resolved anew. Table 2. The "
        "main analysis and the set few Test Main analysis few Hypothesis 1",
        "Keep rows where id > 20. 39 (−17) 39 (−17)",
        "(n = 27 to 28 in each group)",
        "The Bayes factor at planned looks",
        never=["Supplied summaries", "No raw file", "Stated after"],
    )
    says(terminal, "Analysis set few: t ", "(n = 27 to 28 in each group)")
    prereg.verify(study / "report" / "stage2.html", extract=study / "copy")
    says(shown(cli, study / "copy")[0], "No raw file was read")


def test_check_lists_columns_and_counts(study, cli):
    says(
        flat(cli("check", study).out),
        "The files of d need these columns:",
        "The files of extra need these columns:",
        "id text or numbers",
        "x numbers",
        "z here, or in a table that this one is joined with",
    )
    says(
        flat(cli("check", study, "--observed", study / "observed.yaml").out),
        "at the start 60 rows 60 participants after step 1 58 rows 58 participants 2 unknown or "
        "unmatched after step 2 57 rows 57 participants after step 3",
        "a rests on 55 complete rows.",
    )


def test_answers_are_stated(tmp_path, cli):
    files = {"data/a.csv": csv_text("id,y", enumerate([5, 6, -99, 4, 7, 5]))}
    study = raw_study(tmp_path, files, observed="d: {files: data, missing: {y: [-99]}}")
    page, terminal = shown(cli, study)
    answer = 'In d, "-99" under y means a missing value.'
    says(page, f"could be read in more than one way, and the authors say: {answer}")
    says(page, "The scores behind a. y: n = 5, M = 5.4")
    says(terminal, f"Stated after the data: {answer}")


def test_models(tmp_path, cli):
    rest = """models:
      m: {from: d, formula: [y ~ x * g + (1 | id), y ~ x * g],
          coding: {g: {u: 1, v: 0}}, centre: [x]}
      k: {from: d, formula: hit ~ x, family: binomial}
    """
    rows = [(i, "uv"[i % 2], y, i % 5, int(y > 50)) for i, y in enumerate(Y)]
    quantities = "a: {model: m, coefficient: x, at: {g: u}}\nb: {model: k, coefficient: intercept}"
    files = {"data/a.csv": csv_text("id,g,y,x,hit", rows)}
    says(
        shown(cli, raw_study(tmp_path, files, quantities=quantities, rest=rest))[0],
        "The coefficient of x in the model m, at g = 1",
        "The coefficient of the intercept in the model k (log odds)",
        "m is a linear mixed model of d: y ~ x * g + (1 | id); if that doesn’t converge, "
        "y ~ x * g. g is coded u = 1, v = 0. Centred: x. It was fitted to 60 rows. Formula 1 "
        "didn’t converge. Formula 2 converged.",
        "k is a logistic model of d: hit ~ x. It was fitted to 60 rows. Formula 1 converged.",
    )
