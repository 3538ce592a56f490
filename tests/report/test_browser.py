"""The pages as a reader meets them, in Chromium."""

import json
import re

import pytest
from scipy import integrate, stats

import prereg
from prereg.cli import main
from tests.support import EXAMPLES, copy_example, edit, plan_text, write_study

PAGES = [
    "stroop/stage1.html",
    "stroop/stage2.html",
    "sample-size/stage1.html",
    "reaction-times/stage1.html",
    "reaction-times/stage2.html",
    "amended/stage1-amended.html",
    "amended/stage2.html",
    "audit/audit.html",
]
DEVIATION = """
deviations:
  - {at: threshold, why: The editor asked for 3 < B., when: after-results, impact: It is laxer.}
"""
CLAIMS = """estimate,se,df,h1,reported_bf,reported_low,reported_high
1,1,,"HN(0, 1)",1.38,,
112,10.8,31,"HN(0, 110)",31000,6,1000000
-0.004,0.0011,200,"U[0, 0.02]",12.5,,
"""
# In CSS pixels: A4 less its margins, upright and on its side.
UPRIGHT, LANDSCAPE = (round(mm / 25.4 * 96) for mm in (210 - 40, 297 - 30))
# Text that passes the edge of the page, or of its own cell.
OVERFLOWING = """root => [root, ...root.querySelectorAll("th, td, figure, p, li")]
  .filter((x) => x.checkVisibility() && (x.getBoundingClientRect().right > innerWidth + 1
    || (x.clientWidth && x.scrollWidth > x.clientWidth + 1)))
  .map((x) => `${x.tagName}: ${x.innerText.slice(0, 60)}`)"""
CLIPBOARD = """async () => {
  const [item] = await navigator.clipboard.read();
  return Promise.all(["text/html", "text/plain"].map(async (x) => (await item.getType(x)).text()));
}"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for name in ("stroop", "reaction-times", "sample-size"):
        prereg.preview(EXAMPLES / name, out=folder / name, runs=200)
    for name in ("stroop", "reaction-times", "two-verdicts"):
        prereg.run(EXAMPLES / name, out=folder / name)
    study = copy_example("stroop", folder / "sources")
    prereg.freeze(study, runs=200)
    edit(study / "plan.yaml", "threshold: 6", "threshold: 3")
    edit(study / "plan.yaml", "\nquantities:", DEVIATION + "quantities:")
    prereg.preview(study, out=folder / "amended", runs=200)
    prereg.run(study, out=folder / "amended")
    (folder / "claims.csv").write_text(CLAIMS)
    main(["bf", "--table", str(folder / "claims.csv"), "--out", str(folder / "audit")])
    return folder


@pytest.fixture
def visit(browser, reports):
    """Opens a page, whose script must then raise no error."""
    contexts, errors = [], []

    def open_page(name="stroop/stage2.html", width=1280, **options):
        context = browser.new_context(
            offline=True,
            viewport={"width": width, "height": 700},
            permissions=["clipboard-read", "clipboard-write"],
            **options,
        )
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((reports / name).as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def test_a_copied_sentence_keeps_its_subscripts_and_brings_no_links(visit):
    page = visit()
    sentence = page.locator("#test-remains blockquote")
    assert sentence.locator("a").count() > 0
    page.locator("#test-remains").get_by_role("button", name="Copy sentence").click()
    html, text = page.evaluate(CLIPBOARD)
    assert "<i>B</i><sub>HN(0, 56)</sub> = 0.42" in html
    assert not re.search("<a|href|data-|class=|<button", html)
    assert text == sentence.inner_text()
    assert page.get_by_role("button", name="Copied").count() == 1


def test_a_sentence_that_is_selected_and_copied_is_as_clean(visit):
    page = visit()
    page.locator("#test-remains blockquote").select_text()
    page.keyboard.press("ControlOrMeta+c")
    html, text = page.evaluate(CLIPBOARD)
    assert ("<sub>HN(0, 56)</sub>" in html, "<a" in html) == (True, False)
    assert "BHN(0, 56) = 0.42" in text


def test_the_design_table_is_copied_as_a_table(visit):
    page = visit("stroop/stage1.html")
    page.locator("#table-design + button").click()
    html, text = page.evaluate(CLIPBOARD)
    rows = [line.split("\t") for line in text.split("\n")]
    assert [len(row) for row in rows] == [7] * 4
    assert rows[0] == page.locator("#table-design th").all_inner_texts()
    assert "Some interference remains under suggestion." in rows[3][1]
    assert [len(re.findall(f"<{tag}[ >]", html)) for tag in ("table", "th", "td")] == [1, 7, 21]
    assert "width:100%" in html.replace(" ", "")
    assert not re.search("<a|href|data-|<button", html)


def test_a_copied_cell_is_no_formula_to_a_spreadsheet(visit, tmp_path):
    prereg.preview(write_study(tmp_path, plan_text("a: {}", question="=1+1")), out=tmp_path)
    page = visit(tmp_path / "stage1.html")
    page.locator("#table-design + button").click()
    assert "\n'=1+1" in page.evaluate(CLIPBOARD)[1]


def test_the_plan_lock_summaries_and_results_can_be_saved(visit, reports):
    page, saved = visit("amended/stage2.html"), {}
    for link in page.locator(".downloads button").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    study = reports / "sources" / "stroop"
    originals = [study / name for name in ("plan.yaml", "plan.lock", "observed.yaml")]
    originals.append(reports / "amended" / "results.json")
    assert saved == {path.name: path.read_bytes() for path in originals}


def test_a_cited_line_opens_in_place(visit):
    page = visit()
    lines = (EXAMPLES / "stroop" / "plan.yaml").read_text("utf-8").split("\n")
    source = page.locator("button.source", has_text="plan.yaml:").first
    line = source.locator("+ code")
    assert not line.is_visible()
    source.press("Enter")
    assert (line.is_visible(), source.get_attribute("aria-expanded")) == (True, "true")
    assert line.inner_text().strip() == lines[int(source.inner_text().split(":")[1]) - 1].strip()
    source.click()
    assert not line.is_visible()


def test_a_number_links_to_its_derivation_and_there_is_a_way_back(visit):
    page = visit()
    number = page.locator('#test-remains a[data-pointer="/tests/remains/h1/sd"]').first
    number.click()
    assert re.search(r"112\s*/\s*2 = 56", page.locator(":target").inner_text())
    page.locator(":target small a").first.click()
    assert re.search(r"112.*observed.yaml:1", page.locator(":target").inner_text())
    page.get_by_role("button", name="Back to where you were").click()
    assert number.evaluate("x => x === document.activeElement")
    assert 0 < number.bounding_box()["y"] < 700


def test_the_keyboard_passes_over_the_numbers(visit):
    assert set(visit().eval_on_selector_all("a[data-pointer]", "x => x.map(a => a.tabIndex)")) == {
        -1
    }


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_a4_and_its_links_lead_somewhere(visit, name):
    page = visit(name, width=320)
    targets = page.eval_on_selector_all('a[href^="#"]', "x => x.map(a => a.hash.slice(1))")
    assert set(targets) <= set(page.eval_on_selector_all("[id]", "x => x.map(a => a.id)"))
    page.evaluate("document.querySelectorAll('button.source').forEach((x) => x.click())")
    assert page.locator("html").evaluate(OVERFLOWING) == []
    page.emulate_media(media="print")
    for width, parts in ((UPRIGHT, "main > :not(.landscape)"), (LANDSCAPE, ".landscape")):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.eval_on_selector_all(parts, f"all => all.flatMap({OVERFLOWING})") == []


def test_the_page_is_whole_without_scripts(visit):
    page = visit(width=320, java_script_enabled=False)
    sentence = page.locator("#test-remains blockquote").inner_text()
    assert "BHN(0, 56) = 0.42, RR1/6<B<6 [0, 147]" in sentence
    assert page.locator("figure svg:visible").count() == page.locator("figure").count() > 0
    assert page.locator(":is(.slider, .copy, .downloads):visible").count() == 0


def slider(page, test):
    """Returns a function that types a size, and gives the slider's answer."""
    form = page.locator(f'.slider[data-test="{test}"]')

    def answer(typed):
        form.locator("[type=text]").fill(typed)
        return form.locator("output").inner_text()

    return answer


@pytest.mark.parametrize("mark", ".,")
def test_the_slider_gives_the_bayes_factor(visit, mark):
    def by_quadrature(sd):
        def joint(effect):
            return stats.halfnorm.pdf(effect, scale=sd) * stats.t.pdf((9 - effect) / 11, 31)

        return integrate.quad(joint, 0, 300, points=[9, 40])[0] / stats.t.pdf(9 / 11, 31)

    answer = slider(visit(), "remains")
    for size, verdict in (
        (5.5, "inconclusive"),
        (146.5, "inconclusive"),
        (148.5, "evidence for H0"),
    ):
        shown, said = re.fullmatch("B ≈ (.*): (.*)", answer(str(size).replace(".", mark))).groups()
        assert (float(shown), said) == (pytest.approx(by_quadrature(size), rel=0.006), verdict)


def test_the_slider_says_why_it_refuses(visit):
    page = visit()
    answer = slider(page, "remains")
    for typed, reason in (
        ("-3", "above zero"),
        ("−3", "above zero"),
        ("0", "above zero"),
        ("", "Type a number"),
        ("56 ms", "without its unit"),
        ("1,500", "could be 1.500 or 1500"),
        ("1e30", "computed only from"),
    ):
        assert reason in answer(typed)
    page.locator("#test-remains [type=range]").press("Home")
    assert float(page.locator("#test-remains [type=text]").input_value()) < 1
    assert page.locator("#test-remains output").inner_text().startswith("B ≈ ")


@pytest.mark.parametrize("study", ["stroop", "amended", "reaction-times", "two-verdicts"])
def test_a_printed_limit_gives_the_same_verdict_in_the_slider(visit, reports, study):
    page, tried = visit(f"{study}/stage2.html"), 0
    tests = json.loads((reports / study / "results.json").read_text("utf-8"))["tests"]
    for form in page.locator(".slider").all():
        name = form.get_attribute("data-test")
        verdict = form.get_attribute(f"data-{tests[name]['verdict']}")
        limits = page.locator(f'[data-pointer^="/tests/{name}/region/"]').all_inner_texts()
        for limit in set(limits) - {"0", "∞"}:
            assert slider(page, name)(limit).endswith(f": {verdict}"), limit
            tried += 1
    assert tried
