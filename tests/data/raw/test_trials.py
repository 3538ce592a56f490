"""Traps in files of trials, each beside the same files without it."""

import json

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

import prereg
from tests.support import answered, csv_text, questions, raw_study, refusal

TIMES = np.random.default_rng(4).normal(650, 80, (6, 12)).round()
ROWS = [[(who, i + 1, y, "correct") for i, y in enumerate(own)] for who, own in enumerate(TIMES, 1)]
HEADER = "id,trial,y,answer"
TOTALS = (
    "d: {participant: id, steps: [{keep: answer == 'correct'}, {summarise: {y: sum(y)}, by: id}]}"
)
WANTED = (6, pytest.approx(TIMES.sum(axis=1).mean()))


def found(results):
    return results.quantities["a"].n, results.quantities["a"].estimate


def one_file(tmp_path, blocks):
    text = csv_text(HEADER, [row for block in blocks for row in block])
    return raw_study(tmp_path, {"data/a.csv": text}, TOTALS)


def a_file_each(tmp_path, blocks, more=None):
    files = {f"data/p{i}.csv": csv_text(HEADER, block) for i, block in enumerate(blocks)}
    return raw_study(tmp_path, files | (more or {}), TOTALS)


@pytest.mark.parametrize("saved", [one_file, a_file_each])
def test_clean_trials_raise_no_question(tmp_path, saved):
    assert found(prereg.run(saved(tmp_path, ROWS))) == WANTED


@pytest.mark.parametrize("saved", [one_file, a_file_each])
@pytest.mark.parametrize(("who", "trial"), [("{} Average", ""), ("{}", "Total"), ("{}", "SD")])
def test_a_summary_under_each_person(tmp_path, saved, who, trial):
    blocks = [[*own, (who.format(own[0][0]), trial, 640, "correct")] for own in ROWS]
    assert found(answered(saved(tmp_path, blocks), "summary_rows: drop")) == WANTED


@pytest.mark.parametrize("blocks", [[*ROWS, ROWS[1]], [*ROWS, ROWS[2][:7]], [ROWS[0], *ROWS]])
def test_trials_that_were_pasted_again(tmp_path, blocks):
    assert found(answered(one_file(tmp_path, blocks), "repeats: once")) == WANTED


def test_a_part_saved_again_under_another_id(tmp_path):
    autosave = [(77, *row[1:]) for row in ROWS[3][:8]]
    assert found(answered(a_file_each(tmp_path, [*ROWS, autosave]), "repeats: once")) == WANTED


def test_a_file_in_seconds(tmp_path):
    seconds = [(who, trial, y / 1000, answer) for who, trial, y, answer in ROWS[0]]
    (question,) = questions(a_file_each(tmp_path, [seconds, *ROWS[1:]]))
    assert "p0.csv" in str(question)
    assert "as seconds are beside ms" in question.message


@pytest.mark.parametrize(("rows", "word"), [(1, "corect"), (12, "1")])
def test_a_level_that_the_filter_would_pass_over(tmp_path, rows, word):
    first = [(*row[:3], word) for row in ROWS[0][:rows]] + ROWS[0][rows:]
    (question,) = questions(a_file_each(tmp_path, [first, *ROWS[1:]]))
    assert f'holds "{word}" in {rows} of its rows, which may stand for "correct"' in str(question)


@pytest.mark.parametrize("word", ["incorrect", "timeout", "0"])
def test_another_level_is_no_slip(tmp_path, word):
    blocks = [[*ROWS[0], (1, 13, 700, word)], *ROWS[1:]]
    assert found(prereg.run(a_file_each(tmp_path, blocks))) == WANTED


def test_an_error_in_the_column_of_a_filter(tmp_path):
    study = one_file(tmp_path, [*ROWS, [(6, 13, 700, "#REF!")]])
    assert '"answer" has "#REF!"' in refusal(prereg.run, study)


def test_a_second_header_in_another_order(tmp_path):
    study = one_file(tmp_path, [*ROWS[:3], [("id", "y", "trial", "answer")], *ROWS[3:]])
    assert "a.csv:38:1: this is a second header" in refusal(prereg.run, study)


def test_a_file_named_as_the_data_with_other_headings(tmp_path):
    other = {"data/p9.csv": csv_text("vp,nr,zeit,antwort", ROWS[5])}
    (question,) = questions(a_file_each(tmp_path, ROWS[:5], other))
    assert "p9.csv" in str(question)


def test_json_that_jatos_saved_as_text(tmp_path):
    records = [dict(zip(HEADER.split(","), row, strict=True)) for row in ROWS[5]]
    study = a_file_each(tmp_path, ROWS[:5], {"data/jatos_results.txt": json.dumps(records)})
    assert found(prereg.run(study)) == WANTED


def test_a_second_sheet_with_a_misspelt_heading(tmp_path):
    study = raw_study(tmp_path, {"data/a.xlsx": ""}, TOTALS)
    with xlsxwriter.Workbook(study / "data" / "a.xlsx") as book:
        for header, rows in ((HEADER, ROWS[0]), (HEADER + "s", ROWS[1])):
            sheet = book.add_worksheet()
            for index, row in enumerate([header.split(","), *rows]):
                sheet.write_row(index, 0, row)
    assert '"Sheet2" lacks answer' in questions(study)[0].message


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([{1: "0", 2: "1"}], "both a label"),
        ([{1: "a", 2: "b"}, {1: "b", 2: "a"}], "different codes"),
    ],
)
def test_codes_that_could_be_taken_for_others(tmp_path, labels, message):
    study = raw_study(tmp_path, {"data/x": ""}, quantities="a: {from: d, mean: y, where: g == '1'}")
    for index, own in enumerate(labels):
        frame = pl.DataFrame(
            {"id": np.arange(4) + 4 * index, "g": [1, 2] * 2, "y": TIMES[index, :4]}
        )
        path = str(study / "data" / f"{index}.sav")
        pyreadstat.write_sav(frame, path, variable_value_labels={"g": own})
    assert message in refusal(prereg.run, study)


def test_exports_that_overlap_but_for_their_date(tmp_path):
    rows = [(f"P{i}", y) for i, y in enumerate(TIMES.ravel()[:30])]
    parts = {"may": rows[:20], "june": rows}
    files = {
        f"data/{month}.csv": csv_text("name,y,exported", [(*row, month) for row in own])
        for month, own in parts.items()
    }
    results = answered(raw_study(tmp_path, files, "d: {participant: row_number}"), "once")
    assert found(results) == (30, pytest.approx(TIMES.ravel()[:30].mean()))
