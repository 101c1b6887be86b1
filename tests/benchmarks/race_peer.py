"""The Python side of the race: prints the mean G-mean over the outer folds of each file.

Its arguments are the number of workers, the number of outer folds, and the files.
"""
import functools
import sys
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC


def read(path: Path) -> tuple[Any, Any]:
    """Satimage, or a KEEL file whose rare class is called positive."""
    lines = [line for line in path.read_text().splitlines() if line.strip() and not line.startswith("@")]
    rows = [line.split(",") for line in (lines[1:] if path.suffix == ".csv" else lines)]
    x = np.array([row[:-1] for row in rows], dtype=float)
    return x, np.array([row[-1].strip() in ("positive", "damp grey soil") for row in rows], dtype=int)


def positives_after(rate: int, y: Any) -> dict[int, int]:
    return {1: (1 + rate) * int(y.sum())}


def gmean(path: Path, workers: int, folds: int) -> float:
    x, y = read(path)
    pipeline = Pipeline([("scale", MinMaxScaler()), ("smote", SMOTE(random_state=1)), ("svm", SVC())])
    grid = {"smote__sampling_strategy": [functools.partial(positives_after, rate) for rate in (1, 3)],
            "svm__C": [1, 10, 100], "svm__gamma": [0.5, 2, 8]}
    metric = functools.update_wrapper(functools.partial(geometric_mean_score, average="binary"), geometric_mean_score)
    search = GridSearchCV(pipeline, grid, scoring=make_scorer(metric), n_jobs=workers, error_score="raise",
                          cv=StratifiedKFold(3, shuffle=True, random_state=1))
    outer = StratifiedKFold(folds, shuffle=True, random_state=1).split(x, y)
    return float(np.mean([search.fit(x[train], y[train]).score(x[test], y[test]) for train, test in outer]))


if __name__ == "__main__":
    for name in sys.argv[3:]:
        print(gmean(Path(name), int(sys.argv[1]), int(sys.argv[2])))
