#!/usr/bin/env python3
"""Times four estimators beside the classes that they can replace: estimators.py [FILE.csv POSITIVE]...

It needs the package, which in a build is found with PYTHONPATH=build/python. A file has a header, numeric columns and
then the label; the default is the bundled Satimage and Spam. Both sides run on one thread, on the same
scaled rows. A classifier is fitted to four fifths and scores the rest. The time is the least CPU time of three runs.
"""
import resource
import sys
import time
from pathlib import Path
from typing import Any, Callable

import imblearn
import numpy as np
import pandas as pd
import sklearn
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import skewbench as sb

RUNS = 3


def pairs(features: int) -> list[tuple[Any, Any]]:
    return [(sb.classifier("svm", gamma=1 / features), SVC(gamma=1 / features)),
            (sb.classifier("forest", random_state=0), RandomForestClassifier(random_state=0)),
            (sb.classifier("balanced-forest", random_state=0), BalancedRandomForestClassifier(random_state=0)),
            (sb.sampler("enn"), EditedNearestNeighbours())]


def cpu_seconds() -> float:
    """With those of the processes in which long fits run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(RUNS):
        start = cpu_seconds()
        result = work()
        times.append(cpu_seconds() - start)
    return min(times), result


def measure(estimator: Any, X: Any, y: Any) -> tuple[float, str]:
    """Seconds, and a figure that shows that both sides did the same job."""
    if hasattr(estimator, "fit_resample"):
        seconds, (_, kept) = timed(lambda: estimator.fit_resample(X, y))
        return seconds, f"{len(kept)} rows"
    train_X, test_X, train_y, test_y = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    score = getattr(estimator, "decision_function", lambda rows: estimator.predict_proba(rows)[:, 1])
    seconds, (_, scores) = timed(lambda: (estimator.fit(train_X, train_y), score(test_X)))
    return seconds, f"AUC {roc_auc_score(test_y, scores):.3f}"


def main() -> None:
    bundled = Path(sb.__file__).parent / "share/skewbench/datasets"
    words = sys.argv[1:] or [str(bundled / "satimage.csv"), "damp grey soil", str(bundled / "spam.csv"), "spam"]
    print(f"scikit-learn {sklearn.__version__}, imbalanced-learn {imblearn.__version__}\n")
    print("| Data | Class | Beside | Ours | Theirs | Ratio | Result, ours / theirs |\n|---|---|---|--:|--:|--:|---|")
    for file, positive in zip(words[::2], words[1::2], strict=True):
        table = pd.read_csv(file)
        X = np.ascontiguousarray(scale(table.iloc[:, :-1].to_numpy(dtype=float)))
        y = (table.iloc[:, -1].astype(str) == positive).to_numpy(dtype=int)
        for ours, theirs in pairs(X.shape[1]):
            with threadpool_limits(1):
                (our_time, our_result), (their_time, their_result) = measure(ours, X, y), measure(theirs, X, y)
            print(f"| {Path(file).stem} | `{type(ours).__name__}` | `{type(theirs).__name__}` "
                  f"| {1e3 * our_time:.1f} ms | {1e3 * their_time:.0f} ms | {their_time / our_time:.1f}× "
                  f"| {our_result} / {their_result} |", flush=True)


if __name__ == "__main__":
    main()
