"""The factor that `check` asks for between two units, and the changes that a lock shows."""

import json
import re

import pytest

import prereg
from tests.reader import says
from tests.support import edit, plan_text, refusal, write_study

# Each unit is this many of the one before it.
LADDERS = [
    "µs 1000 ms 1000 s 60 min 60 hours 24 days 7 weeks",
    "days 30.4 months",
    "days 365 years",
    "% 100 proportion",
    "mm 10 cm 2.54 inches",
    "cm 100 m 1000 km",
    "mg 1000 grams 453.6 lb",
    "grams 1000 kg",
    "µV 1000 mV 1000 V",
    "bpm 60 Hz 1000 kHz",
    "deg 57.3 rad",
    "ms/item 1000 s/item",
    "m/min 60 m/s",
]
STEPS = [x[i : i + 3] for x in map(str.split, LADDERS) for i in range(0, len(x) - 1, 2)]


def errors(folder, effect, other, size="b", **keys):
    quantities = f'a: {{unit: "{effect}"}}\nb: {{unit: "{other}"}}'
    plan = plan_text(quantities, **{"h1": f"{{sd: {size}}}"} | keys)
    return [
        x.remedy for x in prereg.check(write_study(folder, plan)).problems if x.level == "error"
    ]


@pytest.mark.parametrize(("small", "factor", "large"), STEPS)
def test_the_factor_between_two_units(tmp_path, small, factor, large):
    assert errors(tmp_path, small, large) == [f"Write b * {factor}, or correct a unit."]
    assert errors(tmp_path, large, small) == [f"Write b / {factor}, or correct a unit."]
    assert errors(tmp_path, small, large, f"{factor} * b") == []


@pytest.mark.parametrize(
    ("effect", "other", "size", "refused"),
    [
        ("ms", "Cohen's d", "b * 4", True),
        ("ms", "Cohen's d", "b / 4", True),
        ("ms", "Cohen's d", "b * 4.1", False),
        ("ms", "s", "b * 31", True),
        ("ms", "s", "b * 32", False),
        ("ms", "s", "b.sd", True),
        ("ms", "s", "b.n", False),
        ("ms", "s", "b if b.n > 3 else 5", True),
        ("ms", "s", "4 if b else 5", False),
        ("ms", "s per item", "b", False),
        ("% correct", "proportion", "b", True),
    ],
)
def test_what_counts_as_a_conversion(tmp_path, effect, other, size, refused):
    assert bool(errors(tmp_path, effect, other, size)) == refused


RULES = [f"{{when: b > {i}, sd: {i}, because: So.}}" for i in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("kept", "start", "before", "after"),
    [
        ((0, 1, 3), 3, [3], [4]),
        ((0, 3, 2), 2, [2], [4]),
        ((0, 1, 2, 3), 4, [], [4]),
        ((1, 2), 1, [1], []),
        ((0, 1), 3, [3], []),
        ((3, 1, 2), 1, [1], [4]),
        ((3, 1, 0), 1, [1, 2, 3], [4, 2, 1]),
        ((0, 1, 2, 2), 4, [], [3]),
    ],
)
def test_a_changed_list_shows_only_the_entries_that_differ(tmp_path, kept, start, before, after):
    prereg.freeze(write_study(tmp_path, plan_text(h1=f"[{', '.join(RULES[:3])}]")))
    rest = "deviations: [{at: tests.t.h1.2, why: So., when: after-results}]"
    write_study(tmp_path, plan_text(h1=f"[{', '.join(RULES[i] for i in kept)}]", rest=rest))
    ((change,),) = [deviation.changes for deviation in prereg.preview(tmp_path).deviations]
    for text, sds in ((change.before, before), (change.after, after)):
        assert text.startswith(f"from entry {start}:")
        assert [int(x) for x in re.findall(r"sd: (\d)", text)] == sds


def test_an_undeclared_change_is_placed_and_its_entry_offered_once(tmp_path):
    prereg.freeze(write_study(tmp_path, plan_text(h1="{sd: 5, because: So.}")))
    edit(tmp_path / "plan.yaml", "sd: 5", "sd: 6")
    edit(tmp_path / "plan.yaml", "threshold: 3", "threshold: 4")
    first, last = prereg.check(tmp_path).problems
    assert (first.place.line, first.remedy.split()) == (2, ["frozen:", "3", "now:", "4"])
    says(last.remedy, "- at: threshold\n", "- at: tests.t.h1.sd\n", "at the start of a line")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"prereg": 2}, "a later format"),
        ({"frozen_at": "May"}, "isn't a lock"),
        ({"fingerprint": "0"}, "been edited"),
    ],
)
def test_a_lock_that_can_not_be_read(tmp_path, change, words):
    prereg.freeze(write_study(tmp_path, plan_text()))
    lock = tmp_path / "plan.lock"
    lock.write_text(json.dumps(json.loads(lock.read_text("utf-8")) | change), "utf-8")
    says(refusal(prereg.preview, tmp_path), "plan.lock:1:1: ", words)


def test_deviations_without_a_lock(tmp_path):
    rest = "deviations: [{at: threshold, why: So., when: after-results}]"
    study = write_study(tmp_path, plan_text(h1="{sd: 5, because: So.}", rest=rest))
    assert ["no lock" in x.message for x in prereg.check(study).problems] == [True]
