"""Rows that are there twice are queried, and rows that are alike by chance are not."""

import numpy as np
import pytest

import prereg
from tests.data.raw.test_what_is_asked import TIMES, asked, people
from tests.support import csv_text, raw_study

BY_PERSON = "d: {participant: id, steps: [{summarise: {y: sum(y)}, by: [id]}]}"


@pytest.mark.parametrize(
    ("last", "copies"),
    [(TIMES[:8], 8), (TIMES[:6], 6), ([*TIMES[:7], 501], 0), ([*range(480, 486)] * 2, 6)],
    ids=["whole", "start", "diverges", "own"],
)
def test_trials_pasted_again(tmp_path, last, copies):
    rows = [(i // 8, y) for i, y in enumerate(TIMES)] + [(5, y) for y in last]
    found = asked(tmp_path, {"a": csv_text("id,y", rows)}, tables=BY_PERSON)
    assert found.startswith(f"{len(rows) + 2 - copies}: {copies} rows") if copies else found == ""


@pytest.mark.parametrize(("shared", "is_asked"), [(0, False), (1, False), (6, True)])
def test_exports_without_ids_that_overlap(tmp_path, shared, is_asked):
    rows = [(y, y % 7) for y in TIMES]
    files = {"a": csv_text("y,x", rows[:20]), "b": csv_text("y,x", rows[20 - shared :])}
    found = asked(tmp_path, files, tables="d: {participant: row_number}")
    assert found.startswith("2: 6 rows, from this one on") if is_asked else found == ""


@pytest.mark.parametrize("rows", [2, 30])
def test_notes_under_the_data_are_skipped(tmp_path, rows):
    files = {"data/a.csv": people(TIMES[:rows]) + "Exported in May\nDo not edit\n"}
    found = prereg.run(raw_study(tmp_path, files))
    assert found.quantities["a"].estimate == pytest.approx(np.mean(TIMES[:rows]))
    assert sum(found.data["files"]["d"]["skipped"].values()) == 2


def test_a_phrase_among_the_data_is_an_id(tmp_path):
    rows = [("Ann Lee" if i == 2 else f"p{i}", "" if i == 2 else y) for i, y in enumerate(TIMES)]
    found = prereg.run(raw_study(tmp_path, {"data/a.csv": csv_text("id,y", rows)}))
    assert (found.data["quantities"]["a"]["missing"], found.data["files"]["d"]["skipped"]) == (
        1,
        {},
    )


@pytest.mark.parametrize(("alike", "is_asked"), [(10, True), (9, True), (1, False), (5, False)])
def test_a_file_in_which_most_people_repeat_their_rows(tmp_path, alike, is_asked):
    again = [y + (i >= alike) for i, y in enumerate(TIMES[:10])]
    files = {"a": people(TIMES[:15]), "b": people(again)}
    tables = BY_PERSON.replace("steps", "ids: same, steps")
    found = asked(tmp_path, files, tables=tables)
    assert found.startswith(f"2: {alike} rows, from this") if is_asked else found == ""


@pytest.mark.parametrize(
    ("heading", "cell", "is_asked"),
    [("started", "May {} at noon", True), ("worker_id", "{}", True), ("age", "{}", False)],
)
def test_one_repeated_row_is_plain_beside_a_key(tmp_path, heading, cell, is_asked):
    rows = [(cell.format(i), i % 7) for i in [*range(20), 4]]
    files, tables = {"a": csv_text(f"{heading},y", rows)}, "d: {participant: row_number}"
    found = asked(tmp_path, files, tables=tables)
    assert found.startswith("22: this row is a copy") if is_asked else found == ""
