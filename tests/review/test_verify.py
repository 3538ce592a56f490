import json
import re
from decimal import Decimal

import pytest

import prereg
from prereg.base.software import build_digest
from tests.support import DATA, copy_example, edit, refusal

RELEASED = sorted((DATA / "released").glob("*/*"))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    study = copy_example("stroop", tmp_path_factory.mktemp("made"))
    prereg.freeze(study)
    prereg.run(study, out=study / "report")
    return study


def failures(made, tmp_path, old, new, later_release):
    page = (made / "report" / "stage2.html").read_text("utf-8")
    page, count = re.subn(old, new, page, count=1)
    assert count == 1
    (tmp_path / "r.html").write_text(
        page.replace(build_digest(), "0" * 12) if later_release else page, "utf-8"
    )
    return "\n".join(prereg.verify(tmp_path / "r.html").failed)


@pytest.mark.parametrize("later_release", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (">0.42<", ">0.12<", 'shows "0.12" for /tests/remains/bf'),
        (">0.42<", ">0.42<b>7</b><", "for /tests/remains/bf"),
        (">0.42<", ">&lt; 3<", "for /tests/remains/bf"),
        (">147<", ">947<", "/region/high"),
        (">inconclusive<", ">evidence for H0<", "for /tests/remains/verdict"),
        ('"verdict": "inconclusive",', '"verdict": "h0",', "/tests/remains/verdict is"),
        ('(data-file="observed.yaml">[^<]*estimate:) 9,', r"\1 2,", "/suggestion/estimate is 9"),
        (
            '(data-file="plan.yaml">[^<]*sd: baseline) /',
            r"\1 *",
            "changed since the plan was frozen",
        ),
        (r'\\"threshold\\": 6', r'\\"threshold\\": 3', "lock has been edited"),
        (r'frozen_at\\": \\"20', r'frozen_at\\": \\"19', "/frozen_at"),
        ('<script type="application/json" data-file="plan.lock">.*', "", "/registration"),
    ],
)
def test_edits_are_caught(made, tmp_path, old, new, words, later_release):
    assert words in failures(made, tmp_path, old, new, later_release)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("doesn’t cover|covers the", "misses the"),
        ("</style>", ".cautions{display:none}</style>"),
        ("<main>", "<main>B = 9"),
        ("sd: baseline / 2</code>", "sd: baseline * 2</code>"),
    ],
)
def test_untagged_edits_are_caught_or_said_to_be_unchecked(made, tmp_path, old, new):
    assert "where prereg writes" in failures(made, tmp_path, old, new, False)
    assert failures(made, tmp_path, old, new, True) == ""
    assert "wording" in prereg.verify(tmp_path / "r.html").not_checked[1]


def test_the_lodged_fingerprint(made, cli):
    lodged, report = prereg.check(made).fingerprint, made / "report" / "stage2.html"
    assert cli("verify", report, "--fingerprint", lodged.upper()).code == 0
    code, out, _ = cli("verify", report, "--fingerprint", "sha256:" + "0" * 64)
    assert (code, out.split("\n")[0]) == (1, "NOT VERIFIED.")
    assert cli("verify", report, "--fingerprint", "abc").code == 2


def test_a_pdf_says_just_what_was_checked(made, tmp_path):
    from pypdf import PdfReader, PdfWriter

    prereg.run(made, out=tmp_path, pdf=True)
    pdf = PdfReader(tmp_path / "stage2.pdf")
    assert (pdf.xmp_metadata.pdfaid_part, pdf.xmp_metadata.pdfaid_conformance) == ("3", "B")
    assert set(pdf.attachments) == {"plan.yaml", "plan.lock", "observed.yaml", "results.json"}
    found = prereg.verify(tmp_path / "stage2.pdf")
    assert found.ok
    assert "page" not in " ".join(found.checked)
    assert "The printed pages" in " ".join(found.not_checked)
    writer = PdfWriter()
    writer.add_page(pdf.pages[0])
    for name, (content,) in pdf.attachments.items():
        writer.add_attachment(name, content.replace(b"estimate: 9,", b"estimate: 2,"))
    writer.write(tmp_path / "edited.pdf")
    assert not prereg.verify(tmp_path / "edited.pdf").ok


def test_an_extracted_study_runs(made, tmp_path):
    prereg.verify(made / "report" / "stage2.html", extract=tmp_path / "out")
    assert prereg.run(tmp_path / "out").to_json() == prereg.run(made).to_json()
    assert "exists already" in refusal(
        prereg.verify, made / "report" / "stage2.html", extract=tmp_path / "out"
    )


def test_raw_data(tmp_path):
    study, report = copy_example("reaction-times", tmp_path), tmp_path / "stage2.html"
    original = prereg.run(study, out=tmp_path)
    assert "raw data" in prereg.verify(report, extract=tmp_path / "out").not_checked[0]
    again = prereg.run(tmp_path / "out")
    assert (again.tests, again.data_carried) == (original.tests, True)
    edit(tmp_path / "out" / "plan.yaml", "200 < rt", "600 < rt")
    assert "changed since these were measured" in refusal(prereg.run, tmp_path / "out")
    assert prereg.verify(report, observed=study / "observed.yaml").failed == []
    edit(study / "data" / "north.csv", "congruent,1,", "congruent,0,")
    assert "sha256" in "".join(prereg.verify(report, observed=study / "observed.yaml").failed)


def test_a_report_can_not_name_a_file_to_open(tmp_path):
    study = copy_example("questionnaire", tmp_path)
    prereg.run(study, out=tmp_path)
    named = json.dumps(f"survey: {{files: {study / 'survey.csv'}}}")
    page = re.sub(
        '(data-file="observed.yaml">)[^<]*',
        lambda m: m[1] + named,
        (tmp_path / "stage2.html").read_text("utf-8"),
    )
    (tmp_path / "stage2.html").write_text(page, "utf-8")
    assert (
        "it names files"
        in prereg.verify(tmp_path / "stage2.html", extract=tmp_path / "out").failed[0]
    )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("content", [b"<p>Hello", b"%PDF-1.7 nonsense", b""])
def test_other_files(tmp_path, content):
    (tmp_path / "r.html").write_bytes(content)
    assert "isn't a report" in refusal(prereg.verify, tmp_path / "r.html")


def test_a_word_file_is_not_the_record(made, tmp_path):
    prereg.run(made, out=tmp_path, docx=True)
    assert "Ask for the HTML or PDF" in refusal(prereg.verify, tmp_path / "stage2.docx")


def test_there_are_released_studies():
    assert {study.name for study in RELEASED} >= {"amended", "raw"}


@pytest.mark.parametrize("study", RELEASED, ids=lambda x: f"{x.parent.name}-{x.name}")
def test_what_a_release_stored_still_opens_and_verifies(study):
    lodged = json.loads((study / "plan.lock").read_text("utf-8"))["fingerprint"]
    stored, found = json.loads((study / "report" / "results.json").read_text()), prereg.run(study)
    assert (found.fingerprint, found.plan_fingerprint) == (lodged, stored["plan_fingerprint"])
    assert {k: x.verdict for k, x in found.tests.items()} == {
        k: x["verdict"] for k, x in stored["tests"].items()
    }
    for report in (study / "report").glob("stage*"):
        assert prereg.verify(report, lodged).failed == [], report


@pytest.mark.parametrize("study", ["amended", "raw"])
@pytest.mark.parametrize("step", [-1, 1])
def test_the_first_releases_limits_are_held_to_their_last_digit(tmp_path, study, step):
    page = (DATA / "released/0.1.0" / study / "report/stage2.html").read_text("utf-8")
    limits = list(re.finditer(r'data-pointer="(/tests/\w+/region/\w+)"[^>]*>([1-9][\d.]*)<', page))
    assert limits
    for found in limits:
        printed = Decimal(found[2])
        edited = printed + Decimal(step).scaleb(printed.as_tuple().exponent)
        copy = f"{page[: found.start(2)]}{edited}{page[found.end(2) :]}"
        (tmp_path / "r.html").write_text(copy, "utf-8")
        (failure,) = prereg.verify(tmp_path / "r.html").failed
        assert f'shows "{edited}" for {found[1]}' in failure


@pytest.mark.parametrize("masked", [False, True])
def test_a_fresh_report_of_an_amended_study_verifies(tmp_path, masked):
    prereg.run(DATA / "released/0.1.0/amended", out=tmp_path, masked=masked)
    found = prereg.verify(tmp_path / "stage2.html")
    assert found.failed == []
    assert "just as prereg writes it" in " ".join(found.checked)
