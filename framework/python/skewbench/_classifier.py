"""A plugin as a scikit-learn classifier."""
from __future__ import annotations

import numbers
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array, check_is_fitted

from . import _native
from ._estimator import Estimator, Reals, validate_data

C = TypeVar("C", bound="Classifier")
W = TypeVar("W", bound="WeightedClassifier")


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """The base of every classifier. It takes the rows as given, without scaling.

    Attributes
    ----------
    classes_ : the two labels, sorted
    positive_ : the one of them that the method took as positive
    facts_ : the numbers that the method reports about its fit
    """

    def fit(self: C, X: Any, y: Any) -> C:
        """Learns from finite numbers X and any two labels y."""
        X, labels = validate_data(self, X, self._labels(y), dtype=np.float64, order="C")
        self._fit(X, labels, y, None)
        return self

    def _fit(self, X: Reals, y: NDArray[Any], given: Any, weights: Reals | None) -> None:
        self.__dict__.pop("facts_", None)  # a fit that fails leaves no earlier model under new labels
        self.classes_, positives = self._find_positives(y, given)
        weights = self._weigh(positives, weights)
        remarks = _native.Remarks()
        self._model = self._call([]).fit(X, positives, weights, self._threads(), remarks)
        self._take(remarks)

    def _weigh(self, positives: NDArray[np.bool_], weights: Reals | None) -> Reals:
        return np.empty(0)

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def decision_function(self, X: Any) -> Reals:
        """A signed margin, above 0 for `classes_[1]`."""
        rows = self._rows(X)
        scores = self._model.score(rows, self._threads())
        if self.positive_ == self.classes_[1]:
            return scores
        return np.where(scores == 0, 1e-15, -scores)  # a tie goes to the negative class, however the labels sort

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row."""
        above = self.decision_function(X) > 0
        return self.classes_.take(above.astype(np.intp))

    @available_if(lambda self: "log-odds" in self._plugin.abilities)  # type: ignore[misc]
    def predict_proba(self, X: Any) -> Reals:
        """The probability of each of `classes_`. Only a method that scores in log-odds has this."""
        scores = self.decision_function(X)
        return np.column_stack([expit(-scores), expit(scores)])

    @available_if(lambda self: self._plugin.outputs)  # type: ignore[misc]
    def outputs(self, X: Any) -> pd.DataFrame:
        """What the method gives beside its score, such as an interval. It is about the class `positive_`."""
        rows = self._rows(X)
        values = self._model.outputs(rows, self._threads())
        return pd.DataFrame(values, columns=self._plugin.outputs, index=X.index if hasattr(X, "iloc") else None)

    def __getstate__(self) -> dict[str, Any]:
        """A fitted model is pickled as the bytes that its plugin saves."""
        state = super().__getstate__()
        if "_model" in state:
            if "save" not in self._plugin.abilities:
                raise TypeError(f"A fitted {self._plugin.name} cannot be pickled, since its plugin cannot save a "
                                "model. Give the model a serialize function.")
            state["_model"] = self._model.save()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_model" in state:
            state = {**state, "_model": _native.Trained(self._plugin.load(), state["_model"])}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"binary_only": True}


class WeightedClassifier(Classifier):
    """A classifier that honours weights."""

    weight: float | str

    def fit(self: W, X: Any, y: Any, sample_weight: Any = None) -> W:
        """Learns from finite numbers X and any two labels y. A row whose weight is 0 is left out."""
        given = y
        X, y = validate_data(self, X, self._labels(y), dtype=np.float64, order="C")
        if sample_weight is not None:
            if isinstance(sample_weight, numbers.Real):
                sample_weight = np.full(len(y), sample_weight)
            sample_weight = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
            if sample_weight.shape != y.shape or (sample_weight < 0).any() or not sample_weight.any():
                raise ValueError(f"sample_weight needs a weight of at least 0 for each of the {len(y)} rows, and they "
                                 "cannot all be zero.")
            used = sample_weight > 0
            if not used.all():
                X, y, sample_weight = X[used], y[used], sample_weight[used]
        self._fit(X, y, given, sample_weight)
        return self

    def _weigh(self, positives: NDArray[np.bool_], weights: Reals | None) -> Reals:
        weight: Any = self.weight
        sizes = np.bincount(positives, weights)
        if isinstance(weight, str) and weight == "balanced":
            weight = sizes[0] / sizes[1]
        if not (isinstance(weight, numbers.Real) and 0 < float(weight) < np.inf):
            raise ValueError(f'{self._plugin.name}: weight cannot be "{weight}". Give a number above 0, or balanced.')
        if weight == 1 and weights is None:
            return np.empty(0)
        return np.where(positives, float(weight), 1.0) * (1.0 if weights is None else weights)
