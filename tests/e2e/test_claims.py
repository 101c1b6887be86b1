"""The figures of the README, against the tables that scripts have printed."""
import re

from support import SOURCE, read_csv

REPORTS = SOURCE / "reports"


def text(path):
    return (SOURCE / path).read_text(encoding="utf-8")


def rows(path):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text(path).splitlines()
            if line.startswith("| ")]


def figures(prose):
    """The numbers in a page's own sentences, however those are worded."""
    return set(re.findall(r"\d+(?:\.\d+)?×?", re.sub(r"(?s)```.*?```|(?<=\])\(.*?\)|x86-64", "", prose)))


def test_every_figure_in_the_readme_is_that_of_a_generated_file():
    races = [row for row in rows("docs/performance.md") if row[4:]]
    generated = {figure for row in races for figure in figures(f"{row[0]} {row[4]}")}
    for study in ("keel-100", "large-tables", "many-classes"):
        generated.add(str(len({row["dataset"] for row in read_csv(REPORTS / study / "means.csv")})))
    talk = re.search(r"\S+ for pdfos\+pso-ofs. Of .* within 0.02", text("reports/pdfos-2012/tables.md"))
    generated |= figures(talk[0])
    assert figures(text("README.md")) and figures(text("README.md")) <= generated
