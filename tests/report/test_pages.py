import os
import re
import socket
import subprocess
import sys
from html.parser import HTMLParser

import pytest
import typst
from pypdf import PdfReader

import prereg
from tests.report.hostile import hostile_study
from tests.support import EXAMPLES, plan_text, write_study


def text_of(path):
    return " ".join(
        re.sub(
            r"<[^>]+>", "", path.read_text("utf-8").split("<body>")[1].split("<script")[0]
        ).split()
    )


def test_an_opposite_effect_is_never_worded_as_none(tmp_path):
    plan = plan_text("a: {}", interpretation="{h0: There is no effect.}")
    prereg.run(write_study(tmp_path, plan, "a: {estimate: -5, se: 1}"), out=tmp_path)
    assert "opposite direction" in text_of(tmp_path / "stage2.html")
    assert "no effect" not in text_of(tmp_path / "stage2.html")


def test_the_same_inputs_give_the_same_bytes(tmp_path):
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "prereg",
            "run",
            EXAMPLES / "reaction-times",
            "--out",
            tmp_path / seed,
        ]
        subprocess.run(
            command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}
        )
    for name in ("stage2.html", "results.json"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *dict(attributes)}


def test_users_text_stays_text(tmp_path, cli, monkeypatch):
    def forbidden(*arguments, **keys):
        opened.append(arguments)
        raise OSError

    opened = []
    monkeypatch.setattr(socket.socket, "connect", forbidden)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    study = hostile_study(tmp_path)
    printed = [cli("run", study, "--pdf")]
    printed += [
        cli("verify", study / "report" / name)
        for name in ("stage1.html", "stage2.html", "stage2.pdf")
    ]
    assert ([each.code for each in printed], opened) == ([0] * 4, [])
    assert not re.search(r"\x1b|\u202e|::|##\[", "".join(x.out + x.err for x in printed))
    for name in ("stage1.html", "stage2.html"):
        page = (study / "report" / name).read_text("utf-8")
        assert not Tags(page).seen & {"img", "x-evil", "src"}
        assert not re.search(r"\x1b|\u202e|>1337", page)
    assert "{{ 7*191 }}" in PdfReader(study / "report" / "stage2.pdf").pages[0].extract_text()


def test_users_text_is_no_markup_to_the_pdfs_typesetter(tmp_path):
    title = '#read("a") $b$ *c* @d <e> // f ] \\'
    prereg.run(hostile_study(tmp_path, title), out=tmp_path / "out", pdf=True)
    text = PdfReader(tmp_path / "out" / "stage2.pdf").pages[0].extract_text()
    assert title in " ".join(text.split())


def test_other_scripts_survive(tmp_path):
    title = "Größe Ελληνικά 中文 עברית"
    study = hostile_study(tmp_path, title)
    env = os.environ | {
        "PYTHONIOENCODING": "ascii",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    done = subprocess.run(
        [sys.executable, "-m", "prereg", "run", study], capture_output=True, env=env
    )
    assert (done.returncode, done.stdout[:12]) == (0, rb"Gr\xf6\xdfe ")
    assert title in text_of(study / "report" / "stage2.html")
    assert prereg.verify(study / "report" / "stage2.html").results.title == title


def test_if_the_pdf_fails_nothing_is_written(stroop, cli, monkeypatch):
    def failing(*arguments, **keys):
        return real(b'#panic("no room")')

    real = typst.compile
    monkeypatch.setattr(typst, "compile", failing)
    code, _, err = cli("run", stroop, "--pdf")
    assert (code, "the PDF can't be made" in err) == (2, True)
    assert not (stroop / "report").exists()


@pytest.mark.parametrize(
    "example",
    ["stroop", "two-verdicts", "reaction-times", "replications", "null-region", "2019-mediation"],
)
def test_no_two_figures_are_the_same_picture(tmp_path, example):
    prereg.run(EXAMPLES / example, out=tmp_path)
    page = (tmp_path / "stage2.html").read_text("utf-8")
    # Without the words that only a screen reader meets.
    drawings = [
        re.sub(r"<(title|desc)>.*?</\1>", "", each)
        for each in re.findall(r"<svg[^>]*>(.*?)</svg>", page, re.DOTALL)
    ]
    assert len(set(drawings)) == len(drawings) == page.count("<figcaption>") > 0


def structure(element):
    """Every element of a PDF's structure tree."""
    element = element.get_object()
    if isinstance(element, list):
        for child in element:
            yield from structure(child)
    elif isinstance(element, dict):
        yield element
        if "/K" in element:
            yield from structure(element["/K"])


def test_the_pdf_is_tagged_and_spells_out_a_character_with_no_font(tmp_path):
    # Unassigned, so no machine has a font for it.
    title = "Before \u0378 after"
    plan = plan_text("a: {}", rest=f"title: {title}")
    prereg.run(write_study(tmp_path, plan, "a: {estimate: 5, se: 1}"), out=tmp_path, pdf=True)
    pdf = PdfReader(tmp_path / "stage2.pdf")
    assert "Before [U+0378] after" in pdf.pages[0].extract_text()
    assert prereg.verify(tmp_path / "stage2.pdf").results.title == title
    assert pdf.root_object["/MarkInfo"]["/Marked"].value is True
    assert pdf.root_object["/Lang"] == "en"
    elements = list(structure(pdf.root_object["/StructTreeRoot"]))
    assert {x.get("/S") for x in elements} >= {"/H1", "/H2", "/P", "/Table", "/TH", "/Figure"}
    assert all(x["/Alt"] for x in elements if x.get("/S") == "/Figure")


def test_a_cell_taller_than_a_page_loses_no_word_in_the_pdf(tmp_path):
    words = [f"w{index}x" for index in range(700)]
    plan = plan_text(f"a: {{}}\nb: {{value: 1, source: {' '.join(words)}}}")
    prereg.preview(write_study(tmp_path, plan), out=tmp_path, pdf=True)
    on_the_page = []

    def keep(text, outer, inner, *_):
        if 0 < outer[5] + inner[5] * outer[3] < 842:
            on_the_page.append(text)

    for page in PdfReader(tmp_path / "stage1.pdf").pages:
        page.extract_text(visitor_text=keep)
    assert re.findall(r"w\d+x", " ".join(on_the_page)) == words
