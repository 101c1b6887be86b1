"""From a fitted estimator to its scores, and with two classes to the score at which it decides."""
from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from skewbench_estimators import Unusable, is_outlier_detector, parts

Array = Any  # numpy.typing is younger than some of the installs that this runs on

SUREST = 54 * np.log(2)  # the log-odds of a probability that has rounded to 1
COARSE = 25  # beyond these log-odds, a probability has too few digits to rank by


def columns(model: Any, name: str, x: Array) -> Array:
    rows = len(x)
    result = np.asarray(getattr(model, name)(x), np.float64)
    if result.shape not in ((rows,), (rows, 1), (rows, 2)):
        raise Unusable(f"{name} returned the shape {result.shape} for {rows} rows.")
    return result.reshape(rows, -1)


def margins(model: Any, x: Array) -> Array:
    result = columns(model, "decision_function", x)
    return result[:, 1] - result[:, 0] if result.shape[1] == 2 else result[:, 0]


def probabilities(chances: Array) -> Array:
    if ((chances < -1e-6) | (chances > 1 + 1e-6)).any():
        raise Unusable("predict_proba returned a value outside 0 to 1.")
    return chances


def logarithm(chances: Array) -> Array:
    return np.log(np.maximum(chances, 5e-324))


def tempered(logs: Array) -> Array:
    """Tiny probabilities keep their order, but a 0 must not outweigh twenty 1s where scores are averaged."""
    beyond = np.maximum(-SUREST - logs, 0)
    return np.where(beyond > 0, -SUREST - np.log1p(beyond) / 100, logs)


def log_odds(model: Any, x: Array) -> Array:
    chance = probabilities(columns(model, "predict_proba", x)[:, -1])
    odds = tempered(logarithm(chance) - np.log(np.maximum(1 - chance, 2.0**-54)))

    far = np.abs(odds) > COARSE
    if far.any() and hasattr(model, "decision_function"):
        side = np.sign(odds[far])
        margin = side * margins(model, x[far])
        odds[far] = side * np.maximum(margin, side * odds[far] + 1e-7 * margin)
    return odds


def goes_by_probabilities(model: Any, promised_log_odds: bool) -> bool:
    if promised_log_odds and not hasattr(model, "predict_proba"):
        warnings.warn("the fitted model has no predict_proba, so its scores do not read as probabilities.")
    return not hasattr(model, "decision_function") or (promised_log_odds and hasattr(model, "predict_proba"))


def class_scores(model: Any, x: Array, promised_log_odds: bool, classes: int) -> Array:
    """A class that the model has not seen, since a sampler within it removed that class, scores lowest."""
    name = "predict_proba" if goes_by_probabilities(model, promised_log_odds) else "decision_function"
    known = np.asarray(getattr(model, "classes_", range(classes)), int)
    given = np.asarray(getattr(model, name)(x), np.float64)
    if given.shape == (len(x),) and len(known) == 2 and name == "decision_function":
        given = np.c_[-given, given]
    if given.shape != (len(x), len(known)):
        raise Unusable(f"{name} returned the shape {given.shape} for {len(x)} rows and {len(known)} classes.")
    if name == "predict_proba":
        given = tempered(logarithm(probabilities(given)))
    result = np.repeat(given.min(axis=1, keepdims=True) - SUREST, classes, axis=1)
    result[:, known] = given
    return result


def scores(model: Any, x: Array, promised_log_odds: bool) -> Array:
    if goes_by_probabilities(model, promised_log_odds):
        result = log_odds(model, x)
    else:
        result = -margins(model, x) if is_outlier_detector(model) else margins(model, x)
    known = getattr(model, "classes_", None)
    return -result if known is not None and list(known)[-1] == 0 else result


def may_decide_elsewhere(model: Any) -> bool:
    """scikit-learn's classifiers decide at a score of 0, but for its threshold wrappers and SVMs with probabilities."""
    return hasattr(model, "predict") and any(
        type(part).__module__.partition(".")[0] not in ("sklearn", "imblearn")
        or hasattr(part, "response_method") or getattr(part, "probability", False) is True for part in parts(model))


def own_threshold(model: Any, x: Array, found: Array) -> float:
    """The score above which predict calls these rows positive. No label is involved."""
    try:
        labels = np.asarray(model.predict(x), np.float64).reshape(len(x))
    except Exception:
        return 0.0  # predict is not required, and may be a stub
    if not np.isin(labels, (-1, 0, 1)).all() or not np.isfinite(found).all():
        return 0.0
    called = labels == (-1 if is_outlier_detector(model) and not hasattr(model, "predict_proba") else 1)

    levels = np.unique(found)
    room = 1e-3 * (1 + np.abs(levels))
    cuts = np.r_[0, levels[0] - room[0], (levels[:-1] + levels[1:]) / 2, levels[-1] + room[-1]]
    missed = np.searchsorted(np.sort(found[called]), cuts, "right")
    mistaken = np.sum(~called) - np.searchsorted(np.sort(found[~called]), cuts, "right")
    best = np.argmin(missed + mistaken)
    if missed[best] + mistaken[best] > 0:
        warnings.warn("predict is no threshold on the scores, so the threshold that comes closest to it is used.")
    return float(cuts[best])
