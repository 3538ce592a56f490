"""One small table, saved in each of the ways that people save it."""

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

import prereg
from prereg.data.files import delimited
from tests.support import plan_text, refusal, write_study

ROWS = [
    ("p1", "Ruhe", 1.5),
    ("p2", "Ruhe", 2.25),
    ("p3", "Lärm", 4.0),
    ("p4", "Lärm", 7.5),
    ("p5", "Lärm", None),
]
CLEAN = "id,group,key.rt\np1,Ruhe,1.5\np2,Ruhe,2.25\np3,Lärm,4\np4,Lärm,7.5\np5,Lärm,\n"
HEADER, BODY = CLEAN.split("\n", 1)
QUANTITY = "a: {from: d, mean: key.rt, between: {group: {Lärm: 1, Ruhe: -1}}}"
WANTED = (5.75 - 1.875, (6.125 / 2 + 0.28125 / 2) ** 0.5)
SEMICOLONS = CLEAN.replace(",", ";")


def results(folder, options="", files="d.*", table="participant: id, missing: [-99]"):
    plan = plan_text(QUANTITY, rest=f"tables: {{d: {{{table}}}}}")
    return prereg.run(write_study(folder, plan, f"d: {{files: '{files}', {options}}}"))


def figures(*arguments, **keys):
    return pytest.approx(results(*arguments, **keys).quantities["a"][1:3])


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (CLEAN, {}),
        (SEMICOLONS, {}),
        (SEMICOLONS.replace(".5", ",5").replace("2.25", "2,250"), {}),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", ", ").rstrip(), {}),
        (CLEAN.replace("1.5", '"1,5"'), {}),
        ("My study, 2025\n\n" + CLEAN, {"rows above the header": 2}),
        (CLEAN.replace("p3", "\n,,\n  \np3"), {"empty rows": 3}),
        (CLEAN.replace(HEADER, " ID ,Group,KEY.RT "), {}),
        (CLEAN.replace("p2,Ruhe", "p2, ruhe "), {}),
        (CLEAN.replace("Lärm,\n", "Lärm,-99\n"), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        (f"{HEADER}\n" + BODY.replace("\n", ",\n"), {}),
        (
            '"","id","group","key.rt"\n'
            + "".join(
                f'"{i}","{a}","{b}",{f"{x!r}".join(chr(34) * 2) if x else "NA"}\n'
                for i, (a, b, x) in enumerate(ROWS)
            ),
            {},
        ),
        (
            '"id" "group" "key.rt"\n'
            + "".join(f'"{i}" "{a}" "{b}" {x or "NA"}\n' for i, (a, b, x) in enumerate(ROWS)),
            {},
        ),
        (
            f'{HEADER}\nWho,"Which,\ngroup",Time\n"{{""ImportId"":""a""}}",x,y\n{BODY}',
            {"extra header rows": 2},
        ),
        (
            '"id"\t"group"\t"key.rt"\t"note"\n'
            + "".join(
                f'"{i}"\t"{a}"\t"{b}"\t{x or "NA"}\t""\n' for i, (a, b, x) in enumerate(ROWS)
            ),
            {},
        ),
        (CLEAN.replace("p2,", 'p2,"'), {}),
        (CLEAN + "Exported on 3 May\n", {"notes under the table": 1}),
        (CLEAN + "END OF FILE\n", {"END OF FILE lines": 1}),
        (CLEAN.replace("p3", f"{HEADER}\np3"), {"repeated headers": 1}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files(tmp_path, text, skipped, encoding):
    (tmp_path / "d.csv").write_bytes(text.encode(encoding))
    found = results(tmp_path)
    assert found.quantities["a"][1:3] == pytest.approx(WANTED)
    assert found.data["files"]["d"]["skipped"] == skipped


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("2.25", "slow"), 'd.csv:3:3: "slow" under "key.rt" isn\'t a number'),
        (CLEAN.replace("2.25", "inf"), "isn't a number"),
        (CLEAN.replace("2.25", "2,25"), "d.csv:3:1: this row has more cells"),
        (CLEAN.replace("2.25", '"2,250"'), "could be 2.250 or 2250"),
        (SEMICOLONS.replace("1.5", "1,5").replace("2.25", "2.250"), "decimal: comma"),
        ("id;group;key.rt\np1;Ruhe;987\np2;Ruhe;1.234\n", "could be 1.234 or 1234"),
        (CLEAN.replace("p2,Ruhe", 'p2,"Ruhe,x'), "d.csv:3:1: a quotation mark"),
        (
            'id\tgroup\tkey.rt\tnote\np1\tRuhe\t1\t"\np2\tRuhe\t2\tx\np3\tLärm\t3\t"\n',
            "d.csv:2:1: a quotation",
        ),
        (CLEAN + "Total,Ruhe,15\n", "rows of totals"),
        (CLEAN.replace("key.rt", "key_rt"), 'Did you mean "key_rt"?'),
        (CLEAN.replace("key.rt", "key.rt,key.rt"), "two columns are headed"),
        (CLEAN.replace("p2", "P1"), "differ only in letter case"),
        (CLEAN.replace("p2", ""), "belong to no one"),
        (HEADER, "and has 0"),
        ("", "are empty"),
    ],
)
def test_faults(tmp_path, text, words):
    (tmp_path / "d.csv").write_text(text, encoding="utf-8")
    assert words in refusal(results, tmp_path)


@pytest.mark.parametrize(("decimal", "unit"), [("comma", 1), ("point", 1000)])
def test_the_decimal_setting_settles_it(tmp_path, decimal, unit):
    rows = [f"{a};{b};{f'{x:.3f}' if x else ''}".replace(".", ",") for a, b, x in ROWS]
    (tmp_path / "d.csv").write_text("\n".join(["id;group;key.rt", *rows]), encoding="utf-8")
    assert figures(tmp_path, f"decimal: {decimal}") == [unit * x for x in WANTED]


def test_a_folder_with_a_file_for_each_person(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    for index, (person, group, rt) in enumerate(ROWS):
        text = (
            f"group,key.rt\n{group},{rt or ''}"
            if index % 2
            else f"key.rt;group\n{rt or ''};{group}\n"
        )
        (folder / f"{person}.csv").write_text(text, encoding="utf-8")
    (folder / "empty.csv").write_text("END OF FILE\n")
    keys = {"files": "data", "table": "participant: file_name"}
    assert figures(tmp_path, **keys) == WANTED
    (folder / "p4.csv").write_text("group,key.rt\nLärm,1\nLärm,?", encoding="utf-8")
    assert "p4.csv:3:2" in refusal(results, tmp_path, **keys)
    (folder / "p4.csv").write_bytes((folder / "p2.csv").read_bytes())
    assert "p4.csv:2:1: this row is a copy" in refusal(results, tmp_path, **keys)


def workbook(path, rows):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").write(0, 0, "Read me")
        sheet = book.add_worksheet("Data")
        for index, row in enumerate([["A title"], [], HEADER.split(","), *rows]):
            sheet.write_row(index, 0, row)
            if row[-1:] == ["=1/0"]:
                sheet.write_formula(index, 2, "=1/0", None, "#DIV/0!")


def test_workbooks(tmp_path):
    workbook(tmp_path / "d.xlsx", [[a, b, x and x * 1e-11] for a, b, x in ROWS])
    assert [x * 1e11 for x in results(tmp_path).quantities["a"][1:3]] == pytest.approx(WANTED)
    workbook(tmp_path / "d.xlsx", [*map(list, ROWS), ["p6", "Ruhe", "=1/0"]])
    assert 'd.xlsx:C9: "#DIV/0!"' in refusal(results, tmp_path)
    assert 'Did you mean "Data"?' in refusal(results, tmp_path, "sheet: Date")


@pytest.mark.parametrize("suffix", ["sav", "dta", "parquet"])
def test_typed_files(tmp_path, suffix):
    path, frame = tmp_path / f"d.{suffix}", pl.DataFrame(ROWS, ["id", "group", "rt"], orient="row")
    coded = frame.with_columns(group=(pl.col("group") == "Lärm").cast(pl.Int32))
    labels = {"variable_value_labels": {"group": {0: "Ruhe", 1: "Lärm"}}}
    if suffix == "parquet":
        frame.write_parquet(path)
    elif suffix == "sav":
        pyreadstat.write_sav(
            coded.fill_null(999), str(path), missing_ranges={"rt": [999]}, **labels
        )
    else:
        pyreadstat.write_dta(coded, str(path), **labels)
    plan = plan_text(QUANTITY.replace("key.rt", "rt"), rest="tables: {d: {participant: id}}")
    assert prereg.run(write_study(tmp_path, plan), {"d": {"files": path.name}}).quantities["a"][
        1:3
    ] == pytest.approx(WANTED)
    path.write_bytes(path.read_bytes()[:90])
    assert "Export it again" in refusal(prereg.run, tmp_path, {"d": {"files": path.name}})


@pytest.mark.parametrize(
    ("days", "words"),
    [
        (["3.2.2025", "1.3.2025", "2.3.2025", "1.4.2025"], None),
        (["2/13/25 9:05", "2/13/25 10:00", "3/1/25 8:00", "4/1/25 8:00"], None),
        (["2025-02-03T09:00:00Z", "2025-02-03 10:00", "2025-02-04", "2025-03-01"], None),
        (["03/02/2025", "01/03/2025", "02/03/2025", "01/04/2025"], "day or the month first"),
        (["2025-02-03", "soon", "2025-02-04", "2025-03-01"], 'd.csv:3:1: "soon"'),
    ],
)
def test_dates(tmp_path, days, words):
    (tmp_path / "d.csv").write_text(
        "day,id,x\n" + "".join(f"{day},p,{i**2}\n" for i, day in enumerate(days))
    )
    rest = (
        "tables: {d: {participant: id, order: day, steps: [{define: {y: lag(x)}}]}, e: {from: "
        "d, participant: x}}"
    )
    write_study(tmp_path, plan_text("a: {from: e, mean: x - y}", rest=rest), "d: {files: d.csv}")
    if words:
        assert words in refusal(prereg.run, tmp_path)
    else:
        assert prereg.run(tmp_path).quantities["a"][1:3] == pytest.approx((3, 2 / 3**0.5))


def test_a_decomposed_accent_is_the_same_level(tmp_path):
    (tmp_path / "d.csv").write_text(CLEAN.replace("ä", "a\u0308"), encoding="utf-8")
    assert figures(tmp_path) == WANTED


def test_a_workbooks_own_numbers_are_never_thousands(tmp_path):
    workbook(tmp_path / "d.xlsx", [["p1", "Ruhe", 1.234], ["p2", "Ruhe", "2,5"], *ROWS[2:]])
    for options in ("", "decimal: comma"):
        assert results(tmp_path, options).quantities["a"].estimate == pytest.approx(5.75 - 1.867)


def test_files_settle_the_decimal_mark_together(tmp_path):
    (tmp_path / "d.1.csv").write_text("id;group;key.rt\np1;Ruhe;987,5\n")
    (tmp_path / "d.2.csv").write_text("key.rt;id;group\n1.234;p2;Ruhe\n")
    assert 'd.2.csv:2:1: "1.234"' in refusal(results, tmp_path)


@pytest.mark.parametrize("block", [20, 33, 60])
def test_a_file_read_in_blocks_gives_the_same(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    text = CLEAN.replace("\n", ',"a ""long""\nnote"\n').replace('"a ""long""\nnote"', "n", 1)
    (tmp_path / "d.csv").write_text(text, encoding="utf-8")
    assert figures(tmp_path) == WANTED
    (tmp_path / "d.csv").write_text(CLEAN + BODY * 3 + "p9,Ruhe,slow", encoding="utf-8")
    assert "d.csv:22:3" in refusal(results, tmp_path)


def test_text_that_may_mean_thousands_is_refused_wherever_it_is(tmp_path):
    workbook(tmp_path / "d.xlsx", [["p1", "Ruhe", "1.234"], ["p2", "Ruhe", "2,5"], *ROWS[2:]])
    assert "could be 1.234 or 1234" in refusal(results, tmp_path)
    found = results(tmp_path, "decimal: comma").quantities["a"].estimate
    assert found == pytest.approx(5.75 - 618.25)
    (tmp_path / "d.xlsx").unlink()
    (tmp_path / "d.csv").write_text("id; group; key.rt\np1; Ruhe; 1.234\np2; Ruhe; 2,5\n")
    assert "could be 1.234 or 1234" in refusal(results, tmp_path)
