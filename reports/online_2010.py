#!/usr/bin/env python3
"""The online-learning table of the 2010 talk on the beta kernel, on Satimage since Tornado is not public.

    python3 reports/online_2010.py [--program build/bin/skewbench] [-o reports/online-2010]
"""
import argparse
import csv
import random
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SEED = 1
POSITIVE = "damp grey soil"
BATCHES, BATCH_ROWS, TUNING_ROWS = 10, 100, 1000
SHOWN = (1, 2, 3, 5, 10)
SETTINGS = (("weighted", 1.0, 1.0), ("weighted", 0.7, 9.3), ("plain", 0.7, 9.3))
WIDTHS = "/".join(f"{2 ** (half / 2):.4g}" for half in range(-10, 5))  # those of beta-kernel-2010.toml

Posteriors = dict[tuple[int, int], list[tuple[float, float]]]  # for a class and a batch, each setting's alpha and beta


class Experiment:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder, self.model = program, folder, str(folder / "online.model")
        self.header, *self.rows = (HERE.parent / "datasets/satimage.csv").read_text().splitlines()
        self.order = list(range(len(self.rows)))
        random.Random(SEED).shuffle(self.order)
        unused = self.order[BATCHES * BATCH_ROWS + TUNING_ROWS:]
        self.watched = [next(i for i in unused if self.is_positive(i) == label) for label in (False, True)]

    def is_positive(self, index: int) -> bool:
        return self.rows[index].rsplit(",", 1)[1] == POSITIVE

    def batch(self, number: int) -> list[int]:
        return self.order[(number - 1) * BATCH_ROWS:number * BATCH_ROWS]

    def file_of(self, indices: list[int]) -> str:
        path = self.folder / "rows.csv"
        path.write_text("\n".join([self.header] + [self.rows[i] for i in indices]) + "\n")
        return str(path)

    def run(self, *arguments: str) -> str:
        done = subprocess.run([str(self.program), *arguments], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def fit(self, indices: list[int], parameters: str) -> str:
        return self.run("fit", self.file_of(indices), "--target", "classes", "--positive", POSITIVE, "--seed",
                        str(SEED), "--classifier", f"beta-kernel:{parameters},threshold=0,calibrate=none",
                        "-o", self.model)

    def tune_width(self) -> str:
        said = self.fit(self.order[BATCHES * BATCH_ROWS:][:TUNING_ROWS], f"width={WIDTHS}")
        return str(re.findall(r"width=([0-9.]+)", said)[0])

    def learn(self, width: str) -> Posteriors:
        posteriors: Posteriors = {(label, 0): [(a, b) for _, a, b in SETTINGS] for label in (0, 1)}
        for likelihood, alpha, beta in SETTINGS:
            rule = "per-batch" if likelihood == "weighted" else likelihood  # the talk's batches bring their own factors
            self.fit(self.batch(1), f"width={width},likelihood={rule},alpha={alpha},beta={beta}")
            for number in range(1, BATCHES + 1):
                if number > 1:
                    self.run("update", self.model, self.file_of(self.batch(number)))
                if number not in SHOWN:
                    continue
                lines = self.run("predict", self.model, self.file_of(self.watched)).splitlines()
                for label, row in enumerate(csv.DictReader(lines)):
                    posteriors.setdefault((label, number), []).append((float(row["alpha"]), float(row["beta"])))
        return posteriors


def table(posteriors: Posteriors, label: int) -> str:
    names = "".join(f" {likelihood} ({a:g}, {b:g}): α | β | mean |" for likelihood, a, b in SETTINGS)
    text = f"| After batch |{names}\n|---|{'--:|' * 3 * len(SETTINGS)}\n"
    for number in (0, *SHOWN):
        cells = "".join(f" {a:.2f} | {b:.2f} | {a / (a + b):.3f} |" for a, b in posteriors[label, number])
        text += f"| {number or 'prior'} |{cells}\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parent / "build/bin/skewbench")
    parser.add_argument("-o", "--output", type=Path, default=HERE / "online-2010")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        experiment = Experiment(given.program, Path(folder))
        width = experiment.tune_width()
        posteriors = experiment.learn(width)
    counts = ", ".join(str(sum(map(experiment.is_positive, experiment.batch(n + 1)))) for n in range(BATCHES))

    given.output.mkdir(parents=True, exist_ok=True)
    (given.output / "README.md").write_text(f"""# Online learning, as in the 2010 talk

Made by `python3 reports/online_2010.py`. The talk's Tornado data (7% positive) is not public, so this uses Satimage
(9.7% "{POSITIVE}"), and its figures cannot be compared with the talk's one by one. The priors, likelihoods and
batch size are the talk's.

The rows are shuffled with seed {SEED}. The first {BATCHES * BATCH_ROWS} make {BATCHES} batches, whose positives number
{counts}. `fit` takes the first batch, which fixes the scaling, and `update` takes each of the
others. The next {TUNING_ROWS} rows serve only to tune the width on G-mean, which gives {width}. The two rows shown are
the first of each class after those, so no model has seen them.

## A negative row (row {experiment.watched[0] + 1} of the file)

{table(posteriors, 0)}
## A positive row (row {experiment.watched[1] + 1})

{table(posteriors, 1)}""", encoding="utf-8")


if __name__ == "__main__":
    main()
