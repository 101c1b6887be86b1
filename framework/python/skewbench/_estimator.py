"""What samplers and classifiers share: parameters, two labels, and the call into a plugin."""
from __future__ import annotations

import functools
import hashlib
import warnings
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Union

import joblib
import numpy as np
import pandas as pd
import sklearn.utils.validation
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _native
from ._install import PLUGINS
from ._positive import Callers

Seed = Union[int, np.random.RandomState, None]
Reals = NDArray[np.float64]

# It was a method of the estimator before scikit-learn 1.6.
validate_data = getattr(sklearn.utils.validation, "validate_data", None) or BaseEstimator._validate_data


class Notice(UserWarning):
    """Something that a method or the reader remarks on, as the program does on standard error."""


class Plugin(NamedTuple):
    kind: str
    name: str
    library: str
    parameters: dict[str, tuple[str, Any]]  # for each keyword, the declared name and the default
    abilities: list[str]
    outputs: list[str]

    def load(self) -> _native.Method:
        return load_method(str(PLUGINS / self.library), self.kind, self.name)


load_method = functools.cache(_native.Method)


@functools.cache
def library_hash(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def spelt(value: Any) -> str:
    """As it would be typed on the command line."""
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def warn(notices: list[str], about: str) -> None:
    for notice in notices:
        warnings.warn(notice if notice.startswith(about) else f"{about}: {notice}", Notice, stacklevel=4)


class Estimator(BaseEstimator):  # type: ignore[misc]
    _plugin: ClassVar[Plugin]
    positive: Any
    random_state: Seed

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "facts_")  # the usual sign, a name that ends in _, would take lambda_ for one

    def __getstate__(self) -> dict[str, Any]:
        """The cache of `compare` knows a live estimator by its state, so that must change with the plugin."""
        return {**super().__getstate__(), "_library": library_hash(PLUGINS / self._plugin.library)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({name: value for name, value in state.items() if name != "_library"})

    def _given(self) -> dict[str, Any]:
        """The plugin's parameters that are not at their defaults. Only those can exclude each other."""
        values = ((name, getattr(self, word), default) for word, (name, default) in self._plugin.parameters.items())
        return {name: value for name, value, default in values
                if value is not None and not (np.isscalar(value) and value == default)}

    def _threads(self) -> int:
        return int(joblib.effective_n_jobs(getattr(self, "n_jobs", None) or 1))

    def _call(self, categories: list[int]) -> _native.Call:
        seed = int(check_random_state(self.random_state).randint(2 ** 63, dtype=np.int64))
        parameters = {name: spelt(value) for name, value in self._given().items()}
        return _native.Call(self._plugin.load(), parameters, seed, categories)

    def _labels(self, y: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{self._plugin.name} requires y to be passed, but the target y is None.")
        labels = np.asarray(y)
        if labels.ndim == 2 and labels.shape[1] > 1:
            raise ValueError("Multilabel and multioutput targets are not supported. Give one column of labels.")
        labels = column_or_1d(labels, warn=self._plugin.kind == "classifier")
        if pd.isna(labels).any():
            raise ValueError(f"Input y contains NaN or another missing label, first at position "
                             f"{pd.isna(labels).argmax()}. Leave those rows out.")
        return labels

    def _find_positives(self, y: NDArray[Any], given: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """The two classes in order, and which rows are positive. `given` is y as it came. Sets `positive_`."""
        check_classification_targets(y)
        classes, counts = np.unique(y, return_counts=True)
        name = self._plugin.name
        if len(classes) < 2:
            raise ValueError(f"The target 'y' needs to have more than 1 class. {name} got one class, and needs two.")
        if len(classes) > 2:
            raise ValueError(f"Only binary classification is supported. {name} got {len(classes)} classes. "
                             "Give y == LABEL to set one against the others.")
        callers = Callers(classes.tolist(), given)
        weighs = getattr(self, "weight", 1) not in (1, "balanced")
        try:
            if self.positive is None:
                self.positive_ = classes[callers.place_of_default(counts.tolist(), weighs)]
            else:
                self.positive_ = classes[callers.place_of(self.positive)]
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        guessed = self.positive is None and callers.handed_on is None and counts[0] == counts[1]
        if guessed and (weighs or self._plugin.kind == "sampler") and isinstance(self.positive_, str):
            warn([f'the classes are equally common, and "{self.positive_}" is taken as positive. Give positive=LABEL.'],
                 name)
        return classes, y == self.positive_

    def _take(self, remarks: _native.Remarks) -> None:
        self.facts_ = dict(remarks.facts)
        warn(remarks.notices, self._plugin.name)
