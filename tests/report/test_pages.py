import json
import os
import re
import socket
import subprocess
import sys
from html.parser import HTMLParser

import pytest

import prereg
from tests.support import EXAMPLES, plan_text, write_study

HOSTILE = (
    '=1+1</script></style></text><img src="file:///no/such.png"><x-evil>{{ 7*191 }}{% raw '
    "%}\x1b[2J\u202e\n::error::\n##[error]"
)


def page_for(browser, path, **options):
    page = browser.new_context(offline=True, **options).new_page()
    page.goto(path.as_uri())
    return page


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    prereg.run(EXAMPLES / "stroop", out=folder)
    prereg.preview(EXAMPLES / "sample-size", out=folder)
    return folder / "stage2.html"


def test_a_number_links_to_its_derivation(browser, report):
    page = page_for(browser, report)
    page.locator('[data-pointer="/tests/remains/h1/sd"]').first.click()
    assert "baseline / 2 = 112 / 2 = 56" in page.locator(":target").inner_text()
    page.locator(":target .from a").first.click()
    assert re.search(r"baseline = 112\s+observed.yaml:1", page.locator(":target").inner_text())
    assert page.evaluate("[...document.links].every(a => document.getElementById(a.hash.slice(1)))")


def test_the_slider(browser, report):
    form = page_for(browser, report).locator("#test-remains .slider")
    box, output = form.locator("[type=text]"), form.locator("output")
    for size, verdict in (
        (5, "inconclusive"),
        (146, "inconclusive"),
        (148, "evidence for H0"),
        (2000, "evidence for H0"),
    ):
        box.fill(str(size))
        shown, said = re.fullmatch(r"B ≈ (.*): (.*)", output.inner_text()).groups()
        exact = prereg.bayes_factor(9, 11, prereg.HalfNormal(size), 31).bf
        assert (float(shown), said) == (pytest.approx(exact, rel=0.006), verdict)
    form.locator("[type=range]").press("Home")
    assert float(box.input_value()) < 1
    box.fill("-3")
    assert output.inner_text().startswith("Type a number from")


def test_the_page_is_whole_without_scripts_on_a_phone(browser, report):
    page = page_for(
        browser, report, java_script_enabled=False, viewport={"width": 360, "height": 700}
    )
    assert (
        "BHN(0, 56) = 0.42, RR1/6<B<6 [0, 147]"
        in page.locator("#test-remains blockquote").inner_text()
    )
    assert (page.locator("svg:visible").count(), page.locator(".slider:visible").count()) == (6, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_stage_1(browser, report):
    page = page_for(
        browser, report.with_name("stage1.html"), viewport={"width": 360, "height": 700}
    )
    cells = page.locator("table.design td").all_inner_texts()
    assert len(cells) == page.locator("table.design th").count() == 7
    assert "up to 60" in cells[2]
    assert "of simulated studies give evidence for H1" in cells[4]
    assert "only if baseline is positive" in page.locator("#test-reduced").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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


def hostile_study(folder, text=HOSTILE):
    rule = {"sd": "k", "because": text}
    test = {"effect": "a", "predict": "positive", "h1": rule, "also": [rule]}
    test |= dict.fromkeys(("hypothesis", "question", "theory_at_risk"), text)
    test["interpretation"] = dict.fromkeys(("h1", "h0", "inconclusive"), text)
    level = text.split("\n")[0].replace('"', "")
    plan = {"prereg": 1, "threshold": 3, "likelihood": "normal", "title": text, "notes": text}
    plan |= {"authors": [text], "tests": {"t": test}, "sampling": {"n": 9, "because": text}}
    plan["tables"] = {
        "d": {"participant": "row_number", "steps": [{"keep": "x > 0", "because": text}]}
    }
    plan["quantities"] = {
        "a": {"label": text, "unit": text},
        "k": {"value": 3, "source": text},
        "m": {"from": "d", "mean": "x", "between": {"g": {level: 1, "b": -1}}},
    }
    observed = {"a": {"estimate": 3, "se": 1, "source": text}, "d": {"files": "d.csv"}}
    write_study(
        folder, json.dumps(plan, ensure_ascii=False), json.dumps(observed, ensure_ascii=False)
    )
    (folder / "d.csv").write_text(f"g,x\n{level},1\n{level},2\nb,3\nb,5\n", "utf-8")
    prereg.freeze(folder)
    plan |= {
        "threshold": 6,
        "deviations": [{"at": "threshold", "why": text, "when": "after-results", "impact": text}],
    }
    return write_study(folder, json.dumps(plan, ensure_ascii=False))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen |= {tag, *dict(attributes)}


def test_users_text_stays_text(tmp_path, cli, monkeypatch, weasyprint):
    from pypdf import PdfReader

    def forbidden(*arguments, **keys):
        opened.append(arguments)
        raise OSError

    opened = []
    monkeypatch.setattr(socket.socket, "connect", forbidden)
    monkeypatch.setattr(weasyprint.URLFetcher, "fetch", forbidden)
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


def test_without_pango_the_html_is_still_written(stroop, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    code, _, err = cli("run", stroop, "--pdf")
    assert (code, sorted(x.name for x in (stroop / "report").iterdir())) == (
        2,
        ["results.json", "stage2.html"],
    )
    assert all(system in err for system in ("Linux", "macOS", "Windows"))
