"""The figures of the README and of the study's page, against the generated files under reports/."""
import re
import subprocess
import sys
from pathlib import Path

from support import SOURCE, read_csv

REPORTS = SOURCE / "reports"


def text(path):
    return (SOURCE / path).read_text(encoding="utf-8")


def rows(path, heading=""):
    """The cells of the table rows below a heading, up to the next."""
    section = text(path).partition(heading)[2].partition("\n## ")[0] if heading else text(path)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in section.splitlines() if line.startswith("| ")]


def questions():
    """For each metric and baseline: the rivals, and those ahead over the sets and over the sources."""
    found = rows("reports/keel-100/tables.md", "## Questions 1")[2:]
    return {(metric, baseline): (rivals, *ahead.split(" / ")) for metric, baseline, _, rivals, ahead, _ in found}


def test_the_studys_tables_follow_from_its_summary():
    subprocess.run(["cp", "-r", REPORTS / "keel-100", "again"], check=True)
    Path("again/tables.md").unlink()
    subprocess.run([sys.executable, REPORTS / "keel_100.py", "-o", "again"], check=True)
    assert Path("again/tables.md").read_text() == text("reports/keel-100/tables.md")


def figures(prose):
    """The numbers in a page's own sentences, however those are worded."""
    return set(re.findall(r"\d+(?:\.\d+)?×?", re.sub(r"(?s)```.*?```|(?<=\])\(.*?\)|x86-64", "", prose)))


def test_every_figure_in_the_readme_is_that_of_a_generated_file():
    races = [row for name in ("races", "scale") for row in rows(f"reports/timing/{name}.md") if row[4:]]
    generated = {figure for row in races for figure in figures(f"{row[0]} {row[4]}")}
    generated.add(str(len({row["dataset"] for row in read_csv(REPORTS / "keel-100/summary.csv")})))
    generated |= {count for answer in questions().values() for count in answer[:2]}
    talk = re.search(r"\S+ for pdfos\+pso-ofs. Of .* within 0.02", text("reports/pdfos-2012/tables.md"))
    generated |= figures(talk[0])
    assert figures(text("README.md")) and figures(text("README.md")) <= generated


def test_the_studys_page_answers_in_its_first_ten_lines_as_its_tables_do():
    opening = figures(" ".join(text("docs/keel-100.md").splitlines()[:10]))
    for name in "svm", "xgboost", "forest":
        assert set(questions()["G-mean", f"weighted-{name}"]) <= opening
    assert {ahead for (metric, baseline), (_, ahead, _) in questions().items()
            if metric != "G-mean" or "threshold" in baseline} == {"0"}
    before = [row for row in rows("reports/keel-100/tables.md", "## Question 3") if row[0] == "Brier, before"]
    assert all(row[5].startswith(row[3] + " /") for row in before)
    smote, weights = rows("reports/keel-100/tables.md", "## Question 4")[2:4]
    assert figures(" ".join([before[0][7], before[1][7], weights[2], smote[2]])) <= opening
