"""The Python side of the boosting race: boosting_peer.py TRAIN TEST LABEL POSITIVE CATEGORY,CATEGORY,... TREES

For each peer this prints a line of JSON, with the CPU seconds of fitting and scoring on one thread.
"""
import json
import sys
import time

import catboost
import lightgbm
import pandas as pd
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score


def main(train: str, test: str, label: str, positive: str, declared: str, trees: str) -> None:
    as_text = {name: str for name in [label, *declared.split(",")]}
    parts = [pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""], low_memory=False)
             for path in (train, test)]
    x, cut = pd.concat(parts, ignore_index=True), len(parts[0])
    y = x.pop(label) == positive
    categories = list(x.select_dtypes(exclude="number"))
    x[categories] = x[categories].fillna("").astype(str).astype("category")
    peers = {"CatBoost": catboost.CatBoostClassifier(cat_features=categories, thread_count=1, verbose=0,
                                                     allow_writing_files=False),
             "LightGBM": lightgbm.LGBMClassifier(n_jobs=1, verbose=-1),
             "LightGBM, equal trees": lightgbm.LGBMClassifier(n_estimators=int(trees), n_jobs=1, verbose=-1)}
    for name, model in peers.items():
        began = time.process_time()
        risks = model.fit(x[:cut], y[:cut]).predict_proba(x[cut:])[:, 1]
        seconds = time.process_time() - began
        print(json.dumps({"name": name, "seconds": seconds, "auc": roc_auc_score(y[cut:], risks),
                          "ap": average_precision_score(y[cut:], risks), "log_loss": log_loss(y[cut:], risks)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
