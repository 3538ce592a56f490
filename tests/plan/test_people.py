"""Which figures a plan takes to be of the same people, and which table has each column."""

import numpy as np
import pytest

import prereg
from tests.reader import flat, half_normal_bf, says
from tests.support import csv_text, entry, plan_text, raw_study, write_study

PILOT, OWN = "se: {{{}: 2}}, n: 25", "sd: {{{}: 10}}"


@pytest.mark.parametrize(
    ("first", "second", "derived", "parts"),
    [
        (OWN, OWN, "", 2),
        (PILOT, PILOT, "", 1),
        (OWN, PILOT, "", 1),
        (OWN, OWN, "\nd: {is: a - b, independent: true}", 2),
    ],
    ids=["two groups", "two pilots", "a group and a pilot", "a difference"],
)
def test_a_total_is_dealt_among_groups_and_not_pilots(tmp_path, first, second, derived, parts):
    groups = f"g: {{{first.format('a')}}}, h: {{{second.format('b')}}}"
    rest = "sampling: {n: 40, count: total}\n"
    rest += f"design: {{groups: {{{groups}}}, scenarios: {{s: {{a: 2, b: 2}}}}}}"
    plan = plan_text(f"a: {{}}\nb: {{}}{derived}", entry("t", "a") + entry("u", "b"), rest)
    tests = prereg.design(write_study(tmp_path, plan), runs=1).scenarios["s"].tests
    n = np.arange(4, 500)
    each = n[np.argmax(half_normal_bf(2, 10 / n**0.5, 5) > 3)]
    # The first group gets the odd person.
    assert (tests["t"]["quick_n"], tests["u"]["quick_n"]) == (
        parts * each - parts + 1,
        parts * each,
    )


JOINED = """
  marks: {participant: id},
  means: {from: marks, steps: [{summarise: {m: mean(mark)}, by: [id]}]},
  d: {participant: id, steps: [{join: means, by: {id: id}}]}
"""


def test_a_joined_summary_gives_its_own_columns_and_no_others(tmp_path, cli):
    files = {
        "data/d.csv": csv_text("id,y", [(1, 7), (2, 9), (3, 14)]),
        "marks.csv": csv_text("id,mark", [(1, 1), (1, 3), (2, 4), (3, 6)]),
    }
    observed = "d: {files: data}\nmarks: {files: marks.csv}"
    study = raw_study(tmp_path, files, JOINED, "a: {from: d, mean: y - m}", observed=observed)
    says(
        flat(cli("check", study).out), "mark numbers", "y numbers", never=["is joined with", " m "]
    )
    assert prereg.run(study).quantities["a"].estimate == pytest.approx((5 + 5 + 8) / 3)


@pytest.mark.parametrize(
    ("formula", "kind"),
    [
        ('y if x == "u" else 0', "text or numbers"),
        ("y if x == 1 else 0", "numbers"),
        ("y if x else 0", "numbers"),
        ("y + missing(x)", "text or numbers"),
        ("y - mean(y, by=x) / 2", "text or numbers"),
        ("coalesce(x, y)", "numbers"),
        ('y * (coalesce(x, z) == "u")', "text or numbers"),
        ('y * (lag(x) == "u")', "text or numbers"),
        ('y * ((x if y > 0 else z) == "u")', "text or numbers"),
        ("y * (x in [1, 2])", "numbers"),
    ],
)
def test_a_column_must_hold_numbers_only_if_a_step_needs_them(tmp_path, cli, formula, kind):
    tables = "d: {participant: id, order: [at]}"
    study = raw_study(tmp_path, {}, tables, f"a: {{from: d, mean: '{formula}'}}")
    says(flat(cli("check", study).out), f" x {kind}", "at numbers or dates")


@pytest.mark.parametrize(("where", "groups"), [("", 2), (", where: age > 30", 1)])
def test_only_a_mean_of_the_whole_table_has_the_people_of_both_levels(tmp_path, where, groups):
    quantities = f"a: {{from: p, mean: y{where}}}\n"
    quantities += "d: {from: p, mean: x, between: {g: {u: 1, v: -1}}}"
    rest = """
    tables: {p: {participant: id}}
    sampling: {n: 40}
    design: {groups: {g: {sd: {a: 10}}, h: {sd: {d: 10}}}, scenarios: {s: {a: 2, d: 2}}}
    """
    plan = plan_text(quantities, entry("t", "a") + entry("u", "d"), rest)
    tests = prereg.design(write_study(tmp_path, plan), runs=1).scenarios["s"].tests
    n = np.arange(4, 500)
    assert tests["t"]["quick_n"] == n[np.argmax(half_normal_bf(2, 10 / (groups * n) ** 0.5, 5) > 3)]


def test_a_models_coded_predictors_and_groups_may_be_text(tmp_path, cli):
    model = "{from: d, formula: y ~ x + z + (1 | id) + (1 | item), coding: {x: {u: 0, v: 1}}}"
    quantity = "a: {model: m, coefficient: x}"
    study = raw_study(tmp_path, {}, quantities=quantity, rest=f"models: {{m: {model}}}")
    says(flat(cli("check", study).out), " x text or numbers", " item text or numbers", " z numbers")
