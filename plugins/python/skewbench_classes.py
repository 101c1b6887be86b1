"""Which objects are given more than two classes at once. The host makes two-class problems for the others."""
from __future__ import annotations

import contextlib
from typing import Any

from skewbench_estimators import has_parameters, is_outlier_detector, members

LIBRARIES = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost")
TWO_CLASS_SCORES = ("f1", "precision", "recall", "jaccard", "roc_auc", "average_precision", "neg_brier_score",
                    "positive_likelihood_ratio", "neg_negative_likelihood_ratio")


def tagged_for_two(method: Any) -> bool:
    with contextlib.suppress(Exception):  # scikit-learn 1.6 renamed its tags, and not every library has either kind
        return not method.__sklearn_tags__().classifier_tags.multi_class
    with contextlib.suppress(Exception):
        return bool(method._get_tags()["binary_only"])
    return False


def means_two(name: str, value: Any) -> bool:
    """Whether a parameter has a value that makes sense for two classes alone."""
    if isinstance(value, (list, tuple)):  # the values of a search
        return any(means_two(name, item) for item in value)
    if isinstance(value, dict):
        by_class = bool(value) and set(value) <= {0, 1}
        return by_class or any(means_two(str(key).rpartition("__")[2], item) for key, item in value.items())
    if name == "sampling_strategy":
        return isinstance(value, (int, float))
    if name == "scoring":
        return callable(value) or (isinstance(value, str) and value in TWO_CLASS_SCORES)
    if name == "scale_pos_weight":
        return value not in (None, 1)
    return name == "decision_function_shape" and value == "ovo"


def is_transformer(method: Any) -> bool:
    abilities = "fit_resample", "predict", "predict_proba", "decision_function"
    return not any(hasattr(type(method), name) for name in abilities)


def takes_classes(method: Any) -> bool:
    """Code of the user's own may count on labels 0 and 1 and give no sign of it, so it has to say that it does not."""
    if isinstance(getattr(method, "multiclass", None), bool):
        return bool(method.multiclass)
    if type(method).__module__.partition(".")[0] not in LIBRARIES or type(method).__name__ == "FunctionSampler":
        return False
    settings = method.get_params(deep=False) if has_parameters(method) else {}
    if is_outlier_detector(method) or tagged_for_two(method) or any(means_two(*item) for item in settings.items()):
        return False
    return all(takes_classes(member) for member in members(method) if not is_transformer(member))
