"""No data are left out unnoticed, and no file that holds none raises a question."""

import pytest

import prereg
from tests.support import answered, questions, raw_study, refusal

DATA = {"data/a.csv": "id,y\n1,1\n2,2\n", "data/b.csv": "id,y\n3,6\n"}
MORE = "id,y\n4,11\n"


@pytest.mark.parametrize(
    ("files", "name", "content"),
    [
        ("data", "data/c.iqdat", MORE.replace(",", "\t")),
        ("data", "data/c.json", '[{"id": 4, "y": 11}]'),
        ("data/*.csv", "data/C.CSV", MORE),
        ("DATA/*.CSV", "data/c.csv", MORE),
        ("data/**/*.csv", "data/x/y/c.csv", MORE),
        ("[data/A.csv, data/b.csv, data/c.out]", "data/c.out", MORE),
    ],
)
def test_files_that_are_read(tmp_path, files, name, content):
    study = raw_study(tmp_path, DATA | {name: content}, observed=f"d: {{files: {files}}}")
    assert prereg.run(study).quantities["a"].estimate == 5


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ("data", "data/lab2/a.csv"),
        ("data", "data/c.out"),
        ("data", "data/c"),
        ("data/*.csv", "data/c.txt"),
        ("data/*.csv", "data/more/c.csv"),
    ],
)
def test_a_nearby_file_with_the_columns_is_asked_about(tmp_path, files, name):
    for answer, mean, passed_over in (("read", 5, None), ("leave", 3, 1)):
        study = raw_study(tmp_path, DATA | {name: MORE}, observed=f"d: {{files: {files}}}")
        results = answered(study, f"other_files: {answer}")
        assert results.quantities["a"].estimate == mean
        assert results.data["files"]["d"]["skipped"].get("files passed over") == passed_over


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("data/a.log", "0.1\tEXP\tid = 1, y = 2\n"),
        ("data/run.log", "started\n"),
        ("data/log.txt", "Participant 3 was late, but fine.\n"),
        ("data/README.md", "# Data\nid and y"),
        ("data/codebook.csv", "column,meaning\ny,The score\nid,Who\n"),
        ("data/settings.json", '{"screen": [800, 600]}'),
        ("data/order.json", "[1, 2, 3]"),
        ("data/a.psydat", b"\x80\x04"),
        ("data/photo.png", b"\x89PNG\x00\x81"),
        ("data/backup/a.csv", DATA["data/a.csv"]),
        ("data/~$a.xlsx", b"\0"),
    ],
)
def test_a_file_that_holds_no_data_is_counted_and_raises_no_question(tmp_path, name, content):
    results = prereg.run(raw_study(tmp_path, DATA | {name: content}))
    assert results.quantities["a"].estimate == 3
    assert results.data["files"]["d"]["skipped"] == {"files passed over": 1}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("data/c.csv", "id,score\n4,11\n", 'no header row has "y"'),
        ("data/c.csv", "4,11\n", "no header row has"),
        ("data/c.rds", b"\x1f\x8b", "R files aren't read"),
    ],
)
def test_a_file_that_may_hold_data_but_can_not_be_read(tmp_path, name, content, words):
    assert words in str(questions(raw_study(tmp_path, DATA | {name: content}))[0])


@pytest.mark.parametrize(
    ("name", "words"), [("d.mat", "MATLAB files"), ("d.zip", "compressed files")]
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, words):
    for files in (f"data/{name}", "data"):
        study = raw_study(tmp_path, {f"data/{name}": b"\0\1"}, observed=f"d: {{files: {files}}}")
        assert words in refusal(prereg.run, study)


def test_a_studys_own_files_are_not_passed_over(tmp_path):
    study = raw_study(tmp_path, {"a.csv": DATA["data/a.csv"]}, observed="d: {files: .}")
    first, second = (prereg.run(study, out=study / "report").to_json() for _ in range(2))
    assert first == second
    assert "passed over" not in first


def test_a_file_of_another_name_and_width_with_most_of_the_columns(tmp_path):
    files = {"data/a.csv": "id,y,x\n1,1,0\n2,3,1\n", "data/late.csv": "id,y,ex,note\n3,6,1,ok\n"}
    study = raw_study(tmp_path, files, quantities="a: {from: d, mean: y - x}")
    assert 'no header row has "x"' in str(questions(study)[0])
