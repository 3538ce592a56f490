"""Nothing is replaced that someone would miss."""

import shutil
from pathlib import Path

import pytest

import prereg
from prereg.base.errors import MachineError
from tests.support import copy_example, edit, refusal


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["run"], "stage2.html"),
        (["run"], "results.json"),
        (["run", "--pdf"], "stage2.pdf"),
        (["preview"], "stage1.html"),
        (["freeze"], "stage1.html"),
    ],
)
@pytest.mark.parametrize("content", ["My own work", '{"accuracy": 0.9}', ""])
def test_a_file_that_prereg_did_not_write(stroop, cli, command, name, content):
    (stroop / "report").mkdir()
    (stroop / "report" / name).write_text(content)
    before = snapshot(stroop)
    code, _, err = cli(*command, stroop)
    assert (code, snapshot(stroop)) == (1, before)
    assert f"{name}: prereg didn't write this" in err


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--docx", "stage2.docx"),
        ("--parts", "parts/_variables.yml"),
        ("--parts", "parts/stage2-table-summary.md"),
    ],
)
def test_a_manuscripts_own_file_in_the_way(stroop, cli, option, name):
    path = stroop / "report" / name
    path.parent.mkdir(parents=True)
    path.write_text("My own work")
    before = snapshot(stroop)
    code, _, err = cli("run", stroop, option)
    assert (code, snapshot(stroop)) == (1, before)
    assert f"{path.name}: " in err


def test_an_audit_replaces_only_an_audit(tmp_path, cli):
    (tmp_path / "c.csv").write_text('estimate,se,h1,reported_bf\n1,1,"HN(0, 1)",1.38\n')
    assert [cli("bf", "--table", tmp_path / "c.csv", "--pdf").code for _ in range(2)] == [0, 0]
    (tmp_path / "report" / "audit.html").write_text("Mine")
    assert "didn't write this" in cli("bf", "--table", tmp_path / "c.csv").err


def test_init_keeps_a_schema_that_is_not_its_own(tmp_path, cli):
    (tmp_path / "plan.schema.json").write_text("{}")
    assert (cli("init", tmp_path).code, len(snapshot(tmp_path))) == (1, 1)


@pytest.mark.parametrize("frozen", [False, True])
def test_another_plans_report(tmp_path, frozen):
    first, second = (copy_example("stroop", tmp_path / x) for x in "ab")
    edit(second / "plan.yaml", "threshold: 6", "threshold: 3")
    if frozen:
        prereg.freeze(first)
    for out in (tmp_path / "shared", first / "report"):
        prereg.run(first, out=out)
        assert "the report of another plan" in refusal(prereg.run, second, out=out)


def test_two_plans_in_one_folder(stroop, cli):
    shutil.copy(stroop / "plan.yaml", stroop / "other.yaml")
    edit(stroop / "other.yaml", "threshold: 6", "threshold: 3")
    for first, second in (("plan.yaml", "other.yaml"), ("other.yaml", "plan.yaml")):
        assert cli("run", stroop / first).code == 0
        assert "another plan" in cli("run", stroop / second).err
        shutil.rmtree(stroop / "report")


@pytest.mark.parametrize("out", ["report", "../elsewhere"])
def test_a_draft_replaces_its_own_earlier_report(stroop, out):
    for step in (prereg.preview, prereg.run):
        step(stroop, out=stroop / out)
    edit(stroop / "plan.yaml", "title: ", "title: New. ")
    for step in (prereg.preview, prereg.freeze, prereg.run):
        step(stroop, out=stroop / out)
    assert all("New. " in (stroop / out / f"stage{n}.html").read_text("utf-8") for n in (1, 2))


def test_a_frozen_stage_1_report_is_never_replaced(stroop, cli):
    lodged = stroop / "report" / "stage1.html"
    cli("freeze", stroop)
    before = lodged.read_bytes()
    assert "Kept" in cli("preview", stroop, "--pdf").out
    pdf = lodged.with_suffix(".pdf").read_bytes()
    assert "Wrote" not in cli("preview", stroop, "--pdf").out
    assert "stage1-preview.html" in cli("preview", stroop, "--masked").out
    (stroop / "plan.lock").unlink()
    edit(stroop / "plan.yaml", "threshold: 6", "threshold: 3")
    assert "is never replaced" in cli("freeze", stroop).err
    assert not (stroop / "plan.lock").exists()
    assert (lodged.read_bytes(), lodged.with_suffix(".pdf").read_bytes()) == (before, pdf)


def test_a_masked_report_is_not_replaced_by_an_open_one(stroop, cli):
    assert [cli("run", stroop, *x).code for x in ([], ["--masked", "--pdf"], ["--masked"])] == [
        0
    ] * 3
    assert "stage2.html: this report is masked" in cli("run", stroop).err
    (stroop / "report" / "stage2.html").unlink()
    assert "stage2.pdf: this report is masked" in cli("run", stroop, "--pdf").err


@pytest.mark.parametrize("name", ["observed.csv", "Observed.XLSX", "observed.yml", "observed.json"])
def test_two_observations_files(stroop, name):
    (stroop / name).write_text("")
    assert f"{name} might hold the observations too" in refusal(prereg.run, stroop)
    assert prereg.run(stroop, stroop / "observed.yaml").tests["remains"].verdict == "inconclusive"


def test_a_raw_table_may_be_called_observed(tmp_path):
    study = copy_example("questionnaire", tmp_path)
    (study / "survey.csv").rename(study / "observed.csv")
    edit(study / "observed.yaml", "survey.csv", "observed.csv")
    assert prereg.run(study).data["files"]["survey"]["name"] == "observed.csv"


@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
@pytest.mark.parametrize("failing_move", range(4))
def test_if_one_output_can_not_be_replaced_none_is(stroop, monkeypatch, error, failing_move):
    prereg.run(stroop, out=stroop / "report")
    edit(stroop / "plan.yaml", "title: ", "title: New. ")
    before, moves = snapshot(stroop), iter(range(99))

    def replace(path, target, real=Path.replace):
        if next(moves) == failing_move:
            raise error
        return real(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(MachineError if error is PermissionError else error):
        prereg.run(stroop, out=stroop / "report")
    assert snapshot(stroop) == before


def test_a_failed_run_says_that_the_report_is_the_old_one(stroop, cli):
    (stroop / "good.yaml").write_bytes((stroop / "observed.yaml").read_bytes())
    (stroop / "observed.yaml").write_text("baseline: oops")
    assert "old one" not in cli("run", stroop).err
    cli("run", stroop, "--observed", stroop / "good.yaml")
    assert (
        "stage2.html: note: this run wrote nothing, so this report is the old one"
        in cli("run", stroop).err
    )
