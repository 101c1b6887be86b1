"""A sampler may drop and add rows. One that transforms the features fails its cell."""
from pathlib import Path

from support import read_csv, skewbench, write_blobs, write_study

SAMPLERS = """
import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import ClusterCentroids, EditedNearestNeighbours, RandomUnderSampler
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale

class Sampler:
    def __init__(self, code):
        self.code = code
    def fit_resample(self, X, y):
        noise = lambda rows: rows + np.random.normal(0, 0.4, rows.shape)
        drawn = np.random.choice(len(y), 2 * len(y))
        under = RandomUnderSampler().fit_resample
        return eval(self.code, {**globals(), **locals()})
"""
TRANSFORMS = {
    "negate": "-X, y", "stretch": "1.3 * X, y", "shift": "X + 0.3, y", "swap": "X[:, ::-1], y",
    "fold": "abs(X), y", "one-column": "X * [1, 1, -1], y", "rotate": "PCA().fit_transform(X), y",
    "scale-then-smote": "SMOTE().fit_resample(minmax_scale(X), y)", "negate-then-thin": "under(-X, y)",
    "stretch-and-draw": "3 * X[drawn], y[drawn]"}
HONEST = {
    "clean": "EditedNearestNeighbours().fit_resample(X, y)", "centroids": "ClusterCentroids().fit_resample(X, y)",
    "all-centroids": "ClusterCentroids(sampling_strategy={0: 20, 1: 5}).fit_resample(X, y)",
    "noisy-copies": "np.r_[X, noise(X[y == 1])], np.r_[y, y[y == 1]]", "noise": "noise(X), y",
    "smoothed-bootstrap": "noise(X[drawn]), y[drawn]", "single": "X.astype(np.float32), y",
    "single-and-back": "SMOTE().fit_resample(X.astype(np.float32).astype(float), y)", "round": "X.round(1), y"}


def test_transforms_fail_and_honest_samplers_go_on():
    Path("mine.py").write_text(SAMPLERS)
    entries = [f'{name} = {{ python = "mine.py:Sampler", code = "{code}" }}'
               for name, code in {**TRANSFORMS, **HONEST}.items()]
    study = 'split = { folds = 5, repeats = 1 }\nclassifiers = ["logistic"]\n[samplers]\n' + "\n".join(entries)
    write_study(study)
    write_blobs("blobs.csv", positives=40, negatives=160)
    skewbench("run", "study.toml", "-o", "out", "-j", 1, status=1)
    found = {(row["method"].removesuffix("+logistic"), row["status"], "transforms the features" in row["reason"])
             for row in read_csv("out/folds.csv")}
    assert found == {(name, "error", True) for name in TRANSFORMS} | {(name, "ok", False) for name in HONEST}
