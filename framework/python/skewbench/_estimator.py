"""What samplers and classifiers share: parameters, labels, and the call into a plugin."""
from __future__ import annotations

import functools
import hashlib
import time
import warnings
from pathlib import Path
from typing import Any, Callable, ClassVar, NamedTuple, TypeVar, Union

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
Codes = NDArray[np.uint8]  # each row's class, as a plugin gets it
T = TypeVar("T")

MOST_CLASSES = 100

# Ctrl-C can stop a call only in a process of its own, which takes some milliseconds to start. So a call runs there
# unless the same setting has proved quick on a table of about that size. Here is the size of the largest one.
QUICK_SECONDS = 0.2
QUICK_CELLS: dict[tuple[Any, ...], int] = {}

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
        warnings.warn(notice if notice.startswith(about) else f"{about}: {notice}", Notice, stacklevel=5)


class Estimator(BaseEstimator):  # type: ignore[misc]
    _plugin: ClassVar[Plugin]
    positive: Any
    positive_: Any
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

    def _call(self, rows: Reals, classes: NDArray[Any], work: Callable[[_native.Call, bool, _native.Remarks], T]) -> T:
        """`work` is also told whether to run apart. Sets `facts_`."""
        seed = int(check_random_state(self.random_state).randint(2 ** 63, dtype=np.int64))
        parameters = {name: spelt(value) for name, value in self._given().items()}
        call = _native.Call(self._plugin.load(), parameters, seed, list(map(str, classes)))
        setting = (self._plugin.name, len(classes), *parameters.items())
        quick_cells = QUICK_CELLS.get(setting, 0)
        remarks, began = _native.Remarks(), time.perf_counter()
        result = work(call, rows.size > 1.5 * quick_cells, remarks)
        if time.perf_counter() - began < QUICK_SECONDS:
            QUICK_CELLS[setting] = max(quick_cells, rows.size)
        self.facts_ = dict(remarks.facts)
        warn(list(dict.fromkeys(remarks.notices)), self._plugin.name)
        return result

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

    def _code_labels(self, y: NDArray[Any], given: Any) -> tuple[NDArray[Any], Codes]:
        """The classes in order, and the rows' codes. `given` is y as it came. Sets `positive_`, whose code is 1."""
        check_classification_targets(y)
        classes, places, counts = np.unique(y, return_inverse=True, return_counts=True)
        name = self._plugin.name
        if len(classes) < 2:
            raise ValueError(f"The target 'y' needs to have more than 1 class. {name} got one class, and needs two.")
        if len(classes) > MOST_CLASSES:
            raise ValueError(f"{name} got {len(classes)} classes, and takes at most {MOST_CLASSES}.")
        if len(classes) == 2:
            self.positive_ = self._find_positive(classes, counts.tolist(), given)
            return classes, (y == self.positive_).astype(np.uint8)
        if self.positive is not None or getattr(self, "weight", 1) not in (1, "balanced"):
            word = "positive" if self.positive is not None else "a number as weight"
            raise ValueError(f"{name}: {word} needs two classes, and y has {len(classes)}. Leave it out, or give "
                             "y == LABEL to set one class against the others.")
        self.positive_ = None
        return classes, places.astype(np.uint8)

    def _find_positive(self, classes: NDArray[Any], counts: list[int], given: Any) -> Any:
        callers = Callers(classes.tolist(), given)
        weighs = getattr(self, "weight", 1) not in (1, "balanced")
        try:
            if self.positive is not None:
                return classes[callers.place_of(self.positive)]
            positive = classes[callers.place_of_default(counts, weighs)]
        except ValueError as error:
            raise ValueError(f"{self._plugin.name}: {error}") from None
        guessed = callers.handed_on is None and counts[0] == counts[1]
        if guessed and (weighs or self._plugin.kind == "sampler") and isinstance(positive, str):
            warn([f'the classes are equally common, and "{positive}" is taken as positive. Give positive=LABEL.'],
                 self._plugin.name)
        return positive
