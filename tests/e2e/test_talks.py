"""The study files of the two talks."""
import re
import tomllib
from collections import defaultdict
from itertools import combinations
from statistics import mean

import pytest

from support import SOURCE, read_csv, shared, skewbench

REPORTS = SOURCE / "reports"
STUDIES = ["pdfos-2012", "pdfos-2012-nested", "beta-kernel-2010", "pdfos-2012-repeats", "pdfos-2012-variants"]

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

# On Haberman the four methods score alike, so what their fits report must tell them apart. σ is the talk's.
HABERMAN_FACTS = {
    "loo-auc-ofs": {"nodes": pytest.approx(5, abs=2), "loo_auc": pytest.approx(0.7, abs=0.1)},
    "kmeans-wlse": {"nodes": 20},
    "smote+pso-ofs": {"nodes": pytest.approx(5, abs=2), "loo_error": pytest.approx(0.25, abs=0.1)},
    "pdfos+pso-ofs": {"nodes": pytest.approx(5, abs=2), "loo_error": pytest.approx(0.25, abs=0.1),
                      "sigma": pytest.approx(0.52, abs=0.03), "rank": 3},
}


def study_text(name):
    return (REPORTS / f"{name}.toml").read_text()


def measure(text):
    """Runs a study of one data set, and returns each method's mean metrics and facts."""
    with open("part.toml", "w") as file:
        file.write(text.replace('"published/', f'"{REPORTS}/published/'))
    skewbench("run", "part.toml", "-o", "out")
    values = defaultdict(lambda: defaultdict(list))
    for row in read_csv("out/summary.csv"):
        values[row["method"]][row["metric"]].append(float(row["mean"]))
    for row in read_csv("out/folds.csv"):
        for name, value in re.findall(r"(\w+)=([^,]+)", row["facts"]):
            values[row["method"]][name].append(float(value))
    return {method: {name: mean(each) for name, each in named.items()} for method, named in values.items()}


def near(reference, margin):
    return {method: {metric: pytest.approx(figure, abs=margin) for metric, figure in figures.items()}
            for method, figures in reference.items()}


def assert_matches_and_no_swap_does(found, expected):
    assert found == expected
    for a, b in combinations(expected, 2):
        assert found[a] != expected[b] and found[b] != expected[a], (a, b)


def gaps(study):
    """Each method's gaps to the published figures, from the committed summary."""
    def means(path):
        return {(row["dataset"], row["method"], row["metric"]): float(row["mean"]) for row in read_csv(path)
                if row["mean"]}

    theirs = means(REPORTS / f"published/{study}.csv")
    by_method = defaultdict(list)
    for key, ours in means(REPORTS / study / "summary.csv").items():
        if key in theirs:
            by_method[key[1]].append(ours - theirs[key])
    return by_method


@pytest.mark.parametrize("name", STUDIES)
def test_the_study_file_passes_a_dry_run(name, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_DATA", str(shared("data/mirror")))
    plan = skewbench("run", REPORTS / f"{name}.toml", "--dry-run").stdout.split()
    assert {entry["name"] for entry in tomllib.loads(study_text(name))["data"]} - set(plan) <= {"adi", "tornado"}


@pytest.mark.parametrize("name, bundled, missing", [(STUDIES[0], "satimage", "pima"), (STUDIES[1], "glass", "yeast5"),
                                                    (STUDIES[2], "spam", "colon")])
def test_offline_the_study_plans_its_bundled_sets_and_names_the_others(name, bundled, missing):
    done = skewbench("run", REPORTS / f"{name}.toml", "--dry-run", status=1)
    assert bundled in done.stdout.split()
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
    found = measure(head + "[[data]]" + next(entry for entry in entries if '"haberman"' in entry))
    expected = {method: figures | HABERMAN_FACTS[method] for method, figures in near(HABERMAN, 0.03).items()}
    assert_matches_and_no_swap_does(found, expected)


def test_spam_lands_near_the_reference_figures_of_2010():
    text = re.sub(r'(?m)^ *\{ name = "(?!spam).*\n', "", study_text("beta-kernel-2010"))
    found = {method: {rate: figures[rate] for rate in ("tpr", "tnr")} for method, figures in measure(text).items()}
    # Two standard errors of the difference between two means over 100 draws.
    assert_matches_and_no_swap_does(found, near(SPAM, 0.01))


def test_the_repeats_study_is_the_2012_study_with_more_repeats():
    published, repeated = (tomllib.loads(re.sub(r"repeats = \d+", "repeats = 1", study_text(name)))
                           for name in ("pdfos-2012", "pdfos-2012-repeats"))
    assert {key for key in published | repeated if published[key] != repeated[key]} == {"title", "data"}
    assert all(entry in published["data"] for entry in repeated["data"])


@pytest.mark.parametrize("study", ["pdfos-2012", "beta-kernel-2010"])
def test_the_manual_gives_the_gaps_of_the_committed_summaries(study):
    page = (SOURCE / "docs/reproducing.md").read_text().replace("−", "-")
    by_method = gaps(study)
    assert len(by_method) >= 3
    for method, each in by_method.items():
        close = sum(abs(gap) <= 0.02 for gap in each)
        assert f"| `{method}` | {mean(each):+.3f} | {mean(map(abs, each)):.3f} | {close} of {len(each)} |" in page


def test_the_manual_gives_the_gaps_of_the_variants():
    page = (SOURCE / "docs/reproducing.md").read_text().replace("−", "-")
    theirs = {(row["dataset"], row["metric"]): float(row["mean"])
              for row in read_csv(REPORTS / "published/pdfos-2012.csv") if row["method"] == "pdfos+pso-ofs"}
    by_method = defaultdict(list)
    for row in read_csv(REPORTS / "pdfos-2012-variants/summary.csv"):
        by_method[row["method"]].append(float(row["mean"]) - theirs[row["dataset"], row["metric"]])
    assert f"`pdfos+pso-ofs` is {mean(by_method.pop('pdfos+pso-ofs')):+.3f}" in page
    least, *others, greatest = sorted(map(mean, by_method.values()))
    assert len(others) == 4 and f"between {least:+.3f} and {greatest:+.3f}" in page
