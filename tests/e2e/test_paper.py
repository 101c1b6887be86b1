"""A control, the tests behind it, and the files that go into a paper."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from support import read_csv, skewbench, write_blobs

LONG = "a_very_long_name_" * 7


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def compile_paper(body):
    Path("paper.tex").write_text(r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
                                 + body + r"\end{document}", encoding="utf-8")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"],
                              capture_output=True, errors="replace", timeout=300)
        assert done.returncode == 0, done.stdout[-2000:]
    assert not re.search("Overfull|Float too large|multiply defined|Reference .* undefined", done.stdout), done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    for number in range(9):
        write_blobs(folder / f"set{number}.csv", positives=12 + 3 * number, seed=number, distance=0.9)
    (folder / "study.toml").write_text(f"""
        data = ["*.csv"]
        split = {{ folds = 4, repeats = 1 }}
        metrics = ["gmean", "cost@5"]
        [samplers]
        none = {{}}
        smote = {{}}
        {LONG} = {{ use = "random-under" }}
        [classifiers]
        logistic = {{}}
        "近邻" = {{ use = "knn" }}
        """, encoding="utf-8")
    skewbench("run", folder / "study.toml", "-o", folder / "out")
    return folder / "out"


def signed_rank_chances(differences, rope):
    """By the definition, over all pairs."""
    z = np.append(0, differences)
    weights = np.random.default_rng(0).dirichlet([0.5] + [1] * len(differences), 40000)
    pairs = (z[:, None] + z) / 2
    mass = [((weights @ region) * weights).sum(1) for region in (pairs > rope, abs(pairs) <= rope, pairs < -rope)]
    return np.bincount(np.argmax(mass, 0), minlength=3) / len(weights)


def test_the_controls_tests_agree_with_scipy_and_the_definition(study):
    said = skewbench("report", study, "--control", "smote", "--rope", "0.0207", "-o", "out").stdout
    assert "with the same classifier" in " ".join(said.split()) and "To train" not in said
    tests = read_csv("out/tests.csv")
    summary = read_csv("out/summary.csv")
    for metric, sign in ("gmean", 1), ("cost@5", -1):
        def means(method):
            return np.array([float(row["mean"]) for row in summary
                             if [row["method"], row["metric"]] == [method, metric]])

        ours = [row for row in tests if (row["metric"], row["a"]) == (metric, "smote+logistic")]
        pairs = sorted((row for row in ours if row["test"] == "control-wilcoxon"), key=lambda row: float(row["p"]))
        assert {row["b"] for row in pairs} == {"logistic", f"{LONG}+logistic"}
        low, high = (float(row["p"]) for row in pairs)
        holm = np.minimum(1, [2 * low, max(2 * low, high)])
        assert [float(row["p_adjusted"]) for row in pairs] == pytest.approx(holm)
        for row in pairs:
            leads = (sign * (means(row["a"]) - means(row["b"]))).round(12)
            kept = leads[leads != 0]
            ranks = stats.rankdata(abs(kept)) * np.sign(kept)
            exact = stats.permutation_test([ranks], np.sum, permutation_type="samples")
            assert float(row["p"]) == pytest.approx(exact.pvalue)
            chances = [float(one["statistic"]) for one in ours
                       if one["test"].startswith("bayes-") and one["b"] == row["b"]]
            assert chances == pytest.approx(signed_rank_chances(leads, 0.0207), abs=0.02)


def test_on_one_data_set_the_chances_are_the_correlated_ts(study):
    skewbench("report", study, "--control", "logistic", "--datasets", "set3", "-o", "out")
    folds = read_csv("out/folds.csv")
    a, b = (np.array([float(row["cost@5"]) for row in folds if row["method"] == name])
            for name in ("logistic", "smote+logistic"))
    posterior = stats.t(3, (b - a).mean(), (b - a).std(ddof=1) * (1 / 4 + 1 / 3) ** 0.5)
    found = {row["test"]: float(row["statistic"]) for row in read_csv("out/tests.csv")
             if (row["metric"], row["a"], row["b"]) == ("cost@5", "logistic", "smote+logistic")}
    assert [found["bayes-better"], found["bayes-worse"]] == pytest.approx([posterior.sf(0.01), posterior.cdf(-0.01)])
    assert 'Did you mean "smote"?' in skewbench("report", study, "--control", "smot", "-o", "out", status=2).stderr


def test_means_by_imbalance_ratio_are_those_of_the_summary(study):
    skewbench("report", study, "--methods", "smote*", "-o", "out")
    page = Path("out/tables.md").read_text(encoding="utf-8")
    means = [float(row["mean"]) for row in read_csv(study / "summary.csv")
             if (row["method"], row["metric"]) == ("smote+logistic", "gmean")]
    table = page.split("### G-mean by imbalance ratio")[1].split("##")[0].replace("*", "")
    row = re.search(r"^\| smote\+logistic \|(.*)", table, re.M)[1].split("|")
    thirds = [np.mean(means[at:at + 3]) for at in (6, 3, 0)]
    assert [float(cell) for cell in row[:6:2]] == pytest.approx(thirds, abs=6e-4)
    assert "IR 2.2–2.7" in table and "| Mean rank |" in page and "Run time" not in page


def test_two_studies_with_long_and_foreign_names_go_into_one_paper(study):
    need("pdflatex")
    skewbench("report", study, "--control", LONG, "-o", "one")
    skewbench("report", study, "-o", "two")
    assert Path("two/figures/ranks-gmean-近邻.svg").exists()
    files = [*Path().glob("*/section.tex"), *Path().glob("*/tables/*.tex")]
    assert {"times", "imbalance", "control-gmean", "cost-5"} <= {file.stem for file in files}
    compile_paper("".join(rf"\input{{{file}}}\clearpage" for file in files))


def test_a_changed_report_keeps_the_paper_compiling(study):
    need("rsvg-convert")
    change = ["report", study, "--datasets", "set1", "--methods", "*logistic", "-o", "out"]
    skewbench(*change, "--datasets", "set2", "--pdf")
    before = {path.name: path.read_bytes() for path in Path("out/figures").glob("*.pdf")}
    said = skewbench(*change, env={**os.environ, "PATH": "/nowhere"}).stderr
    assert "earlier results" in said and "install rsvg-convert" in said
    assert before == {path.name: path.read_bytes() for path in Path("out/figures").glob("*.pdf")}

    said = skewbench(*change).stderr
    assert "ranks-gmean.pdf" in said and "roc.pdf" not in said
    assert Path("out/figures/roc.pdf").read_bytes() != before["roc.pdf"]
    assert Path("out/figures/ranks-gmean.pdf").read_bytes() == before["ranks-gmean.pdf"]


def test_a_report_elsewhere_only_reads_the_results_and_their_shards():
    write_blobs("blobs.csv")
    for shard in "1/2", "2/2":
        skewbench("run", "blobs.csv", "--classifier", "knn", "--shard", shard, "-o", "kept")
    before = {path: path.read_bytes() for path in Path("kept").iterdir()}
    skewbench("report", "kept", "-o", "out", "--scores", "scores.csv")
    assert before == {path: path.read_bytes() for path in Path("kept").iterdir()}
    assert not list(Path("out").glob("*.db"))
    skewbench("report", "kept")
    assert Path("out/summary.csv").read_bytes() == Path("kept/summary.csv").read_bytes()
