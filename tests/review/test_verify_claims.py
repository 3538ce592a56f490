"""`verify` holds results to one part in a million, and says just what it checked."""

import json
import re

import pytest

import prereg
from tests.reader import flat, says
from tests.support import csv_text, plan_text, raw_study, write_study

RESULTS = re.compile(r'(?s)(?<=data-file="results.json">).*?(?=</script>)')
DESIGN = """
sampling: {n: 30}
design: {groups: {all: {sd: {a: 10}}}, scenarios: {works: {a: 4}}}
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    study = tmp_path_factory.mktemp("study")
    write_study(study, plan_text("a: {}", rest=DESIGN), "a: {estimate: 3, se: 1, n: 30}")
    prereg.freeze(study)
    prereg.run(study, out=study / "report")
    return study / "report" / "stage2.html"


def altered(report, folder, changes, build=None):
    """Verifies a copy in which each stored value has been through its function."""
    page = report.read_text("utf-8")
    results = json.loads(RESULTS.search(page)[0])
    for pointer, change in changes.items():
        *path, key = [int(x) if x.isdigit() else x for x in pointer.split("/")]
        parent = results
        for part in path:
            parent = parent[part]
        parent[key] = change(parent.get(key) if isinstance(parent, dict) else parent[key])
        if parent[key] is ...:
            del parent[key]
    results["software"]["build"] = build or results["software"]["build"]
    text = json.dumps(results).replace("<", "\\u003c")
    (folder / "copy.html").write_text(RESULTS.sub(lambda _: text, page), "utf-8")
    return prereg.verify(folder / "copy.html")


@pytest.mark.parametrize(
    "pointer", ["tests/t/bf", "tests/t/log_bf", "tests/t/region/high", "quantities/a/p"]
)
@pytest.mark.parametrize("share", [1.5e-6, -1.5e-6, 0.5e-6])
def test_one_part_in_a_million(report, tmp_path, pointer, share):
    found = altered(report, tmp_path, {pointer: lambda x: x * (1 + share)}, "other")
    assert [x.split()[0] for x in found.failed] == [f"/{pointer}"] * (abs(share) > 1e-6)


def test_what_was_checked_of_an_honest_report(report, cli):
    lodged = prereg.check(report.parent.parent).fingerprint
    checked, unchecked = flat(cli("verify", report, "--fingerprint", lodged).out).split(
        "Not checked:"
    )
    assert checked.startswith("Verified. Recomputed from what the report carries:")
    says(
        checked,
        "t evidence for H1 B_HN(0, 5)",
        "Checked: - The plan matches its lock",
        "The stored results match a recomputation, to one part in a million.",
        "phrases on the page match the results.",
        "is just as prereg writes it.",
        "The fingerprint is the one that you gave.",
        never=["Failed", "raw files"],
    )
    says(unchecked, "supplied summaries are true", "self-declared", never=["lodged", "raw"])
    says(" ".join(prereg.verify(report).not_checked), "That this is the plan that was lodged.")
