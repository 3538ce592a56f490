"""The parts for a manuscript, as pandoc, pdflatex and a YAML reader take them."""

import json
import re
import shutil
import subprocess
from functools import partial
from xml.etree import ElementTree

import pytest
import resvg_py
import yaml
from docx.image.image import Image
from pypdf import PdfReader

import prereg
from prereg.report.inline import Own
from prereg.report.writers.markdown import to_markdown
from tests.report.hostile import hostile_study
from tests.support import EXAMPLES, edit, entry, plan_text, write_study

STUDIES = ["stroop", "reaction-times", "null-region", "replications", "2019-mediation"]
MARKUP = [
    "*a* _b_ **c** ~d~ ^e^ ~~f~~ $g$ a|b a--b --- wait...",
    "[a](b.html) ![c](d.png) [e][f] [^g] ^[h] [Method] [i]{.j} @key [@key] <a@example.org>",
    "<b>a</b> <!-- b --> &amp; &#42; :smile:",
    "`r 1 + 1` `{python} 1` {{< var a >}} {{< include b.qmd >}}",
    r"\textbf{a} \undefined \(b\) \[c\] \\ } { % # & ^^5cundefined \end{document}",
]
BLOCKS = ["# a", "- a", "+ a", "1. a", "a) b", "(a) b", "(@) a", "> a", ": a", "% a", "---", "==="]
BLOCKS += ["::: a", "```", "| a", "[a]: b", "    a", "1.", "IV.  a"]
SYMBOLS = "∞ − × η² χ² Δ ≥ ≤ ± µ α ω ΑΒΓ H₁ d′ 10⁻³ Größe é – — ’ → √ ≈"
PREAMBLE = r"\documentclass{article}\usepackage{array,longtable}\begin{document}"


def program(name, *arguments, **keys):
    if not shutil.which(name):
        pytest.skip(f"{name} isn't on PATH")
    done = subprocess.run(
        [name, *arguments], capture_output=True, encoding="utf-8", errors="replace", **keys
    )
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr
    return done.stdout


def pandoc(markdown):
    arguments = ("--from=markdown+emoji", "--to=json", "--fail-if-warnings")
    return json.loads(program("pandoc", *arguments, input=markdown))["blocks"]


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
        yield from nodes(tree.get("c"))
    elif isinstance(tree, list):
        for each in tree:
            yield from nodes(each)


def words(tree):
    found = (x["c"] if x["t"] == "Str" else " " for x in nodes(tree) if x["t"] in ("Str", "Space"))
    return " ".join("".join(found).split())


def together(folders, pattern):
    paths = [path for folder in folders for path in sorted(folder.glob(pattern))]
    assert paths
    return "\n".join(path.read_text("utf-8") for path in paths)


def typeset(latex, folder):
    """The text of the PDF that pdflatex makes."""
    (folder / "main.tex").write_text(f"{PREAMBLE}\n{latex}\n\\end{{document}}", "utf-8")
    options = ("-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode")
    program("pdflatex", *options, "main.tex", cwd=folder)
    assert "Missing character" not in (folder / "main.log").read_text("latin-1")
    return " ".join(page.extract_text() for page in PdfReader(folder / "main.pdf").pages)


def variables(folder):
    return yaml.safe_load((folder / "_variables.yml").read_text("utf-8"))


def both_stages(study, out):
    prereg.preview(study, out=out, parts=True, runs=200)
    prereg.run(study, out=out, parts=True)
    return out / "parts"


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    return {name: both_stages(EXAMPLES / name, tmp_path_factory.mktemp(name)) for name in STUDIES}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    study = hostile_study(tmp_path_factory.mktemp("hostile"), " ".join(["Say", *MARKUP, SYMBOLS]))
    return both_stages(study, study / "out")


def test_the_markdown_converts(parts):
    blocks = pandoc(together(parts.values(), "*.md"))
    tables = [path for folder in parts.values() for path in folder.glob("*-table-*.md")]
    assert {block["t"] for block in blocks} == {"Para", "Table"}
    assert sum(block["t"] == "Table" for block in blocks) == len(tables)
    # A formula's own * and ~ have a space on each side.
    assert not re.search(r"[*~]\S|\S[*~]|\\|&#", words(blocks))


def test_a_sentence_in_markdown_keeps_its_subscripts(parts):
    blocks = pandoc(together([parts["stroop"]], "stage2-sentence-remains.md"))
    assert [words(x) for x in nodes(blocks) if x["t"] == "Subscript"] == ["HN(0, 56)", "1/6<B<6"]
    # 9 ± 2.0395 × 11
    assert "9.0 ms (SE = 11.0), 95% CI [−13.4, 31.4]" in words(blocks)


def test_the_latex_compiles(parts, tmp_path):
    text = "".join(typeset(together(parts.values(), "*.tex"), tmp_path).split())
    assert "9.0ms(SE=11.0),95%CI[−13.4,31.4]" in text


def test_every_passage_and_table_comes_in_both_formats(parts):
    for folder in parts.values():
        stems = [{x.stem for x in folder.glob(f"*.{end}")} for end in ("md", "tex", "svg", "png")]
        assert (stems[0], stems[2]) == (stems[1], stems[3])


def test_users_text_is_only_words_to_pandoc():
    lines = [*MARKUP, *BLOCKS, SYMBOLS]
    _, *blocks = pandoc("\n\n".join(["# Method", *(to_markdown(Own(x)) for x in lines)]))
    assert {node["t"] for node in nodes(blocks)} == {"Para", "Str", "Space"}
    assert [words(block) for block in blocks] == [" ".join(line.split()) for line in lines]


def test_users_text_stays_text_in_every_markdown_part(hostile):
    markdown = together([hostile], "*.md")
    # Quarto and knitr act on these before pandoc sees them.
    assert not re.search(r"`|\{\{|\\\[", markdown + json.dumps(variables(hostile)))
    blocks = pandoc(markdown)
    assert not {x["t"] for x in nodes(blocks)} & {"RawInline", "Link", "Image", "Math", "Cite"}
    assert " ".join(MARKUP) in words(blocks)


def test_users_text_stays_text_in_latex(hostile, tmp_path):
    text = "".join(typeset(together([hostile], "*.tex"), tmp_path).split())
    assert all(x in text for x in (r"\textbf{a}", r"\end{document}", "<b>a</b>", "%#&", "∞−×η"))


def test_users_text_stays_text_in_figures(hostile):
    for path in hostile.glob("*.svg"):
        assert not {x.tag.split("}")[1] for x in ElementTree.parse(path).iter()} & {"a", "b"}


def test_a_png_has_300_dots_an_inch(parts):
    paths = list(parts["stroop"].glob("*.png"))
    assert paths
    for path in paths:
        image = Image.from_file(str(path))
        assert (image.content_type, image.horz_dpi, image.vert_dpi) == ("image/png", 300, 300)
        assert image.width.inches > 3


def test_without_a_font_no_unlabelled_figure_is_written(stroop, cli, monkeypatch):
    fontless = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", fontless)
    code, _, err = cli("run", stroop, "--parts")
    assert (code, "no font here" in err, (stroop / "report").exists()) == (2, True, False)


def test_the_variables_keep_both_stages(parts):
    found = variables(parts["stroop"])
    assert list(found) == ["stage1", "stage2"]
    remains = found["stage2"]["tests"]["remains"]
    assert (remains["bf"], remains["region"]) == ("0.42", {"low": "0", "high": "147"})
    for stage, kind in (("stage1", "method"), ("stage2", "sentence")):
        passage = together([parts["stroop"]], f"{stage}-{kind}-remains.md")
        assert found[stage]["text"][kind]["remains"].split() == passage.split()


def test_a_number_among_the_variables_reads_as_it_is_printed(parts):
    # t(31) = 9 / 11, two-tailed.
    assert '".419"' in together([parts["stroop"]], "_variables.yml")


def small_study(folder, *names):
    plan = plan_text("a: {}", "".join(entry(name, "a") for name in names))
    return write_study(folder, plan, "a: {estimate: 3, se: 1}")


def test_stale_parts_go_but_a_users_files_stay(tmp_path, cli):
    study = small_study(tmp_path, "kept", "dropped")
    folder = both_stages(study, study / "report")
    own, edited = folder / "stage2-notes.md", folder / "stage2-sentence-dropped.md"
    for path in (own, edited):
        path.write_text("Mine")
    stage1 = variables(folder)["stage1"]
    assert cli("run", small_study(tmp_path, "kept"), "--parts").code == 0
    assert list(folder.glob("stage2-*dropped*")) == [edited]
    assert (own.read_text(), edited.read_text()) == ("Mine", "Mine")
    assert (folder / "stage1-method-dropped.md").exists()
    assert variables(folder)["stage1"] == stage1
    assert list(variables(folder)["stage2"]["tests"]) == ["kept"]


@pytest.mark.parametrize("name", ["stage2-sentence-t.md", "_variables.yml"])
def test_an_edited_part_is_not_replaced(tmp_path, cli, name):
    study = small_study(tmp_path, "t")
    assert [cli("run", study, "--parts").code for _ in range(2)] == [0, 0]
    path = study / "report" / "parts" / name
    edit(path, "evidence", "strong evidence")
    code, _, err = cli("run", study, "--parts")
    assert (code, f"{name}: " in err, "edited" in err) == (1, True, True)
    assert "strong evidence" in path.read_text("utf-8")


def test_a_run_without_parts_says_that_they_are_old(tmp_path, cli):
    study = small_study(tmp_path, "t")
    cli("run", study, "--parts")
    _, out, err = cli("run", study)
    assert "--parts" in out + err
