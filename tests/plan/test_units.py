import pytest

import prereg
from prereg.plan.lock import new_lock
from tests.support import build, edit, plan_text, refusal, run, write_study


def flaws(quantities, **keys):
    return " ".join(flaw.problem.remedy for flaw in build(quantities, **keys).flaws)


@pytest.mark.parametrize(
    ("effect", "other", "size", "remedy"),
    [
        ("s", "ms", "b", "Write b / 1000"),
        ("ms", "Seconds", "b / 2", "Write b * 1000"),
        ("s", "ms", "b * 1000", "Write b / 1000"),
        ("s", "msec", "0.5 * b.sd", "Write b / 1000"),
        ("'% correct'", "proportion", "abs(b)", "Write b * 100"),
        ("s per item", "ms/item", "b", "Write b / 1000"),
        ("ms", "'%'", "b / 2", "Convert one"),
        ("ms", "Cohen's d", "b", "Convert one"),
        ("s", "ms", "b / 1000", ""),
        ("s", "ms", "b / 2000", ""),
        ("s", "ms", "0.001 * b / 2", ""),
        ("s", "ms", "b / thousand", ""),
        ("percentage points", "'%'", "b", ""),
        ("ms", "milliseconds", "b", ""),
        ("points", "Likert units", "b", ""),
        ("ms", "Cohen's d", "b * a.sd", ""),
        ("ms per item", "ms", "b / 4", ""),
    ],
)
def test_a_size_in_another_unit(effect, other, size, remedy):
    quantities = (
        f"a: {{unit: {effect}}}\nb: {{unit: {other}}}\nthousand: {{value: 1000, source: SI}}"
    )
    found = flaws(quantities, h1=f"{{sd: {size}}}")
    assert found.startswith(remedy) if remedy else not found


@pytest.mark.parametrize(
    ("derived", "keys"),
    [
        ("{is: a - b}", {}),
        ("{is: a, unit: ms}", {}),
        ("{is: 'min(a, b)'}", {}),
        ("{is: b / 2}", {"h1": "{sd: c}"}),
        ("{is: b}", {"h1": "{room_to_move: {from: c, down_to: 0}}"}),
        ("{is: b}", {"plausible": "[0, c]"}),
        ("{is: b}", {"h0": "{sd: c}"}),
        ("{is: b}", {"h1": "{sd: 1, when: c > a.sd}"}),
    ],
)
def test_wherever_units_are_mixed(derived, keys):
    assert "1000" in flaws(f"a: {{unit: s}}\nb: {{unit: ms}}\nc: {derived}", **keys)


def test_one_unit_in_two_spellings_can_be_combined(tmp_path):
    quantities = "b: {unit: ms}\nc: {unit: Milliseconds}\na: {combine: [b, c]}"
    results = run(tmp_path, "b: {estimate: 2, se: 1}\nc: {estimate: 4, se: 1}", quantities)
    assert results.quantities["a"].estimate == pytest.approx(3)


def test_a_frozen_plan_that_mixes_units_can_be_amended(tmp_path):
    text = plan_text("a: {unit: s}\nb: {unit: ms}", h1="{sd: b}")
    study = write_study(tmp_path, text, "a: {estimate: 0.03, se: 0.01}\nb: 30")
    (study / "plan.lock").write_text(
        new_lock(build("a: {unit: s}\nb: {unit: ms}", h1="{sd: b}")).text
    )
    assert "the units differ" in refusal(prereg.run, study)
    edit(
        study / "plan.yaml",
        "{sd: b}",
        "{sd: b / 1000}\ndeviations: [{at: tests.t.h1, why: Units., when: after-results}]",
    )
    results = prereg.run(study)
    assert results.tests["t"].bf == pytest.approx(
        prereg.bayes_factor(3, 1, prereg.HalfNormal(3)).bf
    )
    assert results.registered.tests["t"].verdict == "not-run"
    assert "the units differ" in results.registered.tests["t"].reason
