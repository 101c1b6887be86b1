#!/usr/bin/env python3
"""Answers the questions of keel-100.toml, large-tables.toml or many-classes.toml, by the tests that they state.

From a study's result folder it writes means.csv, and from that tables.md. Without a result folder it only writes the
tables again. It needs pandas and SciPy.
"""
import argparse
import json
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special, stats

HERE = Path(__file__).resolve().parent
LEARNERS = ["svm", "forest", "boosted-trees"]
ENSEMBLES = ["balanced-forest", "rusboost", "easy-ensemble", "self-paced"]
LOG_ODDS = ["*forest", "*boosted-trees", "self-paced"]
METRICS = {"gmean": "G-mean", "ap": "Average precision", "brier_before": "Brier, before", "brier": "Brier, after"}
LEVEL = 0.05
MARGIN = 0.01  # a smaller gain counts as none


def squared_errors(rows: pd.DataFrame) -> pd.Series:
    if "score" in rows:
        return (special.expit(rows["score"]) - rows["label"].astype(int)) ** 2
    scores = rows.filter(regex="^score_")  # empty for the classes of other data sets
    truth = ("score_" + rows["label"]).to_numpy()[:, None] == scores.columns.to_numpy()
    probabilities = special.softmax(scores.fillna(-np.inf).to_numpy(), axis=1)
    return pd.Series(((probabilities - truth) ** 2).sum(axis=1), rows.index)


def brier_before(program: str, results: Path) -> pd.Series:
    """Calibration leaves the stored scores as they were, and these methods' scores are log-odds."""
    cell = ["dataset", "method", "repeat", "fold"]
    with tempfile.TemporaryDirectory() as folder:
        scores = Path(folder, "scores.csv")
        done = subprocess.run([program, "report", results, "-o", Path(folder, "report"), "--scores", scores,
                               *(f"--methods={pattern}" for pattern in LOG_ODDS)], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        chunks = pd.read_csv(scores, dtype={"label": str, "predicted": str}, chunksize=100_000)
        sums = [rows.assign(error=squared_errors(rows)).groupby(cell)["error"].agg(["sum", "count"]) for rows in chunks]
    cells = pd.concat(sums).groupby(cell).sum()
    return (cells["sum"] / cells["count"]).groupby(["dataset", "method"]).mean()


def sources_of(results: Path) -> dict[str, str]:
    """As in the program's reports, the source that a study gives a data set goes before the catalogue's."""
    catalogue = pd.read_csv(HERE.parent / "datasets/catalogue.tsv", sep="\t", index_col="name")["source"].dropna()
    outline = json.loads(sqlite3.connect(results / "results.db").execute("SELECT outline FROM study").fetchone()[0])
    given = {one["name"]: Path(one["source"]).name for one in outline["datasets"] if one["source"]}  # a file has a path
    return {**catalogue, **given}


def measure(program: str, results: Path) -> pd.DataFrame:
    """A row for each source, data set and method, and a column for each metric."""
    summary = pd.read_csv(results / "summary.csv").replace({"metric": {"gmean@0.001": "gmean"}})
    if summary["mean"].isna().any():
        raise SystemExit(f"{results} has failed or missing cells. Run the study again.")
    means = summary.pivot(index=["dataset", "method"], columns="metric", values="mean")
    means = means.assign(brier_before=brier_before(program, results)).reset_index()
    means["source"] = means["dataset"].map(sources_of(results)).fillna(means["dataset"])
    return means[["source", "dataset", "method", *METRICS]]


def wilcoxon_holm(gains: pd.DataFrame) -> pd.Series:
    p = gains.round(12).apply(lambda gain: stats.wilcoxon(gain[gain != 0]).pvalue if gain.any() else 1.0).sort_values()
    return (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)


def hodges_lehmann(gains: pd.Series) -> pd.Series:
    """The median of the means of all pairs, and the range of shifts that Wilcoxon's exact test does not reject."""
    count = len(gains)
    pairs = np.sort(np.add.outer(gains.to_numpy(), gains.to_numpy())[np.triu_indices(count)]) / 2
    chances = np.ones(1)  # of each sum of ranks
    for rank in range(1, count + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    rejected = (chances.cumsum() <= LEVEL / 2).sum()
    return pd.Series({"gain": np.median(pairs), "low": pairs[rejected - 1], "high": pairs[-rejected]})


def contest(means: pd.DataFrame, metric: str, rivals: Sequence[str], baseline: str) -> pd.DataFrame:
    """A row for each rival, best first. A gain is positive where the rival is the better."""
    sets = means[metric][list(rivals)].sub(means[metric][baseline], axis=0) * (-1 if "brier" in metric else 1)
    sources = sets.groupby("source").mean()
    result = sources.apply(hodges_lehmann).T.assign(
        mean=sources.mean(), wins=(sources > 0).sum(), losses=(sources < 0).sum(), p=wilcoxon_holm(sources),
        ahead_over_sets=(sets.mean() > 0) & (wilcoxon_holm(sets) < LEVEL))
    result["ahead"] = (result["mean"] > 0) & (result["p"] < LEVEL)
    result["behind"] = (result["mean"] < 0) & (result["p"] < LEVEL)
    return result.sort_values("gain", ascending=False, kind="stable")


def overall(means: pd.DataFrame, metric: str) -> pd.Series:
    return means[metric].groupby("source").mean().mean()


def rivals_of(learner: str, means: pd.DataFrame, metric: str) -> list[str]:
    return [name for name in means[metric] if name.endswith("+" + learner) or name in ENSEMBLES]


def figure(value: float, metric: str, sign: str = "") -> str:
    return "" if np.isnan(value) else f"{value:{sign}.{4 if 'brier' in metric else 3}f}"


def gain(row: pd.Series, metric: str) -> str:
    return "{} ({} to {})".format(*(figure(row[name], metric, "+") for name in ("gain", "low", "high")))


def counts(result: pd.DataFrame) -> list[object]:
    return [len(result), result["ahead"].sum(), result["behind"].sum()]


DETAILS = ["Metric", "Baseline", "Rival", "Gain", "Mean gain", "Wins / losses", "p"]


def details(result: pd.DataFrame, metric: str, baseline: str) -> list[list[object]]:
    return [[METRICS[metric], baseline, name, gain(row, metric), figure(row["mean"], metric, "+"),
             f"{row['wins']} / {row['losses']}", "< 0.001" if row["p"] < 0.001 else f"{row['p']:.3f}"]
            for name, row in result.iterrows()]


def table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in [header, ["---"] * len(header), *rows]]
    return "\n".join([f"## {title}", "", note, "", *lines, ""])


def answer(result: pd.DataFrame) -> str:
    if result["ahead"].any():
        return "yes"
    return "no" if result["high"].max() < MARGIN else "open"


def decisions(means: pd.DataFrame, learners: Sequence[str]) -> tuple[str, list[list[object]]]:
    rows, every_rival = [], []
    for kind in ("weighted", "threshold"):
        for metric in ("gmean", "ap"):
            for learner in learners:
                baseline = f"{kind}-{learner}"
                result = contest(means, metric, rivals_of(learner, means, metric), baseline)
                rows.append([METRICS[metric], baseline, answer(result), *counts(result),
                             result["ahead_over_sets"].sum(), result.index[0], gain(result.iloc[0], metric)])
                every_rival += details(result, metric, baseline)
    return table("Questions 1 and 2: does any rival beat class weights, or a tuned threshold?",
                 f'"No" means that every interval ends below {MARGIN}. "Over sets" counts each data set as a source.',
                 ["Metric", "Baseline", "Answer", "Rivals", "Ahead", "Behind", "Ahead over sets", "Highest gain",
                  "Gain"], rows), every_rival


def probabilities(means: pd.DataFrame, learners: Sequence[str]) -> tuple[str, list[list[object]]]:
    rows, every_rival = [], []
    for metric in ("brier_before", "brier"):
        brier = overall(means, metric)
        for learner in (name for name in learners if name in brier):
            rivals = rivals_of(learner, means, metric) + [f"weighted-{learner}"]
            result = contest(means, metric, rivals, learner)
            ratios = (brier[rivals] / brier[learner]).agg(["min", "median", "max"])
            rows.append([METRICS[metric], learner, *counts(result), *(f"{ratio:.3f}" for ratio in ratios)])
            every_rival += details(result, metric, learner)
    return table("Question 3: the probabilities, before and after calibration",
                 "The rivals here include class weights. A ratio is a rival's mean over the plain learner's.",
                 ["Metric", "Baseline", "Rivals", "Ahead", "Behind", "Least ratio", "Median ratio", "Greatest ratio"],
                 rows), every_rival


def pdfos(means: pd.DataFrame) -> str:
    rows = []
    for metric in ("gmean", "ap"):
        sampled = [name for name in means[metric] if name.endswith("+pso-ofs")]
        for baseline in ("smote+pso-ofs", "weighted-pso-ofs", "threshold-pso-ofs"):
            result = contest(means, metric, [name for name in sampled if name != baseline], baseline)
            rows += details(result.loc[["pdfos+pso-ofs"]], metric, baseline)
    return table("Question 4: PDFOS before pso-ofs", "Holm's correction is over all the samplers.", DETAILS, rows)


def every_method(means: pd.DataFrame) -> str:
    methods = pd.DataFrame({metric: overall(means, metric) for metric in METRICS}).sort_values("gmean", ascending=False)
    rows = [[name, *(figure(row[metric], metric) for metric in METRICS)] for name, row in methods.iterrows()]
    return table("Every method", "Means over the sources.", ["Method", *METRICS.values()], rows)


def answers(measured: pd.DataFrame) -> str:
    means = measured.pivot(index=["source", "dataset"], columns="method").dropna(axis=1, how="all")
    learners = [name for name in LEARNERS if name in means["gmean"]]
    size = measured.nunique()
    opening = (f"# {size['method']} methods on {size['dataset']} data sets from {size['source']} sources\n\n"
               "Made by [keel_100.py](../keel_100.py) from [means.csv](means.csv). Each source counts once. A gain is\n"
               "Hodges and Lehmann's estimate, with its 95% interval, and is positive where the rival is the better.\n"
               "Each p is Wilcoxon's, after Holm's correction; the intervals are not corrected. A rival is ahead or\n"
               f"behind if its p is below {LEVEL}.\n")
    by_decisions, decision_rows = decisions(means, learners)
    by_probabilities, probability_rows = probabilities(means, learners)
    by_pdfos = [pdfos(means)] if "pso-ofs" in means["gmean"] else []
    every_rival = table("Every rival", "The tests behind questions 1 to 3.", DETAILS, decision_rows + probability_rows)
    return "\n".join([opening, by_decisions, by_probabilities, *by_pdfos, every_method(means), every_rival])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="?", type=Path, help="the folder of a finished run")
    parser.add_argument("--program", default=shutil.which("skewbench") or str(HERE.parent / "build/bin/skewbench"))
    parser.add_argument("-o", "--output", type=Path, help="default: a folder of the same name beside this script")
    options = parser.parse_args()
    output = options.output or HERE / (options.results.name if options.results else "keel-100")
    output.mkdir(parents=True, exist_ok=True)
    if options.results:
        measure(options.program, options.results).to_csv(output / "means.csv", index=False, float_format="%.6g")
    (output / "tables.md").write_text(answers(pd.read_csv(output / "means.csv")))


if __name__ == "__main__":
    main()
