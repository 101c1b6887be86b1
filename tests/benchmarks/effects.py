#!/usr/bin/env python3
"""Races predict --effects against the shap package's TreeExplainer, by CPU time on one core.

Run it with a Python that has shap, onnx and scikit-learn. Each side explains its own model of one generated table,
and the leaves show that the two are of a size. Our time is that of the whole program, with reading and writing;
shap's is that of shap_values alone. The exit status is 1 if ours is the slower.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import shap
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from race import ROOT, children_cpu

TRAINING_ROWS = 5000


def booster(trees: int) -> Any:
    return HistGradientBoostingClassifier(max_iter=trees, max_depth=6, max_leaf_nodes=None, learning_rate=0.05,
                                          early_stopping=False)


# Each of our methods, with the rows to explain and a peer's model for a number of trees.
RACES: dict[str, tuple[int, Any]] = {
    "tree": (20000, lambda trees: DecisionTreeClassifier(random_state=0)),
    "forest": (500, lambda trees: RandomForestClassifier(trees, random_state=0)),
    "boosted-trees:rounds=100": (5000, booster),
    "boosted-trees": (500, booster)}


def count_trees_and_leaves(export: Path) -> tuple[int, int]:
    node, = (node for node in onnx.load(export).graph.node if node.op_type == "TreeEnsembleRegressor")
    lists = {attribute.name: attribute for attribute in node.attribute}
    return max(lists["nodes_treeids"].ints) + 1, list(lists["nodes_modes"].strings).count(b"LEAF")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/skewbench")
    program = parser.parse_args().program.resolve()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    x, y = make_classification(TRAINING_ROWS + 20000, 20, n_informative=10, weights=[0.9], random_state=0)
    header = ",".join([*(f"x{j}" for j in range(x.shape[1])), "y"])
    ratios = []
    print("| Method | Rows | Our leaves | Theirs | Our seconds | shap's | Ratio |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        def run(*arguments: str) -> None:
            subprocess.run([program, *arguments], cwd=folder, check=True, capture_output=True)

        def save(name: str, part: slice) -> None:
            np.savetxt(Path(folder, name), np.c_[x, y][part], "%.6g", ",", header=header, comments="")

        save("train.csv", slice(TRAINING_ROWS))
        for method, (rows, make_peer) in RACES.items():
            later = slice(TRAINING_ROWS, TRAINING_ROWS + rows)
            save("later.csv", later)
            run("fit", "train.csv", "--target=y", "--allow=all", f"--classifier={method}", "-o", "m.model")
            run("export", "m.model", "-o", "m.onnx")
            trees, leaves = count_trees_and_leaves(Path(folder, "m.onnx"))
            began = children_cpu()
            run("predict", "m.model", "later.csv", "--effects", "-o", "out.csv")
            ours = children_cpu() - began

            peer = shap.TreeExplainer(make_peer(trees).fit(x[:TRAINING_ROWS], y[:TRAINING_ROWS]))
            their_leaves = sum((tree.children_left < 0).sum() for tree in peer.model.trees)
            began = time.process_time()
            peer.shap_values(x[later], check_additivity=False)
            theirs = time.process_time() - began
            ratios.append(theirs / ours)
            print(f"| `{method}` | {rows} | {leaves} | {their_leaves} | {ours:.2f} | {theirs:.2f} | {ratios[-1]:.1f} |")
    return int(min(ratios) < 1)


if __name__ == "__main__":
    sys.exit(main())
