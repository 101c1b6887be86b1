"""The tree methods beside scikit-learn and imbalanced-learn, on the same folds."""
from pathlib import Path

import pytest

from support import PLUGINS, TREES, read_csv, shared, skewbench, write_blobs

# Older versions of the libraries have other defaults, so these name today's.
PEERS = '''
import inspect

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier, EasyEnsembleClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier


def discrete(kind):
    old = getattr(inspect.signature(kind).parameters.get("algorithm"), "default", "") == "SAMME.R"
    return kind(algorithm="SAMME") if old else kind()


def tree():
    return DecisionTreeClassifier()


def forest():
    return RandomForestClassifier()


def balanced_forest():
    return BalancedRandomForestClassifier(sampling_strategy="all", replacement=True, bootstrap=False)


def adaboost():
    return discrete(AdaBoostClassifier)


class rusboost:
    """The library's does not follow the paper."""

    def sample(self, X, y, weights):
        rows = np.r_[np.flatnonzero(y == 1), np.random.choice(np.flatnonzero(y == 0), y.sum(), replace=False)]
        return X[rows], y[rows], weights[rows]

    def fit(self, X, y):
        weights, self.trees = np.full(len(y), 1 / len(y)), []
        for _ in range(50):
            stump = DecisionTreeClassifier(max_depth=1).fit(*self.sample(X, y, weights))
            right = stump.predict_proba(X)[np.arange(len(y)), y]
            beta = weights @ (1 - right) / (weights @ right)
            self.trees.append((-np.log(beta), stump))
            weights = weights * beta ** right / (weights @ beta ** right)
        return self

    def decision_function(self, X):
        return sum(say * (2 * stump.predict_proba(X)[:, 1] - 1) for say, stump in self.trees)


class smoteboost(rusboost):
    def sample(self, X, y, weights):
        positives = X[y == 1]
        near = NearestNeighbors(n_neighbors=5).fit(positives).kneighbors(return_distance=False)
        seeds = np.resize(np.arange(len(positives)), len(y) - 2 * len(positives))
        partners = near[seeds, np.random.randint(5, size=len(seeds))]
        new = positives[seeds] + np.random.rand(len(seeds), 1) * (positives[partners] - positives[seeds])
        return np.r_[X, new], np.r_[y, np.ones_like(seeds)], np.r_[weights, weights[y == 1][seeds]]


def easy_ensemble():
    return EasyEnsembleClassifier(estimator=adaboost())


class self_paced:
    """Neither library has it. Each bin of hardness gets its share of the chance, spread over its rows."""

    def fit(self, X, y):
        positives, negatives = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
        self.trees, chance, errors = [], None, 0
        for member in range(1, 51):
            rows = np.r_[positives, np.random.choice(negatives, len(positives), replace=False, p=chance)]
            self.trees.append(tree().fit(X[rows], y[rows]))
            errors = errors + self.trees[-1].predict_proba(X[negatives])[:, 1]
            hardness = errors / member
            bins = np.digitize(hardness, np.linspace(hardness.min(), hardness.max(), 6)[1:-1])
            sizes = np.bincount(bins)[bins]
            alpha = np.tan(np.pi / 2 * min(member, 49) / 49)
            chance = 1 / (np.bincount(bins, hardness)[bins] / sizes + alpha) / sizes
            chance /= chance.sum()
        return self

    def predict_proba(self, X):
        return np.mean([member.predict_proba(X) for member in self.trees], axis=0)
'''


# How far an AUC varies from seed to seed.
NOISE = {"tree": 0.03, "forest": 0.015, "balanced-forest": 0.01, "adaboost": 0.001, "rusboost": 0.02,
         "smoteboost": 0.01, "easy-ensemble": 0.01, "self-paced": 0.015}


def test_each_method_scores_as_its_peer_does():
    """In one run, since starting Python takes longer than most of the fits."""
    Path("peers.py").write_text(PEERS)
    write_blobs("blobs.csv", positives=200, negatives=1000, features=5, distance=0.8)
    specs = [spec for name in NOISE for spec in (name, f"peer-{name}:python=peers.py:{name.replace('-', '_')}")]
    skewbench("run", "blobs.csv", *(f"--classifier={spec}" for spec in specs), "--folds", 4, "--repeats", 1,
              "-o", "out")
    means = {(row["method"], row["metric"]): float(row["mean"]) for row in read_csv("out/summary.csv")}
    for name, noise in NOISE.items():
        assert means[name, "auc"] == pytest.approx(means[f"peer-{name}", "auc"], abs=noise), name
        assert means[name, "gmean"] == pytest.approx(means[f"peer-{name}", "gmean"], abs=0.02 + noise), name


@pytest.mark.skipif(not (PLUGINS / "xgboost.so").exists(), reason="XGBoost is not installed")
def test_boosted_trees_score_as_xgboost_does():
    skewbench("run", "satimage", "--classifier", "boosted-trees:rounds=100", "--classifier", "xgboost",
              "--repeats", 1, "--metrics", "auc,ap,log_loss", "-o", "out")
    means = {(row["method"], row["metric"]): float(row["mean"]) for row in read_csv("out/summary.csv")}
    for metric in ("auc", "ap", "log_loss"):
        assert means["boosted-trees", metric] == pytest.approx(means["xgboost", metric], abs=0.01)


def test_no_cell_fails_on_the_100_keel_sets(monkeypatch):
    mirror = shared("data/mirror")
    monkeypatch.setenv("SKEWBENCH_DATA", str(mirror))
    names = [f"keel/{file.stem}" for file in sorted(mirror.glob("keel/*.dat"))]
    small = {"tree": "", "forest": "trees = 10", "balanced-forest": "trees = 10", "self-paced": "members = 10",
             "boosted-trees": "eta = 0.5"}
    Path("study.toml").write_text(f"data = {names}\nsplit = {{ folds = 2, repeats = 1 }}\n[classifiers]\n"
                                  + "".join(f"{name} = {{ {small.get(name, 'rounds = 5')} }}\n" for name in TREES))
    skewbench("run", "study.toml", "-o", "out")
    scored = {(row["dataset"], row["method"]) for row in read_csv("out/summary.csv") if row["mean"]}
    assert len(scored) == 100 * len(TREES)
