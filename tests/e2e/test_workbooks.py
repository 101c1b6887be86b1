"""xlsx, as openpyxl writes it and as the standard allows."""
import csv
import datetime
import random
import zipfile
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs
from test_containers import save, table, values, zipped

openpyxl = pytest.importorskip("openpyxl")


def blob_rows(seed=1):
    with open(write_blobs(f"blobs{seed}.csv", seed=seed)) as file:
        names, *rows = csv.reader(file)
    return [names] + [[*map(float, row[:-1]), row[-1]] for row in rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save("book.xlsx")
    return "book.xlsx"


def said(*arguments, status=0):
    done = skewbench(*arguments, status=status)
    return done.stdout + done.stderr


def as_read(file):
    """The text of the column "odd", whatever it holds."""
    skewbench("fit", write_blobs("train.csv"), "--classifier", "logistic", "-o", "model")
    skewbench("predict", "model", file, "--keep", "odd", "--raw", "-o", "scores.csv")
    return [row["odd"] for row in read_csv("scores.csv")]


def with_sheet_data(xml, strings=""):
    with zipfile.ZipFile(saved(workbook(Data=[["word"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f'<x:worksheet xmlns:x="x"><x:sheetData>{xml}</x:sheetData></x:worksheet>'
    parts["xl/sharedStrings.xml"] = f"<sst>{strings}</sst>"
    parts["xl/_rels/workbook.xml.rels"] = (
        '<Relationships><Relationship Id="rId1" Type="x/worksheet" Target="/xl/worksheets/sheet1.xml"/>'
        '<Relationship Id="rId2" Type="x/sharedStrings" Target="sharedStrings.xml"/></Relationships>')
    return save("book.xlsx", zipped(parts))


def inline(*texts):
    return "".join(f'<x:c t="inlineStr"><x:is><x:t>{text}</x:t></x:is></x:c>' for text in texts)


def test_a_sheet_gives_the_results_of_its_csv():
    for file, out in (saved(workbook(Data=blob_rows())), "book"), ("blobs1.csv", "plain"):
        skewbench("run", file, "--sampler", "smote", "--classifier", "svm", "-o", out)
    assert Path("book/summary.csv").read_text().replace("book", "blobs1") == Path("plain/summary.csv").read_text()


def test_titles_margins_gaps_and_stray_formats_are_passed_over():
    rows = blob_rows()
    rows[5][0] = rows[6][2] = None
    with open("gaps.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    book = workbook(Data=[[], [None, None, "Visits in 2024"], [], *([None, None, *row] for row in rows)])
    book["Data"]["Z900"].number_format = "0.00"
    assert values(saved(book)) == values("gaps.csv")


def test_a_refusal_has_the_sheets_own_row_number():
    rows = blob_rows()
    rows[0][0], rows[40][1] = "two\nlines", "oops"
    assert "book.xlsx:43:" in said("inspect", saved(workbook(Data=[[], [], *rows])), status=2)


@pytest.mark.parametrize("epoch", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
def test_a_number_is_what_its_format_makes_it(epoch):
    draw = random.Random(1)
    moments = [datetime.datetime(1905, 1, 1) + datetime.timedelta(seconds=draw.randrange(5 * 10 ** 9))
               for _ in range(30)]
    cases = [(moment, "dd/mm/yy\\ hh:mm", str(moment)) for moment in moments]
    cases += [(moments[0].date(), code, str(moments[0].date())) for code in ("mm-dd-yy", "[$-409]mmmm;@")]
    cases += [(0.5, "h:mm", "12:00:00"), (1.25, "[h]:mm", "30:00:00"), (0.07, "0%", "7%"), (-0.175, "0.0%", "-17.5%"),
              (3.5, '0.0" days"', "3.5"), (-2, "[Red]0\\d", "-2"), (5, '0"%"', "5"), (1e-7, "0.00E+00", "1e-07"),
              (True, "General", "TRUE"), ("#DIV/0!", "General", ""), (moments[0], "h:mm", str(moments[0]))]
    book = workbook(Data=[["x1", "x2", "x3", "odd"], *([1, 2, 3, value] for value, _, _ in cases)])
    book.epoch = epoch
    for cell, (_, code, _) in zip(book["Data"]["D"][1:], cases):
        cell.number_format = code
    assert as_read(saved(book)) == [text for _, _, text in cases]


def test_strings_and_formulas_in_each_form_that_the_standard_has():
    cases = {'<x:c t="s"><x:v>0</x:v></x:c>': "rich & plain", inline("a_x000A_b _x005F_x0041_"): "a\nb _x0041_",
             '<x:c t="str"><x:f>A1</x:f><x:v>made</x:v></x:c>': "made", '<x:c r="D9"/>': "",
             "<x:c><x:f>1/10</x:f><x:v>0.10000000000000001</x:v></x:c>": "0.1",
             '<x:c t="d"><x:v>2024-02-29</x:v></x:c>': "2024-02-29"}
    numbers = "<x:c><x:v>1</x:v></x:c>" * 3
    rows = [inline("x1", "x2", "x3", "odd")] + [numbers + cell for cell in cases]
    strings = '<si><r><t xml:space="preserve">rich &amp; </t></r><r><t>plain</t></r><rPh><t>ritchi</t></rPh></si>'
    assert as_read(with_sheet_data("".join(f"<x:row>{row}</x:row>" for row in rows), strings)) == list(cases.values())


def test_a_formula_that_was_never_computed_is_named():
    rows = blob_rows()
    rows[7][0] = "=1+1"
    assert "1 formula, first in row 8" in said("inspect", saved(workbook(Data=rows)))


def test_a_decimal_comma_in_text_does_not_alter_the_true_numbers():
    rows = blob_rows()
    for row in rows[1:]:
        row[0], row[1] = str(row[0]).replace(".", ","), 1.234 if row[1] > 0 else 2.345
    assert {row["x2"] for row in table(saved(workbook(Data=rows)), "--decimal", "comma")} == {"1.234", "2.345"}


def test_text_that_may_have_thousands_needs_the_decimal_mark():
    rows = blob_rows()
    for number, row in enumerate(rows[1:]):
        row[0] = f"{900 + 37 * number:,}".replace(",", ".")
    assert ':5: "1.011"' in said("inspect", saved(workbook(Data=rows)), status=2)
    assert table("book.xlsx", "--decimal", "comma")[3]["x1"] == "1011"
    rows[9][0] = "1.5"
    assert "--decimal" not in said("inspect", saved(workbook(Data=rows)))


def test_the_first_sheet_of_any_size_is_read_unless_another_is_named():
    book = workbook(Empty=[], Cover=[["About this file"]], Old=blob_rows(3), First=blob_rows(1), Second=blob_rows(2))
    book["Old"].sheet_state = "hidden"
    assert values(saved(book)) == values("blobs1.csv")
    assert all(word in said("inspect", "book.xlsx") for word in ('"First" is read', '"Second"', "--sheet"))
    assert values("book.xlsx", "--sheet", "second") == values("book.xlsx", "--sheet", 5) == values("blobs2.csv")
    assert 'Did you mean "Second"' in said("inspect", "book.xlsx", "--sheet", "Secnd", status=2)
    save("all.zip", zipped({"book.xlsx": Path("book.xlsx").read_bytes(), "other.csv": b"a,b"}))
    assert values("all.zip", "--sheet", "book.xlsx/Second") == values("blobs2.csv")


@pytest.mark.parametrize("xml, cause", [
    ("<x:row><x:c>", "damaged"), ('<x:row><x:c t="s"><x:v>7</x:v></x:c></x:row>', "lost a string"),
    ('<x:row r="2"/><x:row r="1"/>', "out of order"), ('<x:row r="2000000"/>', "limit of 1048576 rows"),
    (f'<x:row><x:c r="XFD1"><x:v>1</x:v></x:c></x:row><x:row r="1000000">{inline("a")}</x:row>', "500000000 values"),
    ("<a>" * 30_000, "depth"), (" " * 2_000_000, "length")], ids=range(7))
def test_a_broken_or_vast_sheet_is_refused(xml, cause):
    assert cause in said("inspect", with_sheet_data(xml), "--sheet", "Data", status=2)


def test_other_documents_are_named():
    save("a.ods", zipped({"mimetype": b"application/vnd.oasis.opendocument.spreadsheet", "content.xml": b"<a/>"}))
    assert "OpenDocument" in said("inspect", "a.ods", status=2)
