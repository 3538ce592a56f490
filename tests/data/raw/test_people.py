"""Rows that aren't people, people who are miscounted, and the look-alikes that are fine."""

import numpy as np
import pytest

import prereg
from tests.support import answered, csv_text, questions, raw_study, refusal, warned

RNG = np.random.default_rng(1)
Y = RNG.normal(50, 10, 40).round(1)
LIKERT = RNG.integers(1, 8, 80)
BY_PERSON = "d: {participant: id, steps: [{summarise: {y: 'mean(y)'}, by: id}]}"
ANONYMOUS = "d: {participant: row_number}"
NAMES = "Ann Bob Cy Di Ed Flo Gus Hal Ivy Jo Kit Lu".split()


def people(ids, scores, header="id,y"):
    return csv_text(header, zip(ids, scores, strict=False))


def estimate(results):
    found = results.quantities["a"]
    return found.n, pytest.approx(found.estimate)


@pytest.mark.parametrize(
    ("ids", "footer", "table"),
    [
        (range(40), "Mittelwert,1", "d: {participant: id}"),
        (range(40), f"Ø,{Y.mean():.1f}\nStreuung,{Y.std(ddof=1):.1f}", "d: {participant: id}"),
        (range(40), f"whatever,{np.median(Y)}", "d: {participant: id}"),
        (range(40), f",\n,{Y.mean():.1f}", "d: {participant: id}"),
        (range(40), "Mean (n = 40),50\n95% CI,3", "d: {participant: id}"),
        (range(40), f"19.5,{Y.mean()}", "d: {participant: id}"),
        (range(40), f"Keskiarvo,{Y.mean():.1f}", ANONYMOUS),
        (
            [x + y for x in NAMES for y in "abcd"][:40],
            f"Snitt,{Y.mean():.3f}",
            "d: {participant: id}",
        ),
        (["a"] * 40, f"a,{Y.sum():.1f}", ANONYMOUS),
    ],
)
def test_summary_rows_whatever_they_are_called(tmp_path, ids, footer, table):
    study = raw_study(tmp_path, {"data/a.csv": people(ids, Y) + footer}, table)
    assert estimate(answered(study, "summary_rows: drop")) == (40, Y.mean())


@pytest.mark.parametrize("last", ["pilot", "P12b", "Max", "40"])
def test_an_odd_last_participant_is_a_participant(tmp_path, last):
    ids = NAMES if last == "Max" else range(12)
    study = raw_study(tmp_path, {"data/a.csv": people([*ids, last], Y)})
    assert estimate(prereg.run(study)) == (13, Y[:13].mean())


def test_summary_rows_that_the_plan_drops_raise_no_question(tmp_path):
    table = 'd: {participant: id, steps: [{drop: \'id in ["M", "SD"]\'}]}'
    study = raw_study(tmp_path, {"data/a.csv": people(range(40), Y) + "M,50\nSD,10"}, table)
    assert estimate(prereg.run(study)) == (40, Y.mean())


def test_a_summary_under_each_persons_trials(tmp_path):
    files = {
        f"data/p{i}.csv": people([1, 2, 3, "mean"], [i, i + 1, i + 5, i + 2], "trial,y")
        for i in range(30)
    }
    table = "d: {participant: file_name, steps: [{summarise: {y: 'sum(y)'}, by: file_name}]}"
    assert estimate(answered(raw_study(tmp_path, files, table), "drop")) == (30, 3 * 14.5 + 6)


@pytest.mark.parametrize(
    ("table", "header", "ids"),
    [
        ("d: {participant: id}", "id,y", range(40)),
        (BY_PERSON.replace("mean", "sum"), "id,y", range(40)),
        (ANONYMOUS, "ResponseId,y", [f"R_{i}" for i in range(40)]),
        (ANONYMOUS, "When,y", [f"2025-01-01 10:{i:02}" for i in range(40)]),
        (ANONYMOUS, "site,y", ["x"] * 40),
    ],
)
@pytest.mark.parametrize("start", [0, 18])
def test_exports_that_overlap(tmp_path, table, header, ids, start):
    later = people(ids[start:], Y[start:], header).replace(",", ";").replace(".", ",")
    files = {"data/may.csv": people(ids[:25], Y, header), "data/june.csv": later}
    results = answered(raw_study(tmp_path, files, table), "repeats: once")
    assert estimate(results) == (40, Y.mean())


def test_one_response_in_two_exports_or_twice_in_one(tmp_path):
    ids = [f"R_{i}" for i in range(40)]
    text = people(ids, Y, "ResponseId,y") + f"R_3,{Y[3]}"
    study = raw_study(tmp_path, {"data/a.csv": text}, ANONYMOUS)
    assert estimate(answered(study, "once")) == (40, Y.mean())


@pytest.mark.parametrize("header", ["site,y", "id,y"])
def test_ratings_that_are_alike_by_chance_are_no_repeats(tmp_path, header):
    first = range(1, 41) if header == "id,y" else ["x"] * 40
    files = {f"data/{i}.csv": people(first, LIKERT[40 * i :], header) for i in (0, 1)}
    assert estimate(prereg.run(raw_study(tmp_path, files, ANONYMOUS))) == (80, LIKERT.mean())


@pytest.mark.parametrize("spelling", ["{}", "{:03}", "P{}", "sub-{:02}", "{}.0"])
def test_ids_that_recur_across_files(tmp_path, spelling):
    files = {
        "data/a.csv": people(range(20), Y),
        "data/b.csv": people(map(spelling.format, range(20)), Y[20:]),
    }
    for words, n in (("ids: same", 20), ("ids: different", 40)):
        results = answered(raw_study(tmp_path, files, BY_PERSON), words)
        assert estimate(results) == (n, Y.mean())
        declared = prereg.run(
            raw_study(tmp_path, files, BY_PERSON.replace("id,", f"id, {words},", 1))
        )
        assert (estimate(declared), declared.answers) == ((n, Y.mean()), [])


@pytest.mark.parametrize("column", ["time", "file_name"])
def test_sessions_that_the_plan_tells_apart_raise_no_question(tmp_path, column):
    files = {
        f"data/{time}.csv": csv_text(
            "id,time,y", [(form.format(i), time, Y[i + start]) for i in range(20)]
        )
        for time, start, form in (("Pre", 0, "{:03}"), ("Post", 20, "{}"))
    }
    change = f'mean(y, where={column} == "post") - mean(y, where={column} == "pre")'
    study = raw_study(tmp_path, files, BY_PERSON.replace("mean(y)", change))
    assert estimate(prereg.run(study)) == (20, Y[20:].mean() - Y[:20].mean())


def test_groups_that_each_number_from_one(tmp_path):
    files = {
        f"data/{g}.csv": csv_text("id,g,y", [(i, g, Y[i + 20 * g]) for i in range(20)])
        for g in (0, 1)
    }
    effect = "a: {from: d, mean: y, between: {g: {1: 1, 0: -1}}}"
    results = answered(raw_study(tmp_path, files, quantities=effect), "different")
    assert estimate(results) == (40, Y[20:].mean() - Y[:20].mean())


def test_ids_that_recur_only_in_dropped_rows(tmp_path):
    files = {"data/pilot.csv": people(range(5), Y[30:]), "data/main.csv": people(range(30), Y)}
    table = "d: {participant: id, steps: [{drop: file_name == 'pilot'}]}"
    assert estimate(prereg.run(raw_study(tmp_path, files, table))) == (30, Y[:30].mean())


def test_ids_that_recur_across_stacked_tables(tmp_path):
    files = {"n.csv": people(range(20), Y), "s.csv": people(range(20), Y[20:])}
    tables = "n: {participant: id}, s: {participant: id}, " + BY_PERSON.replace(
        "participant: id", "from: [n, s]"
    )
    study = raw_study(tmp_path, files, tables, observed="n: {files: n.csv}\ns: {files: s.csv}")
    assert estimate(answered(study, "different")) == (40, Y.mean())
    report = prereg.run(study, out=tmp_path / "out")
    assert prereg.verify(tmp_path / "out" / "stage2.html").failed == []
    assert "different person" in report.answers[0]


def test_an_id_of_two_people_can_not_be_excluded(tmp_path):
    files = {
        "data/a.csv": people(range(20), Y),
        "data/b.csv": people(range(20), Y[20:]),
        "x.csv": "id\n3",
    }
    tables = "x: {participant: id}, d: {participant: id, ids: different, steps: [{drop: id in x}]}"
    study = raw_study(tmp_path, files, tables, observed="d: {files: data}\nx: {files: x.csv}")
    assert "could be that of several people" in refusal(prereg.run, study)


@pytest.mark.parametrize("twin", ["p01", "P1", "P 01", "P-1"])
def test_one_id_spelt_in_two_ways(tmp_path, twin):
    files = {"data/a.csv": people(["P01", twin, "P02", "P03"], [1, 3, 5, 8])}
    assert estimate(answered(raw_study(tmp_path, files, BY_PERSON), "spellings: same")) == (3, 5)
    assert estimate(answered(raw_study(tmp_path, files, BY_PERSON), "different")) == (4, 4.25)


def test_ids_that_only_look_alike(tmp_path):
    ids = ["P1", "C1", "S1", "1-11", "11-1", "1.1", "1.10"]
    study = raw_study(tmp_path, {"data/a.csv": people(ids, Y)})
    assert estimate(prereg.run(study)) == (7, Y[:7].mean())


def test_ids_that_a_spreadsheet_rounded(tmp_path):
    study = raw_study(tmp_path, {"data/a.csv": people(["2.02401E+13"] * 2 + ["7"], Y)}, BY_PERSON)
    assert "A spreadsheet has rounded it" in refusal(prereg.run, study)


def excluding(tmp_path, listed, steps="[]"):
    files = {"data/a.csv": people([f"P{i:02}" for i in range(10)], Y), "x.csv": listed}
    tables = f"x: {{participant: id, steps: {steps}}}, "
    tables += "d: {participant: id, steps: [{drop: id in x}]}"
    return raw_study(tmp_path, files, tables, observed="d: {files: data}\nx: {files: x.csv}")


@pytest.mark.parametrize(
    ("listed", "steps", "n"),
    [
        ("", "[]", 10),
        ("id\n", "[]", 10),
        ("id,why\nP01,fine", "[{keep: why == 'asleep'}]", 10),
        ("id\nP77", "[]", 10),
        ("id\np1\n2", "[]", 8),
    ],
)
def test_an_exclusion_list_brings_no_caution(tmp_path, listed, steps, n):
    results = prereg.run(excluding(tmp_path, listed, steps))
    assert (results.quantities["a"].n, warned(results)) == (n, "")


def test_an_exclusion_list_in_another_style(tmp_path):
    (question,) = questions(excluding(tmp_path, "id\nP01_data.csv"))
    assert "matches no ID here" in question.message


@pytest.mark.parametrize("end", ["", ","])
def test_notes_under_the_table_are_nobody(tmp_path, end):
    text = people(range(40), Y) + f"Exported in May{end}\nDo not edit{end}\n"
    data = prereg.run(raw_study(tmp_path, {"data/a.csv": text})).data
    assert data["flows"]["d"][0]["people"] == 40
    assert data["files"]["d"]["skipped"] == {"notes under the table": 2}


def test_a_second_row_is_no_summary_of_the_first_in_any_file(tmp_path):
    files = {f"data/p{i}.csv": people(["weak", "average"], [i, i + 4], "cue,y") for i in range(5)}
    table = "d: {participant: file_name, steps: [{summarise: {y: 'mean(y)'}, by: file_name}]}"
    assert estimate(prereg.run(raw_study(tmp_path, files, table))) == (5, 4)


def test_a_blank_id_stays_blank_when_each_file_has_its_own_people(tmp_path):
    files = {"data/a.csv": "id,y\n1,1\n,50\n2,2\n", "data/b.csv": "id,y\n1,4\n2,9\n"}
    steps = "[{define: {own: 'mean(y, by=id)'}}, {drop: missing(id)}]"
    table = f"d: {{participant: id, ids: different, steps: {steps}}}"
    study = raw_study(tmp_path, files, table, "a: {from: d, mean: own}")
    assert estimate(prereg.run(study)) == (4, 4)
