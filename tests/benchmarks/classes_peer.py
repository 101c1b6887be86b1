"""The Python side of classes.py: classes_peer.py METHOD TABLE [HOLDOUT]

Without a holdout, the table's column `fold` gives the test rows. This prints a line of JSON, with the CPU seconds of
fitting and scoring on one thread, and the mean macro-F1.
"""
import collections
import json
import statistics
import sys
import time
import warnings
from typing import Any

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC


def smote_where_it_can(x: Any, y: Any) -> Any:
    """SMOTE as it stands raises an error on a class of five rows or fewer."""
    from imblearn.over_sampling import SMOTE
    sizes = {label: size for label, size in collections.Counter(y).items() if size > 1}
    return SMOTE(sampling_strategy=dict.fromkeys(sizes, max(sizes.values())), random_state=1,
                 k_neighbors=min(5, min(sizes.values()) - 1)).fit_resample(x, y)


def model_for(method: str) -> Any:
    if method == "forest":
        return RandomForestClassifier(random_state=1)
    if method == "boosted-trees":
        import catboost
        return catboost.CatBoostClassifier(thread_count=1, verbose=0, allow_writing_files=False)
    from imblearn import FunctionSampler
    from imblearn.pipeline import Pipeline
    steps = [("scale", MinMaxScaler()), ("smote", FunctionSampler(func=smote_where_it_can)), ("svm", SVC())]
    return GridSearchCV(Pipeline(steps), {"svm__C": [1, 10, 100], "svm__gamma": [0.5, 2, 8]}, scoring="f1_macro",
                        cv=StratifiedKFold(3, shuffle=True, random_state=1), error_score="raise")


def main(method: str, *files: str) -> None:
    warnings.filterwarnings("ignore", "The least populated class")
    x = pd.concat([pd.read_csv(file) for file in files], keys=range(len(files)))
    y = x.pop("class").to_numpy()
    folds = x.pop("fold").to_numpy() if len(files) == 1 else x.index.get_level_values(0).to_numpy()
    x = x.to_numpy(dtype=float)
    began = time.process_time()
    scores = []
    for test in (folds == fold for fold in sorted(set(folds) - {0})):
        predicted = model_for(method).fit(x[~test], y[~test]).predict(x[test]).ravel()
        scores.append(f1_score(y[test], predicted, labels=sorted(set(y[test])), average="macro"))
    print(json.dumps({"seconds": time.process_time() - began, "f1": statistics.mean(scores)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
