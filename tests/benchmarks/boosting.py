#!/usr/bin/python3
"""Races boosted-trees against default CatBoost and LightGBM, by CPU time on one thread.

FOLDER holds NAME.csv.gz for each row of its sources.tsv, which gives each table's name, label, positive and
numeric_looking_categories. Rows 4, 8, 12, ... are held out. Our time is that of the whole program, with reading and
the report; a peer's is that of fitting and scoring alone. CatBoost takes about a minute a table.
The exit status is 1 if a goal is missed.
"""
import argparse
import csv
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from race import HERE, ROOT, children_cpu

OURS, CATBOOST, LIGHTGBM, EQUAL_TREES = "boosted-trees", "CatBoost", "LightGBM", "LightGBM, equal trees"
Figures = dict[str, float]  # seconds, auc, ap and log_loss
Race = dict[str, Figures]  # by runner


def read_rows(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def split(source: Path, train: Path, test: Path) -> None:
    with gzip.open(source, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for path, held_out in ((train, False), (test, True)):
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *(row for i, row in enumerate(rows) if (i % 4 == 3) == held_out)])


def run_ours(program: Path, table: dict[str, str], train: Path, test: Path) -> Figures:
    categories = [f"--categorical={name}" for name in table["numeric_looking_categories"].split(",") if name]
    out = train.with_name("out")
    began = children_cpu()
    done = subprocess.run([str(program), "run", str(train), f"--holdout={test}", f"--target={table['label']}",
                           f"--positive={table['positive']}", *categories, "--allow=all", f"--classifier={OURS}",
                           "--metrics=auc,ap,log_loss", "-j", "1", "-o", str(out)], capture_output=True, text=True)
    seconds = children_cpu() - began
    if done.returncode != 0:
        sys.exit(done.stderr)
    facts = dict(fact.split("=") for fact in read_rows(out / "folds.csv")[0]["facts"].split(","))
    return {"seconds": seconds, "trees": float(facts["trees"]),
            **{row["metric"]: float(row["mean"]) for row in read_rows(out / "summary.csv")}}


def race(table: dict[str, str], options: argparse.Namespace) -> Race:
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.csv"), Path(folder, "test.csv")
        split(options.folder / f"{table['name']}.csv.gz", train, test)
        ours = run_ours(options.build / "bin/skewbench", table, train, test)
        lines = subprocess.check_output(
            [options.python, str(HERE / "boosting_peer.py"), str(train), str(test), table["label"], table["positive"],
             table["numeric_looking_categories"], str(int(ours["trees"]))], text=True).splitlines()
    return {OURS: ours, **{figures.pop("name"): figures for figures in map(json.loads, lines)}}


def goals(races: list[Race]) -> list[tuple[str, bool]]:
    def cpu_beside(peer: str) -> float:
        return sum(one[peer]["seconds"] for one in races) / sum(one[OURS]["seconds"] for one in races)

    loss = statistics.geometric_mean(one[OURS]["log_loss"] / one[CATBOOST]["log_loss"] for one in races)
    leads = [one[OURS]["auc"] - one[CATBOOST]["auc"] for one in races]
    return [(f"Log loss is {loss:.3f} times CatBoost's, as a geometric mean", loss <= 1),
            (f"The mean AUC differs from CatBoost's by {statistics.mean(leads):+.4f}", statistics.mean(leads) >= 0),
            (f"On the worst table it differs by {min(leads):+.4f}", min(leads) >= -0.012),
            (f"CatBoost takes {cpu_beside(CATBOOST):.3g} times our CPU", cpu_beside(CATBOOST) >= 10),
            (f"For as many trees, LightGBM takes {cpu_beside(EQUAL_TREES):.3g} times", cpu_beside(EQUAL_TREES) >= 1)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--python", required=True, help="an interpreter with catboost, lightgbm and scikit-learn")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--only", action="append", metavar="NAME", help="race this table alone; repeatable")
    options = parser.parse_args()

    print(f"Each cell is {OURS} / {CATBOOST} / {LIGHTGBM}.\n")
    print(f"| Table | AUC | Log loss | CPU seconds | Our trees | {EQUAL_TREES} |\n|---|---|---|---|--:|--:|")
    races = []
    for table in read_rows(options.folder / "sources.tsv", "\t"):
        if options.only and table["name"] not in options.only:
            continue
        races.append(one := race(table, options))
        cells = [" / ".join(format(one[runner][figure], form) for runner in (OURS, CATBOOST, LIGHTGBM))
                 for figure, form in (("auc", ".4f"), ("log_loss", ".4f"), ("seconds", ".2f"))]
        cells += [f"{one[OURS]['trees']:.0f}", f"{one[EQUAL_TREES]['seconds']:.2f} s"]
        print(f"| {table['name']} | {' | '.join(cells)} |", flush=True)
    outcomes = goals(races)
    print("", *(f"- {text}{'' if met else ', which misses the goal'}." for text, met in outcomes), sep="\n")
    return 0 if all(met for _, met in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
