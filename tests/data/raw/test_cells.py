"""Cells and formulas give the number that the manual says, or the run stops to say why not."""

import numpy as np
import pytest

import prereg
from tests.support import csv_text, raw_study, refusal, warned


def mean_of(folder, text, formula="y", steps=""):
    tables = f"d: {{participant: id, {steps}}}"
    quantity = f"a: {{from: d, mean: '{formula}'}}"
    return prereg.run(raw_study(folder, {"data/a.csv": text}, tables, quantity))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,125", "1,234", "-2,5"], [0.125, 1.234, -2.5]),
        (["0.125", "1.234", "-2.5"], [0.125, 1.234, -2.5]),
        (["1234,567", "1,234", "3"], [1234.567, 1.234, 3]),
        (["1.234,5", "1100", "2.000.000"], [1234.5, 1100, 2e6]),
        (["1 234,5", "1'100", "1e3"], [1234.5, 1100, 1000]),
        (["TRUE", "false", "+2", "N/A", "null"], [1, 0, 2]),
        (["1.234", "2.500", "3"], [1.234, 2.5, 3]),
        (["987", "1.234", "856"], None),
        (["1,234", "2,500", "3"], None),
    ],
    ids=str,
)
def test_numerals(tmp_path, cells, values):
    text = "id;y\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    if values is None:
        assert "decimal: comma" in refusal(mean_of, tmp_path, text)
    else:
        found = mean_of(tmp_path, text).quantities["a"]
        assert (found.estimate, found.n) == pytest.approx((np.mean(values), len(values)))


@pytest.mark.parametrize("cell", ["1-2", "1.2.3", "12a", "--1"])
def test_what_is_no_numeral(tmp_path, cell):
    words = refusal(mean_of, tmp_path, f"id,y\n1,5\n2,{cell}\n3,7\n")
    assert f':3:2: "{cell}" under "y" isn\'t a number.' in words


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        ("21,34,505", "read"),
        ("21,34,505,fine,", "read"),
        ("21,34,505,so, so", "read"),
        ("21,505,fine", "uneven_rows"),
        ("21,34,fine", "uneven_rows"),
        ("21,34,505,fine,7", "cells"),
    ],
)
def test_a_row_of_another_length(tmp_path, row, outcome):
    rows = [(i, 20 + i, 490 + i, "ok") for i in range(1, 21)]
    text = csv_text("id,age,y,note", rows) + row
    if outcome == "read":
        wanted = np.mean([*range(491, 511), 505])
        assert mean_of(tmp_path, text).quantities["a"].estimate == pytest.approx(wanted)
    else:
        assert outcome in refusal(mean_of, tmp_path, text)


GAPS = "id,x,y,z\n1,1,2,6\n2,,4,8\n3,,,5\n4,3,7,2\n"


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("row_mean(x, y, z)", [3, 6, 5, 4]),
        ("row_mean(columns(x, y))", [1.5, 4, 5]),
        ("count_missing(columns(x, z))", [0, 1, 2, 0]),
        ("missing(x, y)", [0, 1, 1, 0]),
        ("coalesce(x, y, z)", [1, 4, 5, 3]),
        ("z * count(x) + count()", [16, 20, 14, 8]),
        ("z + sum(x, where=z > 100)", [6, 8, 5, 2]),
        ("z + coalesce(sum(x, where=z == 8), 10)", [16, 18, 15, 12]),
        ("z + coalesce(sd(x, where=z == 6), 10)", [16, 18, 15, 12]),
        ("z + coalesce(median(x, where=z == 8), 10)", [16, 18, 15, 12]),
        ("z if x > 0 else 0 / 0", [6, 2]),
    ],
)
def test_formulas_over_missing_values(tmp_path, formula, values):
    found = mean_of(tmp_path, GAPS, formula)
    a, wanted = found.quantities["a"], (np.mean(values), np.std(values, ddof=1), len(values))
    assert (a.estimate, a.sd, a.n) == pytest.approx(wanted)
    assert found.data["quantities"]["a"]["missing"] == 4 - len(values)


@pytest.mark.parametrize(("distance", "sums"), [(1, [11, 22]), (2, [1, 2])])
def test_lag_stays_within_a_person(tmp_path, distance, sums):
    text = "id,at,y\n2,3,200\n1,1,1\n1,3,100\n2,1,2\n1,2,10\n2,2,20\n"
    steps = f'[{{define: {{y: "lag(y, {distance})"}}}}, {{summarise: {{y: sum(y)}}, by: [id]}}]'
    found = mean_of(tmp_path, text, steps=f"order: [at], steps: {steps}").quantities["a"]
    assert (found.estimate, found.sd) == pytest.approx((np.mean(sums), np.std(sums, ddof=1)))
    for spoilt in ("1,3,10", "1,,10"):
        words = refusal(
            mean_of, tmp_path, text.replace("1,2,10", spoilt), steps=f"order: [at], steps: {steps}"
        )
        assert "doesn't put each person's rows in order" in words


def test_a_level_that_never_occurs_is_a_caution(tmp_path):
    text, steps = "id,g,y\n1,main,5\n2,main,7\n", 'steps: [{drop: g == "warmup"}]'
    assert 'is never "warmup"' in warned(mean_of(tmp_path, text, steps=steps))
    assert "is never" not in warned(mean_of(tmp_path, text + "3,warmup,1\n", steps=steps))
