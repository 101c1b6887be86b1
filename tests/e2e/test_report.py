"""The files of a report, read by the programs that people read them with."""
import html.parser
import os
import re
import shutil
import statistics
import subprocess
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from scipy import stats
from sklearn import metrics

from support import read_csv, skewbench, write_blobs

HOSTILE = "=a_b&c#1%<i>"
NAMES = [HOSTILE, "数据 данные ęé", "[x]{y}~^$'|`--", "set4", "set5", "set6", "set7", "set8"]
METHOD = "@m_&<b>"


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for number, name in enumerate(NAMES):
        path = write_blobs(folder / f"{name}.csv", seed=number, distance=1)
        path.write_text(path.read_text().replace("yes", HOSTILE))
    (folder / "study.toml").write_text(f"""
        data = ["*.csv"]
        metrics = ["auc", "ap", "gmean", "f1", "mcc", "balanced_accuracy"]
        methods = ["svm", "{METHOD}", "smote+svm"]
        [samplers]
        none = {{}}
        smote = {{}}
        [classifiers]
        svm = {{}}
        "{METHOD}" = {{ use = "svm", weight = "balanced" }}
        """, encoding="utf-8")
    skewbench("run", folder / "study.toml", "-o", folder / "out")
    skewbench("report", folder / "out", "--scores", folder / "out/scores.csv")
    return folder / "out"


def grouped(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def test_metrics_equal_scikit_learns_on_the_exported_scores(results):
    cell = ("dataset", "method", "repeat", "fold")
    scores = grouped(read_csv(results / "scores.csv"), *cell)
    folds = read_csv(results / "folds.csv")
    assert len(folds) == len(scores) == len(NAMES) * 3 * 10
    for fold in folds[::7]:
        rows = scores[tuple(fold[column] for column in cell)]
        label, score, predicted = ([float(row[column]) for row in rows] for column in ("label", "score", "predicted"))
        assert [float(fold[name]) for name in ("auc", "ap", "f1", "mcc", "balanced_accuracy")] == pytest.approx([
            metrics.roc_auc_score(label, score), metrics.average_precision_score(label, score),
            metrics.f1_score(label, predicted), metrics.matthews_corrcoef(label, predicted),
            metrics.balanced_accuracy_score(label, predicted)])

    methods = grouped(folds, "dataset", "method")
    pages = [(results / name).read_text(encoding="utf-8") for name in ("tables.md", "report.html")]
    pages.append((results / "tables.tex").read_text(encoding="utf-8").replace("$\\pm$", "±"))
    for row in read_csv(results / "summary.csv"):
        values = [float(fold[row["metric"]]) for fold in methods[row["dataset"], row["method"]]]
        mean, sd = float(row["mean"]), float(row["sd"])
        assert (mean, sd, int(row["n"])) == pytest.approx((statistics.mean(values), statistics.stdev(values), 10))
        assert all(f"{abs(mean):.3f} ± {sd:.3f}" in page for page in pages)


def test_corrected_t_equals_its_formula(results):
    methods = grouped(read_csv(results / "folds.csv"), "dataset", "method")
    tests = [row for row in read_csv(results / "tests.csv") if row["test"] == "corrected-t" and row["metric"] == "ap"]
    assert len(tests) == len(NAMES) * 3
    for row in tests:
        pairs = zip(methods[row["dataset"], row["a"]], methods[row["dataset"], row["b"]])
        differences = [float(a["ap"]) - float(b["ap"]) for a, b in pairs]
        t = statistics.mean(differences) / (statistics.variance(differences) * (1 / 10 + 1 / 4)) ** 0.5
        assert (float(row["statistic"]), float(row["p"])) == pytest.approx((t, 2 * stats.t.sf(abs(t), 9)))


def test_a_part_of_a_study_is_reported_without_a_refit(results, tmp_path):
    folder = shutil.copytree(results, tmp_path / "out")
    done = skewbench("report", folder, "--methods", "smote*", "--methods", METHOD, "--datasets", NAMES[2],
                     "--datasets", "*t4", "--metrics", "tpr,auc", "--scores", tmp_path / "scores.csv")
    part = grouped(read_csv(folder / "summary.csv"), "dataset", "method", "metric")
    assert set(part) == {(dataset, method, metric) for dataset in (NAMES[2], "set4")
                         for method in ("'" + METHOD, "smote+svm") for metric in ("tpr", "auc")}
    whole = grouped(read_csv(results / "summary.csv"), "dataset", "method", "metric")
    assert all(rows == whole[key] for key, rows in part.items() if key[2] == "auc")
    assert set(grouped(read_csv(tmp_path / "scores.csv"), "dataset", "method")) == {key[:2] for key in part}
    assert re.search(r"To train \S+ on all rows of set4.*\s+.* --dataset set4 --method '?\S+", done.stdout)

    assert 'Did you mean "smote+svm"?' in skewbench("report", folder, "--methods", "smot+svm", status=2).stderr
    assert 'no data set matches "sets"' in skewbench("report", folder, "--datasets", "sets", status=2).stderr
    assert 'Did you mean "gmean"?' in skewbench("report", folder, "--metrics", "gmaen", status=2).stderr
    assert "every setting" in skewbench("report", folder, "--metrics", "sweep_auc", status=2).stderr
    skewbench("report", folder)
    assert (folder / "tables.md").read_bytes() == (results / "tables.md").read_bytes()


def test_no_csv_cell_opens_as_a_formula(results):
    for name in ("summary.csv", "folds.csv", "tests.csv", "scores.csv"):
        cells = {cell for row in read_csv(results / name) for cell in row.values()}
        assert {"'" + HOSTILE, "'" + METHOD} <= cells
        for cell in cells:
            if cell.startswith(("=", "+", "-", "@")):
                float(cell)


def test_figures_are_well_formed_and_keep_names_as_text(results):
    texts = {}
    for path in (results / "figures").glob("*.svg"):
        texts[path.stem] = {node.text for node in ElementTree.parse(path).iterfind(".//{*}text")}
        assert METHOD in texts[path.stem]
    assert {"roc", "precision-recall", "quality-time", "ranks-gmean"} <= set(texts)
    assert set(NAMES) <= texts["roc"]


def test_latex_compiles_with_booktabs_and_graphicx_alone(results, tmp_path):
    shutil.copy(results / "tables.tex", tmp_path)
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
                                        r"\input{tables}\skewbenchprotocol\listoftables\end{document}")
    for _ in range(2):  # the second pass reads the captions back
        done = subprocess.run([tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"],
                              cwd=tmp_path, capture_output=True, errors="replace", timeout=300)
        assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout and "Float too large" not in done.stdout
    captions = re.findall(r"numberline \{(\d+)\}(.*)", (tmp_path / "paper.lot").read_text(errors="replace"))
    assert int(captions[-1][0]) == sum("(continued)" not in text for _, text in captions)


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses |= {value for name, value in attributes if name in ("href", "src")}

    def handle_data(self, data):
        self.texts.append(data)


def test_html_opens_in_chromium_without_errors_or_requests(results, tmp_path):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path}", "--enable-logging=stderr"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run([tool("chromium"), *flags, "--dump-dom", (results / "report.html").as_uri()],
                          capture_output=True, encoding="utf-8", errors="replace", timeout=300)
    # The page's security policy turns any request into an error on the console.
    assert "default-src 'none'" in done.stdout and ":CONSOLE" not in done.stderr
    page = Page(done.stdout)
    assert not page.tags & {"script", "b", "img", "iframe"}
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert {METHOD, *NAMES} <= set(page.texts)
    assert re.search("<h2[^>]*>([^<]*)", done.stdout)[1] == "Verdict"


def test_pdf_converts_every_figure_and_a_rerun_changes_nothing(results, tmp_path):
    tool("rsvg-convert")
    folder = shutil.copytree(results, tmp_path / "out")
    refused = skewbench("report", folder, "--pdf", status=2, env={**os.environ, "PATH": str(tmp_path)})
    assert "rsvg-convert" in refused.stderr

    skewbench("report", folder, "--pdf")
    for svg in (folder / "figures").glob("*.svg"):
        assert svg.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    skewbench("report", folder, "--pdf")
    assert before == {path: path.read_bytes() for path in folder.rglob("*.*")}
