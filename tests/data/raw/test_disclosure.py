"""Beyond the plan's own summaries, nothing in a report rests on fewer than five people."""

import json
import shutil

import numpy as np
import pytest

import prereg
from prereg.data.raw.estimates import bins
from tests.support import DATA, csv_text, raw_study

DRAWS = [
    lambda rng, n: rng.normal(0, 1, n),
    lambda rng, n: rng.lognormal(6, 1, n).round(),
    lambda rng, n: rng.integers(1, 8, n) * 1.0,
    lambda rng, n: rng.standard_cauchy(n),
    lambda rng, n: rng.choice([0.0, 100], n) + rng.normal(0, 1, n),
]


def is_thin(counts):
    counts = np.asarray(counts)
    return ((counts > 0) & (counts < 5)).any()


@pytest.mark.parametrize("draw", DRAWS)
def test_no_bin_or_cell_is_thin_and_each_count_is_true(draw):
    rng, drawn = np.random.default_rng(4), 0
    for n in rng.integers(2, 400, 60):
        x, y = draw(rng, n), draw(rng, n)
        if histogram := bins.histogram(x):
            axis, counts = histogram
            edges = [-np.inf, *np.linspace(*axis.ends, axis.bins + 1)[1:-1], np.inf]
            assert counts.tolist() == np.histogram(x, edges)[0].tolist()
            assert not is_thin(counts)
            drawn += 1
        if grid := bins.grid(x, y):
            assert not is_thin([*grid[2].ravel(), n - grid[2].sum()])
    assert drawn > 45


def test_an_extreme_score_does_not_move_the_bins():
    x = np.random.default_rng(5).normal(0, 1, 100)
    assert bins.histogram(np.append(x, 10))[0] == bins.histogram(np.append(x, 1e6))[0]


@pytest.mark.parametrize("name", ["looks-leak", "grid-leak"])
def test_the_cases(name):
    results = prereg.run(DATA / "cases" / name)
    for measurement in results.data["quantities"].values():
        assert not is_thin(measurement["grid"] or [])
        assert not any(is_thin(scores["counts"]) for scores in measurement["scores"])
    for test in results.tests.values():
        assert np.diff(test.course.n if test.course else []).min(initial=5) >= 5
    assert "mean" not in json.dumps(results.data["looks"])


def test_looks_are_five_people_apart_in_every_group(tmp_path):
    groups = np.array([0, 0, 0, 1] * 20)
    y = np.random.default_rng(6).normal(2 * groups, 1).round(2)
    files = {"data/a.csv": csv_text("id,g,y", zip(range(80), groups, y, strict=True))}
    effect = "a: {from: d, mean: y, between: {g: {1: 1, 0: -1}}}"
    rest = "sampling: {minimum: 8, maximum: 90, count: total}"
    results = prereg.run(
        raw_study(tmp_path, files, "d: {participant: id, order: id}", effect, rest=rest)
    )
    assert results.tests["t"].course.n == [20, 40, 60, 80]

    def bf(n):
        a, b = y[:n][groups[:n] == 1], y[:n][groups[:n] == 0]
        se = np.sqrt(a.var(ddof=1) / a.size + b.var(ddof=1) / b.size)
        return prereg.bayes_factor(a.mean() - b.mean(), se, prereg.Normal(0, 5)).bf

    assert results.sampling.first_met == next(n for n in range(8, 81) if not 1 / 3 < bf(n) < 3)


def test_no_added_mean_or_figure_differs_from_another_by_one_person(tmp_path):
    rng = np.random.default_rng(7)
    rows = [
        (i, rng.normal(), rng.normal() if i else "", "ab"[i % 2] if i > 1 else "c")
        for i in range(200)
    ]
    quantities = """
    a: {from: d, mean: y}
    b: {from: d, correlation: [y, x]}
    c: {from: d, mean: x, between: {g: {a: 1, b: -1, c: 0}}}
    """
    rest = "analysis_sets: {s: {steps: {d: [{drop: id == 7}]}}}"
    files = {"data/a.csv": csv_text("id,y,x,g", rows)}
    data = prereg.run(raw_study(tmp_path, files, quantities=quantities, rest=rest)).data
    own = data["quantities"]
    assert own["a"]["scores"][0]["counts"]
    assert ([x["mean"] for x in own["b"]["scores"]], own["b"]["grid"]) == ([None, None], None)
    assert [key for key in own["c"]["values"] if ".c." in key] == ["c.groups.c.n"]
    assert own["c"]["scores"][2]["mean"] is None
    assert all(not x["scores"] for x in data["sets"]["s"]["quantities"].values())


def test_a_study_extracted_from_the_first_release_no_longer_leaks(tmp_path):
    released = DATA / "released" / "0.1.0" / "raw"
    prereg.verify(released / "report" / "stage2.html", extract=tmp_path / "study")
    stored = json.loads((released / "report" / "results.json").read_text("utf-8"))
    results = prereg.run(tmp_path / "study")
    assert results.tests["caffeine"].bf == pytest.approx(stored["tests"]["caffeine"]["bf"])
    assert results.data["looks"] is None
    assert '"counts"' not in results.to_json()


def test_an_extracted_study_that_is_masked_names_no_file(tmp_path):
    study = shutil.copytree(DATA / "cases" / "grid-leak", tmp_path / "study")
    (study / "d.csv").rename(study / "smith_lab.csv")
    prereg.run(study, {"d": {"files": "smith_lab.csv"}}, out=tmp_path / "open")
    prereg.verify(tmp_path / "open" / "stage2.html", extract=tmp_path / "copy")
    prereg.run(tmp_path / "copy", out=tmp_path / "masked", masked=True)
    pages = [(tmp_path / x / "stage2.html").read_text("utf-8") for x in ("open", "masked")]
    assert ["smith_lab" in page for page in pages] == [True, False]
