"""Values that aren't values, and the look-alikes that are."""

import numpy as np
import pytest

import prereg
from prereg.data.raw.doubts.codes import suspect_codes
from tests.support import answered, csv_text, questions, raw_study, refusal

RNG = np.random.default_rng(2)
RATINGS = RNG.integers(1, 8, 60)
TIMES = RNG.lognormal(6.3, 0.3, 200).round()
SCALES = {
    "1 to 7": lambda rng, n: rng.integers(1, 8, n),
    "1 to 9": lambda rng, n: rng.integers(1, 10, n),
    "0 to 10": lambda rng, n: rng.integers(0, 11, n),
    "-3 to 3": lambda rng, n: rng.integers(-3, 4, n),
    "-3 to 3 with no 0": lambda rng, n: rng.choice([-3, -2, -1, 1, 2, 3], n),
    "effect codes": lambda rng, n: rng.choice([-1, 1], n),
    "doses": lambda rng, n: rng.choice([0, 10, 100], n),
    "percent": lambda rng, n: rng.normal(75, 15, n).clip(0, 100).round(),
    "change": lambda rng, n: rng.normal(4, 6, n).round(),
    "counts": lambda rng, n: rng.poisson(2, n),
    "skewed counts": lambda rng, n: rng.negative_binomial(1, 0.15, n),
    "ages": lambda rng, n: 18 + rng.exponential(6, n).round(),
    "times": lambda rng, n: rng.lognormal(6.3, 0.5, n).round(),
    "incomes": lambda rng, n: rng.lognormal(10, 1, n).round(-2),
    "z scores": lambda rng, n: rng.normal(0, 1, n).round(2),
}


def scores(values, header="id,y"):
    return {"data/a.csv": csv_text(header, enumerate(values))}


@pytest.mark.parametrize("scale", SCALES)
def test_real_scores_are_hardly_ever_taken_for_codes(scale):
    rng = np.random.default_rng(3)
    samples = (SCALES[scale](rng, n).astype(float) for n in (8, 20, 60, 300) for _ in range(100))
    assert sum(bool(suspect_codes(sample)) for sample in samples) <= 10


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        *((RATINGS, [code]) for code in (-1, -9, 9, 99, -77, 555, 998, 12345, -0.99e3)),
        (RATINGS, [-99, -9, 88, 99]),
        (RATINGS[:20], [-9] * 40),
        (RATINGS % 5 + 1, [8, 9, 9]),
        (RATINGS % 5 + 1, [-2, -1, 97, 98, 99]),
        (RATINGS % 2, [98, 99]),
        (TIMES, [0] * 6),
        (RATINGS % 2, [9]),
        (RATINGS - 4, [-9]),
        (RATINGS + 20, [-1]),
        (RNG.integers(18, 66, 80), [99]),
        (RNG.integers(0, 101, 80), [-9, -9, -9]),
        (TIMES, [-1]),
        (TIMES, [999] * 12),
        (TIMES, [9999]),
        (TIMES / 1000, [-1]),
        (RNG.normal(0, 1, 40), [99.9]),
    ],
)
def test_codes_are_found_whichever_and_however_many(real, codes):
    assert suspect_codes(np.append(real, codes).astype(float)) == sorted(set(codes))


def test_the_answer_about_a_code_is_applied_and_listed(tmp_path):
    values = [*RATINGS, -9, 99]
    results = answered(raw_study(tmp_path, scores(values)), "missing: {y: [-9, 99]}")
    assert results.quantities["a"].estimate == pytest.approx(RATINGS.mean())
    assert results.answers == [f'In d, "{x}" under y means a missing value.' for x in (-9, 99)]
    results = answered(raw_study(tmp_path, scores(values)), "real")
    assert results.quantities["a"].estimate == pytest.approx(np.mean(values))
    assert "99" not in " ".join(results.answers)


@pytest.mark.parametrize("answer", ["missing: {y: [7]}", "missing: {z: [-9]}", "repeats: once"])
def test_nobody_can_answer_what_was_not_asked(tmp_path, answer):
    study = raw_study(tmp_path, scores(RATINGS), observed=f"d: {{files: data, {answer}}}")
    assert "the data raise no question" in refusal(prereg.run, study)


@pytest.mark.parametrize(
    "table",
    [
        "missing: [-9]",
        "steps: [{keep: y > 0}]",
        "steps: [{drop: y == -9}]",
        "steps: [{drop: id >= 60}]",
        "steps: [{define: {y: y if y > 0 else 0 / 0}}]",
        "columns: {y: {range: [1, 7]}}, steps: [{drop: y < 0}]",
    ],
)
def test_a_code_that_the_plan_removes_raises_no_question(tmp_path, table):
    study = raw_study(tmp_path, scores([*RATINGS, -9]), f"d: {{participant: id, {table}}}")
    assert prereg.run(study).quantities["a"].estimate == pytest.approx(RATINGS.mean())


def test_a_plan_can_describe_its_columns(tmp_path):
    table = "d: {participant: id, columns: {y: {%s}}}"
    study = raw_study(tmp_path, scores([*RATINGS, 8]), table % "range: [1, 7]")
    assert 'a.csv:62:2: "y" holds "8", outside the plan\'s range' in refusal(prereg.run, study)
    study = raw_study(tmp_path, scores([*RATINGS, 99]), table % "range: [0, 100]")
    assert prereg.run(study).quantities["a"].n == 61
    effect = "a: {from: d, mean: y == 'yes'}"
    study = raw_study(tmp_path, scores(["yes", "No", "yse"]), table % "levels: [yes, no]", effect)
    assert 'holds "yse", outside' in refusal(prereg.run, study)


def test_everything_is_asked_at_once(tmp_path):
    rows = [
        (i, y, z)
        for i, (y, z) in enumerate(zip([-9, *RATINGS], [3, 99, *RATINGS[1:] - 1], strict=True))
    ]
    files = {"data/a.csv": csv_text("id,y,z", [*rows, ("Total", 1, 1)])}
    files["data/lab/b.csv"] = "id,y,z\n900,1,1"
    asked = questions(raw_study(tmp_path, files, quantities="a: {from: d, mean: y + log(z)}"))
    assert sorted(x.answers[0].split(", ", 1)[1] for x in asked) == [
        "missing: {y: [-9], z: [99]}}",
        "other_files: read}",
        "summary_rows: drop}",
        "undefined: missing}",
    ]


@pytest.mark.parametrize(
    "formula",
    ["log(y)", "1 / y", "sqrt(y - 1)", "probit(y / 9)", "fisher_z(1 - y / 9)", "y / y + id"],
)
def test_values_that_do_not_exist(tmp_path, formula):
    study = raw_study(tmp_path, scores([0, 1, 2, 4]), quantities=f"a: {{from: d, mean: {formula}}}")
    assert answered(study, "undefined: missing").quantities["a"].n == 3


@pytest.mark.parametrize(
    ("steps", "quantity"),
    [("[]", "mean: log(y), where: y > 0"), ("[{define: {x: log(y)}}, {keep: y > 0}]", "mean: x")],
)
def test_a_log_of_zero_that_reaches_no_result(tmp_path, steps, quantity):
    table = f"d: {{participant: id, steps: {steps}}}"
    study = raw_study(tmp_path, scores([0, 1, 2, 4]), table, f"a: {{from: d, {quantity}}}")
    assert prereg.run(study).quantities["a"].estimate == pytest.approx(np.log(2))


def test_what_stands_for_nothing_among_labels(tmp_path):
    def study(cell):
        effect = "a: {from: d, mean: y == 'yes'}"
        return raw_study(tmp_path, scores(["yes", "no", "yes", "no", cell]), quantities=effect)

    assert prereg.run(study("#N/A")).quantities["a"].estimate == 0.5
    assert prereg.run(study("maybe")).quantities["a"].estimate == 0.4
    for cell in ("N/A", "-99", ".", "NULL"):
        assert answered(study(cell), "missing").quantities["a"].estimate == 0.5
    assert 'a.csv:6:2: "y" has "#REF!"' in refusal(prereg.run, study("#REF!"))


def test_text_among_numbers_is_refused_in_the_rows_that_need_it(tmp_path):
    files = {"data/a.csv": "id,part,y\n1,practice,slow\n2,main,3\n3,main,slow\n4,main,5\n"}
    table = "d: {participant: id, steps: [{define: {x: 'coalesce(y, 0)'}}, {keep: part == 'main'}]}"
    study = raw_study(tmp_path, files, table, "a: {from: d, mean: x}")
    assert 'a.csv:4:3: "slow" under "y"' in refusal(prereg.run, study)
    assert answered(study, "missing: {y: [slow]}").quantities["a"].estimate == pytest.approx(8 / 3)
    study = raw_study(tmp_path, files, "d: {participant: id, steps: [{drop: y == 'Slow'}]}")
    assert prereg.run(study).quantities["a"].estimate == 4


@pytest.mark.parametrize(
    ("levels", "asked"),
    [(["Y", "N"], True), (["1", "2"], True), (["fine", "noo"], True), (["yes", "yes"], False)],
)
def test_a_level_that_the_data_spell_another_way(tmp_path, levels, asked):
    files = {"data/a.csv": csv_text("id,consent,y", [(i, levels[i % 2], i) for i in range(6)])}
    study = raw_study(tmp_path, files, "d: {participant: id, steps: [{drop: consent == 'no'}]}")
    results = answered(study, "absent: {consent: [no]}") if asked else prereg.run(study)
    assert results.quantities["a"].n == 6


@pytest.mark.parametrize("condition", ["ok == 1", "not ok", "missing(y)", "good"])
def test_count_of_a_condition(tmp_path, condition):
    steps = f"[{{define: {{good: ok > 0}}}}, {{keep: 'count({condition}, by=id) > 0'}}]"
    study = raw_study(tmp_path, {}, f"d: {{participant: id, steps: {steps}}}")
    assert f"write sum({condition})" in prereg.check(study).problems[0].remedy


ROWS = [(i, "ab"[i % 2], RATINGS[i], 20 + i, "fine") for i in range(30)]


@pytest.mark.parametrize(
    ("row", "asked"),
    [
        ("30,a,4,31", False),
        ("30,a,4", False),
        ("30,a,4,31,fine,", False),
        ("30,a,4,31,fine, thanks", False),
        ("30,a,31,fine", True),
        ("30,a,31", True),
        ("30,a,b,4,31,", True),
    ],
)
def test_an_uneven_row_is_asked_about_if_its_cells_may_have_shifted(tmp_path, row, asked):
    study = raw_study(tmp_path, {"data/a.csv": csv_text("id,g,y,age,note", ROWS) + row})
    if asked:
        assert "a.csv:32:1: this row has" in str(questions(study)[0])
    else:
        assert prereg.run(study).quantities["a"].estimate == pytest.approx(
            np.mean([*RATINGS[:30], 4])
        )
