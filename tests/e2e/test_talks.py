"""The study files of the two talks."""
import re
import tomllib

import pytest

from support import SOURCE, read_csv, shared, skewbench

REPORTS = SOURCE / "reports"
STUDIES = ["pdfos-2012", "pdfos-2012-nested", "beta-kernel-2010"]

# What a separate implementation in NumPy gets, as means over 20 repeats (2012) and 100 draws (2010).
HABERMAN = {
    "loo-auc-ofs": {"sweep_auc": 0.667, "gmean": 0.626, "f1": 0.483},
    "kmeans-wlse": {"sweep_auc": 0.672, "gmean": 0.627, "f1": 0.484},
    "smote+pso-ofs": {"sweep_auc": 0.655, "gmean": 0.638, "f1": 0.494},
    "pdfos+pso-ofs": {"sweep_auc": 0.663, "gmean": 0.648, "f1": 0.502},
}
SPAM = {
    "beta-kernel": {"tpr": 0.864, "tnr": 0.897},
    "weighted-svm": {"tpr": 0.867, "tnr": 0.935},
    "svm": {"tpr": 0.851, "tnr": 0.942},
}


def study_text(name):
    return (REPORTS / f"{name}.toml").read_text()


def run_and_compare(text, expected, margin):
    with open("part.toml", "w") as file:
        file.write(text.replace('"published/', f'"{REPORTS}/published/'))
    skewbench("run", "part.toml", "-o", "out")
    means = {(row["method"], row["metric"]): float(row["mean"]) for row in read_csv("out/summary.csv")}
    for method, figures in expected.items():
        for metric, figure in figures.items():
            assert means[method, metric] == pytest.approx(figure, abs=margin), (method, metric)


@pytest.mark.parametrize("name", STUDIES)
def test_the_study_file_passes_a_dry_run(name, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_DATA", str(shared("data/mirror")))
    plan = skewbench("run", REPORTS / f"{name}.toml", "--dry-run").stdout.splitlines()
    assert {entry["name"] for entry in tomllib.loads(study_text(name))["data"]} - set(plan) <= {"adi", "tornado"}


@pytest.mark.parametrize("name, bundled, missing", [(STUDIES[0], "satimage", "pima"), (STUDIES[1], "glass", "yeast5"),
                                                    (STUDIES[2], "spam", "colon")])
def test_offline_the_study_plans_its_bundled_sets_and_names_the_others(name, bundled, missing):
    done = skewbench("run", REPORTS / f"{name}.toml", "--dry-run", status=1)
    assert bundled in done.stdout.splitlines()
    assert f"{missing}: missing" in done.stderr


def test_the_2012_lists_hold_every_published_best_value():
    entries = {entry["name"]: entry for entry in tomllib.loads(study_text("pdfos-2012"))["data"]}
    for row in read_csv(REPORTS / "published/pdfos-2012.csv"):
        entry = entries[row["dataset"]]
        assert set(row["best_at"].split()) <= {*entry["rate"], *map(str, entry["weight"])}, row


def test_the_two_2012_studies_differ_in_protocol_alone():
    published, nested = (tomllib.loads(study_text(name)) for name in STUDIES[:2])
    assert {key for key in published | nested if published[key] != nested[key]} == {"title", "scale", "tune", "metrics"}


def test_haberman_lands_near_the_reference_figures_of_2012():
    head, *entries = study_text("pdfos-2012").split("[[data]]")
    run_and_compare(head + "[[data]]" + next(entry for entry in entries if '"haberman"' in entry), HABERMAN, 0.03)


def test_spam_lands_near_the_reference_figures_of_2010():
    text = re.sub(r'(?m)^ *\{ name = "(?!spam).*\n', "", study_text("beta-kernel-2010"))
    run_and_compare(text.replace("repeats = 100", "repeats = 20"), SPAM, 0.05)
