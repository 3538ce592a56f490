"""The Word file, as another library reads it."""

import re
import zipfile

import docx
import pytest
from docx.enum.section import WD_ORIENT

import prereg
from tests.report.hostile import HOSTILE, hostile_study
from tests.support import EXAMPLES, edit


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("word")
    prereg.preview(EXAMPLES / "stroop", out=out, docx=True, runs=200)
    prereg.run(EXAMPLES / "stroop", out=out, docx=True)
    return out


def paragraphs(document, style):
    """The text of each paragraph in a style, with those in tables and the values of fields."""
    found = document.element.xpath(
        f'//w:p[w:pPr/w:pStyle/@w:val="{document.styles[style].style_id}"]'
    )
    return ["".join(each.xpath(".//w:t/text()")) for each in found]


def spaced(text):
    return text.replace("\u00a0", " ")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("stage", ["stage1", "stage2"])
def test_headings_and_captions_have_words_own_styles(folder, stage):
    document = docx.Document(folder / f"{stage}.docx")
    page = (folder / f"{stage}.html").read_text("utf-8")
    assert paragraphs(document, "Title") == ["Does suggestion abolish Stroop interference?"]
    headings = paragraphs(document, "Heading 1")
    assert len(headings) > 2
    assert set(headings) <= set(re.findall("<h2>(.*?)</h2>", page))
    captions = [each.split(".")[0] for each in paragraphs(document, "Caption")]
    assert captions == re.findall(r"caption><b>(\w+ \d+)\.", page)
    assert len(document.element.xpath('//w:fldSimple[contains(@w:instr, "SEQ")]')) == len(captions)
    used = document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in document.styles}


@pytest.mark.parametrize("stage", ["stage1", "stage2"])
def test_it_says_which_copy_is_the_record(folder, stage):
    opening = " ".join(x.text for x in docx.Document(folder / f"{stage}.docx").paragraphs[:5])
    assert "for editing" in opening
    assert "HTML or PDF report is the record" in opening


def test_a_sentence_has_subscripts_and_italics_and_no_links(folder):
    document = docx.Document(folder / "stage2.docx")
    (sentence,) = [x for x in document.paragraphs if "BHN(0, 56) = 0.42" in spaced(x.text)]
    lowered = "".join(x.text for x in sentence.runs if x.font.subscript)
    assert spaced(lowered) == "HN(0, 56)1/6<B<6"
    assert {"SE", "t", "p", "B"} <= {x.text for x in sentence.runs if x.italic}
    assert sentence.hyperlinks == []


def test_figures_are_pictures_with_descriptions(folder):
    document = docx.Document(folder / "stage2.docx")
    page = (folder / "stage2.html").read_text("utf-8")
    assert len(document.inline_shapes) == page.count("<figure>") > 0
    assert all(x.get("descr") for x in document.element.xpath("//wp:docPr"))
    for link, shape in zip(
        document.element.xpath("//a:blip/@r:embed"), document.inline_shapes, strict=True
    ):
        image = document.part.related_parts[link].image
        assert image.content_type == "image/png"
        assert shape.width / shape.height == pytest.approx(image.px_width / image.px_height, 0.01)


def test_the_design_table_is_on_a_landscape_page_with_its_header_repeated(folder):
    sections = docx.Document(folder / "stage1.docx").sections
    (wide,) = [x for x in sections if x.orientation == WD_ORIENT.LANDSCAPE]
    assert (round(wide.page_width.mm), round(wide.page_height.mm)) == (297, 210)
    (table,) = [x for x in wide.iter_inner_content() if isinstance(x, docx.table.Table)]
    assert (len(table.rows), len(table.columns)) == (4, 7)
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [True] + [False] * 3
    room = wide.page_width - wide.left_margin - wide.right_margin
    assert 0.95 * room < sum(column.width for column in table.columns) <= room


@pytest.mark.parametrize(("command", "name"), [("preview", "stage1.docx"), ("run", "stage2.docx")])
def test_masking_reaches_the_text_and_the_properties(stroop, cli, command, name):
    edit(stroop / "plan.yaml", "title:", "authors: [Ada Quill]\ntitle:")
    path = stroop / "report" / name
    assert cli(command, stroop, "--docx").code == 0
    document = docx.Document(path)
    assert document.core_properties.author == "Ada Quill"
    assert "Ada Quill" in paragraphs(document, "Body Text")
    assert cli(command, stroop, "--docx", "--masked").code == 0
    assert "Authors withheld for blind review" in paragraphs(docx.Document(path), "Body Text")
    assert not any(b"Quill" in content for content in members(path).values())
    path.with_suffix(".html").unlink()
    assert f"{name}: this report is masked" in cli(command, stroop, "--docx").err


def test_an_edited_file_is_never_replaced(stroop, cli):
    path = stroop / "report" / "stage2.docx"
    assert cli("run", stroop, "--docx").code == 0
    first = path.read_bytes()
    assert (cli("run", stroop, "--docx").code, path.read_bytes()) == (0, first)
    document = docx.Document(path)
    document.add_paragraph("Our discussion.")
    document.save(path)
    edited = path.read_bytes()
    code, _, err = cli("run", stroop, "--docx")
    assert (code, "has been edited" in err) == (1, True)
    assert (cli("run", stroop).code, path.read_bytes()) == (0, edited)


def test_an_edit_that_keeps_the_zips_comment_is_noticed(stroop, cli):
    cli("run", stroop, "--docx")
    with zipfile.ZipFile(stroop / "report" / "stage2.docx", "a") as archive:
        archive.writestr("word/comments.xml", "<comments/>")
    assert "has been edited" in cli("run", stroop, "--docx").err


def test_users_text_stays_text(tmp_path):
    markup = '</w:t></w:r><w:fldSimple w:instr="DATE"/>&amp; {0} ]]>'
    study = hostile_study(tmp_path, markup + HOSTILE)
    prereg.preview(study, out=tmp_path / "out", docx=True, runs=200)
    prereg.run(study, out=tmp_path / "out", docx=True)
    for name in ("stage1-amended.docx", "stage2.docx"):
        document = docx.Document(tmp_path / "out" / name)
        (title,) = paragraphs(document, "Title")
        assert title.startswith(markup + HOSTILE.split("\x1b")[0])
        assert document.core_properties.title == title
        assert not re.search("[\x1b\u202e]", document.element.xml)
        assert {x.split()[0] for x in document.element.xpath("//@w:instr")} == {"SEQ"}
        assert not any(link.is_external for link in document.part.rels.values())
