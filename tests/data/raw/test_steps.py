import math

import numpy as np
import pytest

import prereg
from prereg.data.answers import Answers
from prereg.data.raw.measure import prepare
from prereg.data.summaries.observations import from_mapping
from prereg.formula.labels import Labels
from tests.support import (
    EXAMPLES,
    build,
    copy_example,
    edit,
    plan_text,
    refusal,
    warned,
    write_study,
)

NA = math.nan
FILES = {
    "trials": (
        "id,trial,kind,rt,key.rt\np1,2,go,400,1\np1,1,go,200,2\np1,3,stop,NA,3\n"
        "p2,1,stop,500,4\np2,2,go,900,5\n"
    ),
    "people": "code,age,q1,q2,q3\np2,30,1,NA,3\np1,20,NA,NA,NA\np3,40,2,4,6\n",
}
PEOPLE = "people: {participant: code}"


def column(tmp_path, steps, others=PEOPLE, source="trials"):
    """The column x, and the counts, after these steps."""
    for name, text in FILES.items():
        (tmp_path / f"{name}.csv").write_text(text)
    rest = f"""
    tables:
      trials: {{participant: id, order: [trial]}}
      {others}
      out: {{from: {source}, steps: [{steps}]}}
    """
    plan = build("a: {from: out, mean: x}", rest=rest)
    observed = from_mapping({name: {"files": f"{name}.csv"} for name in FILES}, tmp_path)
    done = prepare(plan, observed, Answers(observed))[0].main
    x = done.context.tables["out"].columns["x"]
    return list(x.as_numbers() if isinstance(x, Labels) else x), done


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ('col("key.rt") + key.rt', [2, 4, 6, 8, 10]),
        ("rt - mean(rt, by=id)", [100, -100, NA, -200, 200]),
        ('mean(rt, where=kind == "go")', [500] * 5),
        ("count(rt, by=[id, kind])", [2, 2, 0, 1, 1]),
        ("count(by=id)", [3, 3, 3, 2, 2]),
        ("sum(rt, by=[id, kind])", [600, 600, NA, 500, 900]),
        ("sum(rt > 300, where=trial > 5)", [0] * 5),
        ("median(rt)", [450] * 5),
        ("quantile(rt, 0.25, by=kind)", [300, 300, 500, 500, 300]),
        (
            "sd(rt, by=kind)",
            [np.std([400, 200, 900], ddof=1)] * 2 + [NA, NA, np.std([400, 200, 900], ddof=1)],
        ),
        ("corr(rt, trial, by=id)", [1] * 5),
        ("lag(rt)", [200, NA, 400, NA, 500]),
        ('lag(kind) == "stop"', [0, NA, 0, NA, 1]),
        ("coalesce(rt, -1)", [400, 200, -1, 500, 900]),
        ("missing(rt) + (trial in [1, 3])", [0, 1, 2, 1, 0]),
        ("max(rt, 450)", [450, 450, NA, 500, 900]),
        ('1 if kind not in ["go"] else trial', [2, 1, 1, 1, 2]),
        ("id in people", [1] * 5),
    ],
)
def test_formulas(tmp_path, formula, wanted):
    assert column(tmp_path, f"{{define: {{x: '{formula}'}}}}")[0] == pytest.approx(
        wanted, nan_ok=True
    )


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [("row_mean(columns(q1, q3))", [2, NA, 4]), ("count_missing(age, columns(q1, q3))", [1, 3, 0])],
)
def test_runs_of_columns(tmp_path, formula, wanted):
    found, _ = column(tmp_path, f"{{define: {{x: '{formula}'}}}}", source="people")
    assert found == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize(
    ("step", "wanted"), [("keep: rt > 450", [4, 5]), ("drop: rt < 450", [3, 4, 5])]
)
def test_an_unknown_condition_is_counted_and_not_acted_on(tmp_path, step, wanted):
    found, done = column(tmp_path, f"{{{step}}}, {{define: {{x: key.rt}}}}")
    assert found == wanted
    assert done.flows["out"][1] == {"rows": len(wanted), "people": len(wanted) - 1, "unknown": 1}


def test_summarise_and_stack(tmp_path):
    others = PEOPLE + "\n      slow: {from: trials, steps: [{keep: rt > 600}]}"
    steps = "{summarise: {x: mean(rt) / count()}, by: id}"
    assert column(tmp_path, steps, others, "[trials, slow]")[0] == pytest.approx([100, 2300 / 9])


def test_joins(tmp_path):
    join = "{join: people, by: {id: code}%s}, {define: {x: age + trial}}"
    assert column(tmp_path, join % "")[0] == [22, 21, 23, 31, 32]
    older = "people: {participant: code, steps: [{keep: age > 25}]}"
    assert column(tmp_path, join % ", unmatched: drop", older)[0] == [31, 32]
    assert np.isnan(column(tmp_path, join % ", unmatched: keep", older)[0]).sum() == 3
    assert 'no row for "p1"' in refusal(column, tmp_path, join % "", older)
    backwards = "{join: trials, by: {code: id}}, {define: {x: rt}}"
    assert "several rows" in refusal(column, tmp_path, backwards, source="people")


def test_an_undefined_value_is_asked_about_only_where_it_is_wanted(tmp_path):
    step = "{summarise: {x: 'mean(%s)'}, by: id}"
    assert "no value in 2 of the rows" in refusal(column, tmp_path, step % "log(trial - 1)")
    found, _ = column(tmp_path, step % "log(trial - 1) if trial > 1 else 0")
    assert found == pytest.approx([math.log(2) / 3, 0])


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("{define: {x: mean(rt - mean(rt))}}", "one aggregate inside another"),
        ("{define: {y: rt, x: y}}", "can't see one another"),
        ("{summarise: {x: rt}, by: id}", "many values in each group"),
        ("{summarise: {xx: mean(rt)}, by: id}", 'leaves no column "x"'),
        ("{summarise: {x: mean(rt)}, by: kind}", "no participant column"),
        ("{define: {x: reaction}}", 'trials.csv:1:1: no header row has "reaction"'),
        ("{define: {x: kind + 1}}", 'trials.csv:2:3: "go" under "kind" isn\'t a number'),
        ("{keep: rt > 1, drop: rt > 2}", "takes one of"),
    ],
)
def test_refusals(tmp_path, steps, words):
    assert words in refusal(column, tmp_path, steps)


def test_trials_are_not_people_and_levels_must_be_known(tmp_path):
    (tmp_path / "trials.csv").write_text(FILES["trials"])
    for quantity, words in (
        ("mean: rt", "up to 3 rows for one participant"),
        ("mean: rt, where: trial == 1, between: {kind: {go: 1, halt: -1}}", 'the level "stop"'),
    ):
        plan = plan_text(
            f"a: {{from: trials, {quantity}}}", rest="tables: {trials: {participant: id}}"
        )
        assert words in refusal(
            prereg.run, write_study(tmp_path, plan, "trials: {files: trials.csv}")
        )


def test_an_analysis_set_equals_a_plan_with_its_steps(tmp_path):
    study = copy_example("reaction-times", tmp_path)
    beside = prereg.run(study).analysis_sets["many_trials"].tests["caffeine"]
    edit(
        study / "plan.yaml",
        "by: [subject, drink]\n",
        "by: [subject, drink]\n      - keep: trials >= 42\n",
    )
    assert beside.h1 == prereg.run(study).tests["caffeine"].h1
    assert beside.bf == prereg.run(study).tests["caffeine"].bf


def test_b_at_each_look_uses_the_first_arrivals(tmp_path):
    scores = np.random.default_rng(0).normal(1, 2, 30).round(2)
    rows = [f"p{i},{i + 1:02}/01/2025,{x}" for i, x in enumerate(scores)]
    (tmp_path / "d.csv").write_text("\n".join(["id,day,x", *reversed(rows)]))
    rest = (
        "tables: {d: {participant: id, order: day}}\nsampling: {minimum: 10, step: 8, maximum: 40}"
    )
    write_study(
        tmp_path, plan_text("a: {from: d, mean: x}", rest=rest, likelihood="t"), "d: {files: d.csv}"
    )
    course = prereg.run(tmp_path).tests["t"].course
    assert course.n == [10, 18, 30]
    for n, found in zip(*course, strict=True):
        early = scores[:n].mean(), scores[:n].std(ddof=1) / n**0.5
        assert found == pytest.approx(
            prereg.bayes_factor(*early, prereg.HalfNormal(5), n - 1).log_bf
        )


def test_a_report_names_no_participant_or_path(tmp_path):
    study = copy_example("reaction-times", tmp_path)
    (study / "data" / "north.csv").rename(study / "data" / "s01.csv")
    (study / "observed.yaml").write_text(f"trials: {{files: {study}/data}}  # on my laptop")
    prereg.run(study, out=tmp_path / "out")
    page = (tmp_path / "out" / "stage2.html").read_text("utf-8")
    assert [x for x in ("s01", "s10", str(tmp_path), "laptop") if x in page] == []
    assert "Participants left" in page


def test_a_pilot_shows_counts_and_no_effect(cli):
    study = EXAMPLES / "questionnaire"
    assert "pre_1 to post_5" in cli("check", study).out
    out = cli("check", study, "--observed", study / "observed.yaml").out
    assert "extra header rows: 2" in out
    assert "120 participants" in out
    assert not any(
        char.isdigit() for part in out.split("\n", 1)[1].split(".")[1:] for char in part[:1]
    )


def test_supplied_summaries_mix_with_measured_ones(tmp_path):
    (tmp_path / "d.csv").write_text("x\n1\n2\n6\n")
    rest = "tables: {d: {participant: row_number}}"
    write_study(
        tmp_path, plan_text("a: {from: d, mean: x}\nb: {}", rest=rest, h1="{sd: b, because: So.}")
    )
    found = prereg.run(tmp_path, {"d": {"files": "d.csv"}, "b": 4})
    assert [x[:2] for x in found.quantities.values()] == [("measured", 3), ("supplied", 4)]
    assert warned(found) == ""
