"""A model from `skewbench fit`, scoring frames in this process."""
from __future__ import annotations

import io
import os
import tempfile
from pathlib import Path
from typing import Any, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _frames, _native
from ._estimator import Reals, warn
from ._plugins import find_class


def load(path: str | os.PathLike[str], *, n_jobs: int | None = None, allow: str | Sequence[str] = ()) -> Model:
    """Opens a model file, which holds no code. `n_jobs` is the threads that may score, with -1 for one a core.

    Scoring raises ValueError where a column is blank, rescaled or unknown in nearly all rows, unless `allow="shift"`.
    """
    return Model(path, n_jobs, allow)


def as_labels(texts: list[str]) -> NDArray[Any]:
    """A model knows its labels as text. Two numbers or two truth values are given as such, as pandas reads them."""
    values = pd.read_csv(io.StringIO(pd.Series(texts).to_csv()), na_filter=False, index_col=0).iloc[:, 0].to_numpy()
    return np.array(values if values.dtype.kind in "biuf" else texts)


class Model:
    """Takes rows as the training file had them: columns by name in any order, with categories and gaps.

    Attributes
    ----------
    classes_ : the two labels, sorted
    positive_ : the one of them that the model looks for
    feature_names_in_ : the columns that it reads
    threshold_ : a row is positive above this score of `skewbench predict`
    """

    def __init__(self, path: str | os.PathLike[str], n_jobs: int | None = None,
                 allow: str | Sequence[str] = ()) -> None:
        self._allow = [allow] if isinstance(allow, str) else list(allow)
        self._path, self._n_jobs = os.fspath(path), n_jobs
        self._open(self._path)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._path, self._n_jobs, self._bytes, *self._allow

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._path, self._n_jobs, content, *self._allow = state
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(content)
            self._open(file.name)

    def _open(self, path: str) -> None:
        name = _native.classifier_of(os.fsencode(path))
        self._bytes = Path(path).read_bytes()  # for a pickle, which may outlive the file
        try:
            estimator = find_class("classifier", name)()
        except ValueError:
            raise ValueError(f'{self._path}: the model needs the classifier "{name}", which is not installed. '
                             "Add its folder to SKEWBENCH_PLUGINS.") from None
        estimator.n_jobs = self._n_jobs
        self._plugin, self._threads = estimator._plugin, estimator._threads()
        self._live = _native.LiveModel(os.fsencode(path), self._plugin.load())
        self._labels = as_labels(self._live.labels())  # the positive one last
        self.classes_, self.positive_ = np.sort(self._labels), self._labels[1]
        self._sign = 1 if self.positive_ == self.classes_[1] else -1
        self.feature_names_in_ = np.array(self._live.features(), dtype=object)
        self.threshold_ = self._live.threshold()

    def __repr__(self) -> str:
        return f"skewbench.load({self._path!r})"

    def _score(self, X: Any, outputs: bool) -> Reals:
        table = io.BytesIO()
        _frames.write(table, _frames.to_frame(X).items())
        named = _frames.has_names(X)
        values, notices = self._live.score(table.getvalue(), named, outputs, self._allow, self._threads)
        warn(notices, "X")
        return values

    def decision_function(self, X: Any) -> Reals:
        """Higher for `classes_[1]`: the score of `skewbench predict`, negated if the positive label sorts first."""
        return self._sign * self._score(X, False)[:, 0]

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row, at the model's own threshold."""
        above = self._score(X, False)[:, 0] > self.threshold_
        return self._labels.take(above.astype(np.intp))

    def predict_proba(self, X: Any) -> Reals:
        """The probability of each of `classes_`."""
        if not self._live.calibrated() and "log-odds" not in self._plugin.abilities:
            raise ValueError(f"{self._path}: {self._plugin.name} gives scores, and no probabilities. Use "
                             f"decision_function, or fit it again as {self._plugin.name}:calibrate=sigmoid.")
        if not self._live.calibrated():
            warn(["resampling, weights or bags have shifted this model's probabilities, so they are not risks. "
                  "Fit it again, without calibrate=none."], self._path)
        positive = self._live.probabilities(self._score(X, False)[:, 0])
        return np.column_stack([1 - positive, positive][::self._sign])

    def outputs(self, X: Any) -> pd.DataFrame:
        """The columns that `skewbench predict` writes after its own, such as an interval. Most methods have none."""
        return pd.DataFrame(self._score(X, True), columns=self._plugin.outputs,
                            index=X.index if hasattr(X, "iloc") else None)
