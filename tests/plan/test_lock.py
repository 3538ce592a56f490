import copy
import hashlib
import json
import os
import random
from pathlib import Path

import pytest
import yaml

import prereg
from prereg.plan.build import build_plan
from prereg.plan.lock import fingerprint
from tests.support import EXAMPLES, copy_example, edit, plan_text, refusal, write_study

PLANS = sorted(EXAMPLES.glob("*/plan.yaml"))


def own(text):
    return fingerprint(build_plan(text, "plan.yaml").data)


def declare(study, *places):
    entries = [f"  - {{at: {at}, why: A reviewer asked., when: after-results}}\n" for at in places]
    with (study / "plan.yaml").open("a") as plan:
        plan.write("deviations:\n" + "".join(entries))


def test_the_fingerprint_is_the_hash_of_canonical_json():
    canonical = (
        '{"likelihood":"normal","prereg":1,"quantities":{"a":{},"b":{}},"tests":{"t":{"effect":"a",'
        '"h1":{"sd":0.5},"hypothesis":"H.","predict":"positive"}},"threshold":3}'
    )
    text = plan_text(h1="{sd: .50}", rest="authors: [A]\nregistered_at: https://example.org/x")
    assert own(text) == "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


@pytest.mark.parametrize("path", PLANS, ids=lambda x: x.parent.name)
def test_comments_order_and_quoting_change_nothing(path):
    text = path.read_text("utf-8")
    data = yaml.load(text, yaml.BaseLoader)
    for other in (
        f"# Hello\n{text}  # bye",
        yaml.dump(data, sort_keys=True, default_style='"'),
        json.dumps(data),
    ):
        assert own(other) == own(text)


def mutated(data, rng):
    data = copy.deepcopy(data)
    parent, key = None, None
    node = data
    while isinstance(node, dict | list) and node and (parent is None or rng.random() < 0.85):
        parent, key = node, rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node = parent[key]
    if isinstance(node, bool):
        parent[key] = not node
    elif isinstance(node, int | float):
        parent[key] = node * (1 + 1e-15) + 1e-300
    elif isinstance(node, str) and rng.random() < 0.7:
        parent[key] = node + " "
    elif isinstance(node, list) and node != node[::-1]:
        node.reverse()
    else:
        del parent[key]
    return data


def test_any_change_alters_it():
    rng = random.Random(0)
    for path in PLANS:
        data = build_plan(path.read_text("utf-8"), "plan.yaml").data
        assert fingerprint(data) not in {fingerprint(mutated(data, rng)) for _ in range(60)}


def test_a_lock_is_never_overwritten(stroop):
    assert prereg.freeze(stroop).registration == "frozen"
    before = (stroop / "plan.lock").read_bytes()
    edit(stroop / "plan.yaml", "threshold: 6", "threshold: 3")
    assert "never overwritten" in refusal(prereg.freeze, stroop)
    assert (stroop / "plan.lock").read_bytes() == before


def test_an_undeclared_change_fails_and_shows_the_entry_to_add(stroop, cli):
    prereg.freeze(stroop)
    edit(stroop / "plan.yaml", "sd: baseline / 2", "sd: baseline * 2")
    for command in ("check", "run"):
        code, _, err = cli(command, stroop)
        assert code == 1
        assert "frozen: baseline / 2\n  now:    baseline * 2" in err
        assert "- at: tests.remains.h1.sd" in err
    declare(stroop, "tests")
    assert "isn't one setting" in cli("check", stroop).err


def test_a_declared_change_is_shown_beside_the_registered_result(stroop):
    lodged = prereg.freeze(stroop).fingerprint
    stage1 = (stroop / "report" / "stage1.html").read_bytes()
    edit(stroop / "plan.yaml", "sd: baseline / 2", "sd: baseline * 2")
    declare(stroop, "tests.remains.h1")
    found = prereg.run(stroop, out=stroop / "report")
    assert (found.registration, found.fingerprint) == ("amended", lodged)
    assert (found.registered.tests["remains"].verdict, found.tests["remains"].verdict) == (
        "inconclusive",
        "h0",
    )
    (step,) = (x for x in found.derivations if x.gives == "registered.remains.h1.sd")
    line = int(step.source.removeprefix("plan.lock:"))
    assert '"sd": "baseline / 2"' in (stroop / "plan.lock").read_text().split("\n")[line - 1]
    top = (stroop / "report" / "stage2.html").read_text("utf-8").split("<h2>Results")[0]
    assert "Verdict differs" in top
    assert "A reviewer asked." in top
    prereg.preview(stroop, out=stroop / "report")
    assert (stroop / "report" / "stage1.html").read_bytes() == stage1


def test_added_and_removed_tests(tmp_path):
    first = plan_text("a: {}", h1="{sd: 5, because: So.}")
    study = write_study(tmp_path, first, "a: {estimate: 3, se: 1}\nb: {estimate: 0, se: 1}")
    prereg.freeze(study)
    write_study(
        study,
        first.replace("a: {}", "b: {}").replace("  t:", "  u:").replace("effect: a", "effect: b"),
    )
    declare(study, "tests.t", "tests.u", "quantities.a", "quantities.b")
    found = prereg.run(study, out=study)
    assert (found.tests["u"].registered, found.registered.tests["t"].verdict) == (False, "h1")
    page = (study / "stage2.html").read_text("utf-8")
    assert "Not registered: added later." in page
    assert "Removed from the plan." in page
    lacking = prereg.run(study, {"b": {"estimate": 0, "se": 1}}).registered.tests["t"]
    assert lacking.verdict == "not-run"
    assert 'needs "a"' in lacking.reason


def test_a_registered_analysis_of_raw_data_is_redone_or_excused(tmp_path):
    study = copy_example("questionnaire", tmp_path)
    registered = prereg.run(study).tests["writing"].bf
    prereg.freeze(study)
    edit(study / "plan.yaml", 'keep: attention == "agree"', "keep: days < 12")
    declare(study, "tables.survey.steps")
    found = prereg.run(study)
    assert found.registered.tests["writing"].bf == registered != found.tests["writing"].bf
    edit(study / "survey.csv", "attention", "check")
    assert 'has "attention"' in prereg.run(study).registered.tests["writing"].reason


def test_an_edited_lock_is_refused(stroop):
    prereg.freeze(stroop)
    for name in ("plan.yaml", "plan.lock"):
        edit(stroop / name, "baseline / 2", "baseline * 2")
    assert "lock has been edited" in refusal(prereg.run, stroop)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", ["freeze", "run"])
@pytest.mark.parametrize("surviving", [0, 1])
def test_an_interruption_leaves_earlier_files_whole(stroop, cli, monkeypatch, command, surviving):
    cli("preview", stroop), cli("run", stroop)
    edit(stroop / "observed.yaml", "estimate: 9", "estimate: 12")
    before, calls = snapshot(stroop), iter(range(surviving))

    def interrupt(_):
        if next(calls, None) is None:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert cli(command, stroop).code == 130
    assert snapshot(stroop) == before


def test_masking_leaves_out_the_authors(stroop):
    from pypdf import PdfReader

    edit(
        stroop / "plan.yaml",
        "threshold",
        "authors: [Zebedee]\nregistered_at: https://example.org/Zebedee\n# Zebedee's "
        "idea\nthreshold",
    )
    edit(stroop / "observed.yaml", "\n", "  # from Zebedee\n")
    (stroop / "observed.yaml").rename(stroop / "Zebedee.yaml")
    lodged = prereg.freeze(stroop, masked=True).fingerprint
    prereg.run(stroop, stroop / "Zebedee.yaml", out=stroop / "report", pdf=True, masked=True)
    assert "Zebedee" in (stroop / "plan.lock").read_text()
    assert [path for path, data in snapshot(stroop / "report").items() if b"Zebedee" in data] == []
    pdf = PdfReader(stroop / "report" / "stage2.pdf")
    inside = [
        pdf.metadata,
        dict(pdf.attachments),
        pdf.xmp_metadata.dc_creator,
        pdf.pages[0].extract_text(),
    ]
    assert "Zebedee" not in str(inside)
    for name in ("stage1.html", "stage2.html", "stage2.pdf"):
        assert prereg.verify(Path(stroop, "report", name), lodged).failed == []


def test_the_frozen_analysis_never_borrows_an_amended_se(stroop):
    prereg.freeze(stroop)
    edit(stroop / "plan.yaml", "is: baseline - suggestion", "is: baseline - 2 * suggestion")
    declare(stroop, "quantities.reduction")
    frozen = prereg.run(stroop).registered.tests
    assert (frozen["reduced"].verdict, frozen["remains"].verdict) == ("not-run", "inconclusive")
    assert "amended definition" in frozen["reduced"].reason


def test_amended_sets_and_sampling_keep_their_frozen_results(tmp_path):
    study = copy_example("reaction-times", tmp_path)
    before = prereg.run(study)
    prereg.freeze(study)
    edit(study / "plan.yaml", "trials >= 42", "trials >= 44")
    edit(study / "plan.yaml", "maximum: 24", "maximum: 20")
    declare(study, "analysis_sets.many_trials.steps.people.0", "sampling")
    found = prereg.run(study, out=study)
    frozen, first, now = (
        x["many_trials"].tests["caffeine"].bf
        for x in (found.registered_sets, before.analysis_sets, found.analysis_sets)
    )
    assert frozen == first != now
    assert (found.registered.sampling.met, found.sampling.flag) == (True, "past-maximum")
    assert "frozen and amended" in (study / "stage2.html").read_text("utf-8")
    assert prereg.verify(study / "stage2.html").failed == []


def test_why_a_frozen_analysis_is_missing_holds_no_path(tmp_path):
    tables = "tables: {d: {participant: row_number}%s}"
    first = plan_text("a: {from: d, mean: x}", rest=tables % ", e: {}")
    (write_study(tmp_path, first) / "d.csv").write_text("x\n1\n2\n6\n")
    prereg.freeze(tmp_path)
    write_study(tmp_path, plan_text("a: {from: d, mean: x}", rest=tables % "") + "\n")
    declare(tmp_path, "tables.e")
    observed = {"d": {"files": "d.csv"}, "e": {"files": "/home/zebedee/gone.csv"}}
    found = prereg.run(tmp_path, observed, out=tmp_path)
    assert found.registered.tests["t"].verdict == "not-run"
    assert "zebedee" not in (tmp_path / "stage2.html").read_text("utf-8")


@pytest.mark.parametrize("escape", ["\\u007f", "\\u0085", "\\u2028", "\\ufeff"])
def test_a_lock_keeps_a_character_that_yaml_must_escape(tmp_path, escape):
    hypothesis = f'"One{escape}two."'
    prereg.freeze(write_study(tmp_path, plan_text("a: {}", hypothesis=hypothesis)))
    lock = yaml.safe_load((tmp_path / "plan.lock").read_text("utf-8"))
    assert lock["plan"]["tests"]["t"]["hypothesis"] == json.loads(hypothesis)
