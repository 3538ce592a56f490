"""Every example runs, gives its paper's figures, and traces each number to a line."""

import json
import re

import jsonschema
import pytest

import prereg
from prereg.formula.parse import parse
from prereg.formula.sheet import Sheet
from prereg.source.schema import schema_text
from tests.support import EXAMPLES

# Test: verdict, printed B, and the relative gap that the paper's rounding explains.
PRINTED = {
    "2019-autism": {"worse": ("inconclusive", 0.94, 0)},
    "2019-polyamory": {"nurturance": ("h0", 0.13, 0.01)},
    "2019-stroop": {"reduced": ("h1", 2.86e5, 0.06)},
    "2019-tone": {"binding": ("h1", 4.74, 0)},
    "2019-distress": {"men": ("inconclusive", 0.66, 0.02), "women": ("h1", 51.86, 0.22)},
    "2019-suppression": {"conscious": ("inconclusive", 0.43, 0)},
    "2019-induction": {"stronger": ("h0", 0.174, 0)},  # misprinted as 0.20
    "2019-mediation": {"direct": ("inconclusive", 1.62, 0)},
    "2014-mood": {
        f"outcome_{k}": ("h0" if bf < 1 / 3 else "inconclusive", bf, 0)
        for k, bf in enumerate([0.89, 0.60, 0.43, 0.16, 0.64, 0.17], 1)
    },
    "2014-placebo": {"shared": ("h0", 0.29, 0.01)},
    "2014-therapy": {"cbt_better": ("inconclusive", 0.36, 0.04), "either_better": ("h0", 0.29, 0)},
    "2014-stroop": {
        "reduced_noisy": ("inconclusive", 2.39, 0),
        "reduced_precise": ("h1", 5.54, 0.06),
        "remains": ("inconclusive", 1.56, 0.015),
    },
    "2014-mindfulness": {"first": ("inconclusive", 0.89, 0), "all": ("h1", 11.45, 0.06)},
    "2014-norming": {"taller": ("inconclusive", 0.83, 0.01)},
    "2014-culture": {"motivation": ("h0", 0.25, 0)},
    "2014-football": {"helps": ("h0", 0.11, 0)},
    "2014-recognition": {"recognised": ("inconclusive", 2.01, 0)},
    "stroop": {"remains": ("inconclusive", 0.424, 0)},
}
RUNNABLE = sorted(path.parent.name for path in EXAMPLES.glob("*/observed.yaml"))


@pytest.mark.parametrize("name", PRINTED)
def test_the_papers_figures(name):
    tests = prereg.run(EXAMPLES / name).tests
    for key, (verdict, bf, gap) in PRINTED[name].items():
        assert (tests[key].verdict, tests[key].bf) == (
            verdict,
            pytest.approx(bf, abs=0.0051 + gap * bf),
        )


@pytest.mark.parametrize(
    ("name", "key", "printed"),
    [
        ("2019-autism", "differs", [0.27]),
        ("2014-football", "helps", [0.15]),
        ("2014-recognition", "recognised", [1.98, 2.75]),
    ],
)
def test_the_papers_other_models(name, key, printed):
    found = [other.bf for other in prereg.run(EXAMPLES / name).tests[key].also]
    assert found == pytest.approx(printed, abs=0.0056)


def test_the_mediation_and_the_footnote():
    assert (
        prereg.run(EXAMPLES / "2019-mediation").mediations["fantasy"].conclusion
        == "at-least-partial"
    )
    found = [test.null_region.bf for test in prereg.run(EXAMPLES / "null-region").tests.values()]
    assert found == pytest.approx([3.44, 0.040], rel=0.006)


def numbers(value, path):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in ("curves", "course", "rule"):
                yield from numbers(item, f"{path}.{key}")
    elif isinstance(value, float):
        yield path.removesuffix(".estimate"), value


@pytest.mark.parametrize("name", RUNNABLE)
def test_reports_fit_the_schema_trace_every_number_and_verify(name, tmp_path):
    results = json.loads(prereg.run(EXAMPLES / name, out=tmp_path).to_json())
    jsonschema.Draft202012Validator(json.loads(schema_text("results"))).validate(results)
    log, seen = {step["gives"]: step for step in results["derivations"]}, set()
    for step in results["derivations"]:
        assert seen >= set(step["inputs"])
        assert re.fullmatch(r"(plan|observed)\.yaml:\d+", step["source"])
        seen.add(step["id"])
        if step["kind"] == "formula":
            by_hand = Sheet([]).evaluate(parse(step["substituted"]))
            assert by_hand == pytest.approx(step["value"], rel=1e-6, abs=1e-8)
    for key, owner in [*results["tests"].items(), *results["quantities"].items()]:
        for path, value in numbers(owner, key):
            assert log[path]["value"] == pytest.approx(value, rel=1e-12), path
    assert prereg.verify(tmp_path / "stage2.html").failed == []


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/plan.yaml")), ids=lambda x: x.parent.name)
def test_plans_are_clean_and_preview(path, tmp_path):
    assert [x for x in prereg.check(path).problems if x.level != "note"] == []
    results = json.loads(prereg.preview(path, out=tmp_path).to_json())
    jsonschema.Draft202012Validator(json.loads(schema_text("results"))).validate(results)
    assert prereg.verify(tmp_path / "stage1.html").failed == []
