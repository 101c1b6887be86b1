"""The section as a journal's class sets it: in one column and in two."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import manual
from support import read_csv, skewbench, write_blobs

ELSEVIER = r"\documentclass[review,12pt]{elsarticle}"
# The class's own page numbers and small capitals are under 7 pt.
IEEE = r"\documentclass[journal]{IEEEtran}\pagestyle{empty}\AtBeginDocument{\let\scshape\relax}"


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def tools():
    for tool in "pdflatex", "bibtex", "rsvg-convert", "pdftocairo":
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if subprocess.run(["kpsewhich", "elsarticle.cls", "IEEEtran.cls", "ptmr7t.tfm"], capture_output=True).returncode:
        pytest.skip("the journals' classes are not installed")


def smallest_type(pdf):
    """In points, as placed. pdftohtml rounds sizes, so the pages are first made ten times as large."""
    width, height = re.search(r"Page size: +([\d.]+) x ([\d.]+)", run("pdfinfo", pdf)).groups()
    run("pdftocairo", "-pdf", "-expand", "-paperw", f"{10 * float(width):.0f}", "-paperh", f"{10 * float(height):.0f}",
        pdf, "large.pdf")
    sizes = re.findall(r'<fontspec id="\d+" size="(\d+)"', run("pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout",
                                                               "large.pdf"))
    return min(map(int, sizes)) / 30


def check_pages():
    log = Path("paper.log").read_text(errors="replace")
    assert not re.search("Overfull|Float too large|multiply defined|is not there", log), log[-3000:]
    assert smallest_type("paper.pdf") >= 7
    return log.replace("\n", "")


def test_the_guide_leads_to_a_section_with_every_experiment():
    manual.follow("docs/guides/publish.md")
    log = check_pages()
    assert "undefined" not in log
    for figure in "plot", "condition-noise", "condition-thin", "vary-mine-noise":
        assert f"figures/{figure}.pdf" in log
    assert len({row["method"] for row in read_csv("results/main/summary.csv")}) >= 45
    text = " ".join(run("pdftotext", "paper.pdf", "-").split())
    for words in "by kind of data set", "Borderline", "At noise = 0.3, Jitter", "878–887", "10.1007/11538059_91":
        assert words in text
    assert Path("supplement.zip").exists()


def test_45_methods_on_30_sets_keep_to_the_page_and_to_7_pt():
    for number in range(30):
        write_blobs(f"ecoli-0-1-4-7_vs_2-3-5-{number}.csv", positives=8 + number, negatives=40, seed=number)
    samplers = "".join(f'borderline-under-{number} = {{ use = "random-under", rate = "{number + 5}:20" }}\n'
                       for number in range(14))
    Path("study.toml").write_text(f"""
        data = ["*.csv"]
        split = {{ folds = 2, repeats = 1 }}
        metrics = ["gmean", "auc"]
        control = "borderline-under-3"
        [samplers]
        none = {{}}
        {samplers}
        [classifiers]
        knn = {{}}
        logistic = {{}}
        tree = {{}}
        """)
    skewbench("run", "study.toml", "-o", "out")
    means = {(row["dataset"], row["method"]): float(row["mean"]) for row in read_csv("out/summary.csv")
             if row["metric"] == "auc"}
    row = re.search(r"^ecoli.*-29 & (.*) \\\\", Path("out/tables/auc-knn.tex").read_text(), re.M)[1]
    methods = ["knn", *(f"borderline-under-{number}+knn" for number in range(14))]
    assert [float(cell) for cell in re.findall(r"\d\.\d+", row)] == pytest.approx(
        [means["ecoli-0-1-4-7_vs_2-3-5-29", method] for method in methods], abs=6e-4)

    body = "".join(rf"\input{{out/{name}}}" for name in ("section", "tables/auc", "tables/auc-knn-sd"))
    body += r"\end{document}"
    for start in ELSEVIER, IEEE:
        Path("paper.aux").unlink(missing_ok=True)
        Path("paper.tex").write_text(start + r"\usepackage{booktabs,graphicx}\begin{document}" + body)
        run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper")
        assert "figures/ranks-gmean-knn.pdf" in check_pages()
        # No row is lost where a table is cut: each is in the 4 tables of the section, and in the parts of the others.
        text = run("pdftotext", "paper.pdf", "-")
        counts = {len(re.findall(rf"2-3-5-{number}\b", text)) for number in range(8, 30)}
        assert len(counts) == 1 and counts.pop() >= 6
