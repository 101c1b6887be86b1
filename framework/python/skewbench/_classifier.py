"""A plugin as a scikit-learn classifier."""
from __future__ import annotations

import inspect
import numbers
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array, check_is_fitted

from . import _native, _raw
from ._estimator import Codes, Estimator, Reals, validate_data

C = TypeVar("C", bound="Classifier")
W = TypeVar("W", bound="WeightedClassifier")

# The keyword has had this name since scikit-learn 1.6.
ALLOW_GAPS = {"ensure_all_finite" if "ensure_all_finite" in inspect.signature(check_array).parameters
              else "force_all_finite": "allow-nan"}


def require_numbers(X: Any) -> None:
    """scikit-learn refuses the same frames, but names no column."""
    if not isinstance(X, pd.DataFrame):
        return
    advice = "Prepare the columns first, as with OneHotEncoder and SimpleImputer, or use skewbench.compare, which does."
    if (gaps := X.isna().any()).any():
        raise ValueError(f'Column "{gaps.idxmax()}" contains NaN. {advice}') from None
    for name, column in X.select_dtypes(["object", "string", "category"]).items():
        try:
            column.to_numpy(dtype=np.float64)
        except ValueError as error:
            raise ValueError(f'Column "{name}" is not numeric ({error}). {advice}') from None


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """The base of every classifier. It takes the rows as given, without scaling.

    Attributes
    ----------
    classes_ : the labels, sorted
    positive_ : the one of two labels that the method took as positive; None among more
    facts_ : the numbers that the method reports about its fit
    """

    decompose: str | None = None
    _levels: _raw.Levels = {}

    def fit(self: C, X: Any, y: Any) -> C:
        """Learns from the rows X and any labels y."""
        self._fit(*self._training_rows(X, y), y, None)
        return self

    def _takes_raw(self) -> bool:
        return "gaps and categories" in self._plugin.abilities

    def _validate(self, X: Any, *y: Any, reset: bool) -> Any:
        if not self._takes_raw():
            try:
                return validate_data(self, X, *y, dtype=np.float64, order="C", reset=reset)
            except ValueError:
                same_columns = list(getattr(X, "columns", [])) == list(getattr(self, "feature_names_in_", []))
                if reset or same_columns:  # otherwise the error names the wrong columns, which matters more
                    require_numbers(X)
                raise
        if reset:
            self._levels = _raw.find_levels(X)
        return validate_data(self, _raw.to_numbers(X, self._levels), *y, dtype=np.float64, order="C", reset=reset,
                             **ALLOW_GAPS)

    def _training_rows(self, X: Any, y: Any) -> tuple[Reals, NDArray[Any]]:
        self.__dict__.pop("facts_", None)  # a fit that fails leaves no earlier model under new labels
        rows, labels = self._validate(X, self._labels(y), reset=True)
        return rows, labels

    def _fit(self, X: Reals, y: NDArray[Any], given: Any, weights: Reals | None) -> None:
        if self.decompose not in (None, "ovr", "ovo"):
            raise ValueError(f'{self._plugin.name}: decompose cannot be "{self.decompose}". Give ovr or ovo.')
        self.classes_, codes = self._code_labels(y, given)
        row_weights = self._weigh(codes, weights)
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])])
        columns = [(name, len(self._levels.get(j, ()))) for j, name in enumerate(names) if self._takes_raw()]
        self._model = self._call(X, self.classes_, lambda call, apart, remarks: call.fit(
            X, codes, row_weights, columns, self.decompose or "", self._threads(), apart, remarks))

    def _weigh(self, codes: Codes, weights: Reals | None) -> Reals:
        return np.empty(0)

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._validate(X, reset=False)

    def decision_function(self, X: Any) -> Reals:
        """Of two classes, a signed margin that is above 0 for `classes_[1]`. Of more, a score for each."""
        rows = self._rows(X)
        scores = self._model.score(rows, self._threads())
        if len(self.classes_) > 2:
            return scores
        margins = scores[:, 0]
        if self.positive_ == self.classes_[1]:
            return margins
        return np.where(margins == 0, 1e-15, -margins)  # a tie goes to the negative class, however the labels sort

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row."""
        scores = self.decision_function(X)
        return self.classes_.take(scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp))

    @available_if(lambda self: "log-odds" in self._plugin.abilities)  # type: ignore[misc]
    def predict_proba(self, X: Any) -> Reals:
        """The probability of each of `classes_`. Only a method that scores in log-odds has this."""
        scores = self.decision_function(X)
        return np.asarray(softmax(scores, axis=1) if scores.ndim == 2 else np.c_[expit(-scores), expit(scores)])

    @available_if(lambda self: self._plugin.outputs)  # type: ignore[misc]
    def outputs(self, X: Any) -> pd.DataFrame:
        """What the method gives beside its score, such as an interval. It is about the class `positive_`."""
        rows = self._rows(X)
        if len(self.classes_) > 2:
            raise ValueError(f"{self._plugin.name}: outputs needs two classes. A model from skewbench.fit has them for "
                             "each of more.")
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
            model = _native.Trained(self._plugin.load(), state["_model"], len(state["classes_"]))
            state = {**state, "_model": model}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_raw()
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"allow_nan": self._takes_raw()}


class WeightedClassifier(Classifier):
    """A classifier that honours weights."""

    weight: float | str

    def fit(self: W, X: Any, y: Any, sample_weight: Any = None) -> W:
        """Learns from the rows X and any labels y. A row whose weight is 0 is left out."""
        given = y
        X, y = self._training_rows(X, y)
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

    def _weigh(self, codes: Codes, weights: Reals | None) -> Reals:
        weight: Any = self.weight
        sizes = np.bincount(codes, weights)
        if isinstance(weight, str) and weight == "balanced":
            factors = (sizes[0] if len(sizes) == 2 else sizes.max()) / sizes
        elif isinstance(weight, numbers.Real) and 0 < float(weight) < np.inf:
            factors = np.where(np.arange(len(sizes)) == 1, float(weight), 1.0)
        else:
            raise ValueError(f'{self._plugin.name}: weight cannot be "{weight}". Give a number above 0, or balanced.')
        if weights is None and (factors == 1).all():
            return np.empty(0)
        return np.asarray(factors[codes] * (1.0 if weights is None else weights))
