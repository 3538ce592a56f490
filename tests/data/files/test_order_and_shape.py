"""Dates fall in their true order, and tables of odd shapes are read as they were meant."""

import re

import numpy as np
import pytest

import prereg
from tests.support import csv_text, plan_text, questions, raw_study, refusal, write_study

HOURS_EAST = {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11}
HOURS_EAST |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
HOURS_EAST |= {"PST": -8, "PDT": -7, "UTC": 0, "+0300": 3, "-03:00": -3, "GMT+2": 2}
IN_ORDER = [
    *(
        ["2025-03-09 11:59", f"2025-03-09 {12 + east:02}:00 {zone}", "2025-03-09 12:01"]
        for zone, east in HOURS_EAST.items()
    ),
    ["2025-03-09 11:59", "2025-03-09 17:30 +05:30", "2025-03-09 12:01"],
    ["2025-03-09 00:29", "2025-03-09 12:30 AM", "2025-03-09 00:31"],
    ["2025-03-09 12:29", "2025-03-09 12:30 PM", "2025-03-09 12:31"],
    ["2025-03-09 13:29", "2025-03-09 1:30 pm", "2025-03-09 13:31"],
    ["2025-03-09 23:59:59", "2025-03-10", "2025-03-10 00:00:00.5"],
    ["2025-03-09 10:00:59", "2025-03-09 10:01", "2025-03-09 10:01:00.5"],
    ["31/01/2025", "01/02/2025", "13/02/2025"],
    ["01/31/25", "02/01/25", "02/13/25"],
    ["30 Dec 1999", "2 Feb 2024", "1 Jan 2025"],
]


@pytest.mark.parametrize("dates", IN_ORDER, ids=lambda dates: dates[1])
def test_dates_in_order(tmp_path, dates):
    """Only the true order makes each of the two steps a gain of the person's own number."""
    rows = [(i, dates[k], i * k) for i, ks in ((1, (2, 1, 0)), (2, (1, 0, 2))) for k in ks]
    steps = '[{define: {gain: y - lag(y)}}, {summarise: {y: "sum(gain^3)"}, by: [id]}]'
    tables = f"d: {{participant: id, order: [at], steps: {steps}}}"
    found = prereg.run(raw_study(tmp_path, {"data/a.csv": csv_text("id,at,y", rows)}, tables))
    assert (found.quantities["a"].estimate, found.quantities["a"].se) == pytest.approx((9, 7))


@pytest.mark.parametrize("rows", [2, 3, 40])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,y", "{0},{1},"),
        ("id,y", "{0},{1},,"),
        ("id,y,note", "{0},{1}"),
        ('"id"\t"y"', '"r{0}"\t{0}\t{1}'),
        ("A title\n\nid;y", "{0};{1}"),
    ],
)
def test_rows_wider_or_narrower_than_their_header(tmp_path, header, row, rows):
    y = np.arange(rows) ** 2 + 20
    text = "\n".join([header, *(row.format(i + 1, x) for i, x in enumerate(y))]) + "\n"
    found = prereg.run(raw_study(tmp_path, {"data/a.csv": text})).quantities["a"]
    assert (found.estimate, found.n) == pytest.approx((y.mean(), rows))


@pytest.mark.parametrize("name", ["data/e.txt", "data/b.tsv", "data/more/c.csv"])
@pytest.mark.parametrize("pattern", ["data/*.csv", "data/?.csv"])
def test_a_file_that_a_pattern_just_misses(tmp_path, pattern, name):
    files = {"data/a.csv": "id,y\n1,5\n2,7\n", name: "id,y\n3,9\n4,8\n"}
    study = raw_study(tmp_path, files, observed=f"d: {{files: '{pattern}'}}")
    (question,) = questions(study)
    assert "other_files: read" in " ".join(question.answers)


@pytest.mark.parametrize("above", ["", "A title\n", "A title\nof two lines\n"])
def test_a_table_of_summaries_starts_under_its_header(tmp_path, above):
    write_study(tmp_path, plan_text())
    (tmp_path / "observed.csv").write_text(f"{above}name,estimate,se\na,3,1\nb,4,\n")
    found = prereg.run(tmp_path).quantities
    assert (found["a"].estimate, found["a"].se, found["b"].estimate) == (3, 1, 4)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_whether_a_coefficient_can_be_estimated_does_not_depend_on_units(tmp_path, unit):
    y, x, z = np.random.default_rng(6).normal(size=(3, 30)).round(3)
    rows = zip(range(30), y, x * unit, z, strict=True)
    tables = "d: {participant: id, steps: [{define: {twice: 2 * z}}]}"
    files = {"data/a.csv": csv_text("id,y,x,z", rows)}

    def fitted(formula, term):
        rest, quantity = (
            f"models: {{m: {{from: d, formula: {formula}}}}}",
            f"a: {{model: m, coefficient: {term}}}",
        )
        return prereg.run(raw_study(tmp_path, files, tables, quantity, rest=rest)).quantities["a"]

    wanted = np.linalg.lstsq(np.c_[x, z, np.ones(30)], y)[0][0]
    assert fitted("y ~ x + z", "x").estimate == pytest.approx(wanted / unit, rel=1e-5)
    assert "estimate" in refusal(fitted, "y ~ x + z + twice", "z")


def test_a_misspelt_heading_is_placed(tmp_path):
    write_study(tmp_path, plan_text("a: {}"))
    (tmp_path / "observed.csv").write_text("A title\nname,estimate,se,sourse\na,3,1,Mine\n")
    assert 'observed.csv:2:4: "sourse" isn\'t a column' in refusal(prereg.run, tmp_path)


def test_one_row_that_lacks_the_usual_trailing_comma(tmp_path):
    rows = "".join(f"{i},{i}.5,{i % 3},\n" for i in range(1, 20))
    found = prereg.run(raw_study(tmp_path, {"data/a.csv": f"id,y,x\n{rows}20,20.5,1\n"}))
    assert (found.quantities["a"].estimate, found.quantities["a"].n) == pytest.approx((11, 20))


def test_headers_that_agree_only_in_their_first_line(tmp_path):
    files = {
        "data/a.csv": '"id","a long\nheading",y,x\n1,u,1,50\n2,u,2,60\n',
        "data/b.csv": '"id","a long\nheading",x,y\n3,u,70,6\n',
    }
    assert prereg.run(raw_study(tmp_path, files)).quantities["a"].estimate == 3


def test_one_long_row_does_not_make_row_names_of_quoted_ids(tmp_path):
    study = raw_study(tmp_path, {"data/a.csv": 'id,y\n"p1",5\n"p2",6,5\n"p3",8\n"p4",9\n'})
    assert re.search(r"a\.csv:3\b.*more cells", refusal(prereg.run, study))


def test_a_table_of_summaries_with_no_rows(tmp_path):
    write_study(tmp_path, plan_text("a: {}"))
    (tmp_path / "observed.csv").write_text("name,estimate,se\n")
    assert "observed.csv:1:1: the table must have between 1 and" in refusal(prereg.run, tmp_path)
