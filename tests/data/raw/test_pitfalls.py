"""Ways in which raw data could quietly give a wrong answer."""

import pytest

import prereg
from tests.support import plan_text, refusal, write_study

SCORES = "id,y\n001,1\n002,2\n003,3\n004,100\n"


def run(tmp_path, tables, quantities="a: {from: d, mean: y}", **files):
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    plan = plan_text(quantities, rest=f"tables: {{{tables}}}", h1="{sd: 5, because: So.}")
    return prereg.run(
        write_study(tmp_path, plan), {name: {"files": f"{name}.csv"} for name in files}
    )


@pytest.mark.parametrize(("listed", "mean"), [("004", 2), ("4", 2), ("", 26.5)])
@pytest.mark.parametrize("first", ["", "{keep: id < 900}, "])
def test_an_exclusion_list_matches_however_ids_are_written(tmp_path, first, listed, mean):
    tables = f"ex: {{participant: id}}, d: {{participant: id, steps: [{first}{{drop: id in ex}}]}}"
    assert run(tmp_path, tables, d=SCORES, ex=f"id\n{listed}").quantities["a"].estimate == mean


def test_a_join_matches_without_leading_zeros(tmp_path):
    tables = "e: {}, d: {participant: id, steps: [{join: e, by: id, unmatched: drop}]}"
    found = run(tmp_path, tables, "a: {from: d, mean: y + z}", d=SCORES, e="id,z\n1,10\n2,20")
    assert found.quantities["a"].estimate == 16.5


def test_cells_that_are_numbers_compare_as_numbers(tmp_path):
    data = "id,given,right\n1,0.50,0.5\n2,01,1\n3,2,3"
    found = run(tmp_path, "d: {participant: id}", "a: {from: d, mean: given == right}", d=data)
    assert found.quantities["a"].estimate == pytest.approx(2 / 3)


def test_a_missing_code_removes_no_participant(tmp_path):
    found = run(
        tmp_path, "d: {participant: id, missing: [99]}", d="id,y\n98,1\n99,2\n100,99\n101,6"
    )
    assert found.quantities["a"].estimate == 3


def test_independence_that_the_data_disprove(tmp_path):
    quantities = "".join(f'{x}: {{from: d, mean: y, where: c == "{x}"}}\n' for x in ("pre", "post"))
    quantities += "a: {is: post - pre, independent: true}"
    data = "id,c,y\n1,pre,1\n2,pre,3\n%s,post,2\n4,post,7"
    assert run(tmp_path, "d: {participant: id}", quantities, d=data % 3).quantities["a"].n == 4
    assert "share participants" in refusal(
        run, tmp_path, "d: {participant: id}", quantities, d=data % 1
    )


def test_a_reversed_item_in_another_case(tmp_path):
    steps = "[{define: {%s: 6 - Q2}}, {define: {y: 'row_mean(columns(q1, q3))'}}]"
    tables, data = f"d: {{participant: id, steps: {steps}}}", "id,Q1,Q2,Q3\n1,1,1,1\n2,3,5,3"
    assert run(tmp_path, tables % "Q2", d=data.replace("3,5,3", "3,2,5")).quantities[
        "a"
    ].estimate == pytest.approx(19 / 6)
    assert "spell the two alike" in refusal(run, tmp_path, tables % "q2", d=data)


def test_ids_too_long_for_numbers(tmp_path):
    data = "id,y\n20240101120000001,1\n20240101120000002,2"
    assert run(tmp_path, "d: {participant: id}", d=data).quantities["a"].n == 2
    assert "too many digits" in refusal(
        run, tmp_path, "d: {participant: id, steps: [{keep: id > 0}]}", d=data
    )


def test_one_persons_file_is_not_named(tmp_path):
    tables = "d: {participant: id}, JaneDoe: {participant: id}"
    files = run(tmp_path, tables, d=SCORES, JaneDoe="id\n1\n1").data["files"]
    assert [each["name"] for each in files.values()] == ["d.csv", None]


def test_the_step_that_empties_a_table_is_named(tmp_path):
    with pytest.raises(prereg.InputError, match="this step leaves no rows"):
        run(tmp_path, "d: {participant: id, steps: [{drop: y < 800}]}", d=SCORES)
