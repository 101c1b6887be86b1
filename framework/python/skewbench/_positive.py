"""Which of two labels is the positive one, also inside scikit-learn's wrappers and pipelines.

Those tell an estimator nothing of what went before. BaggingClassifier and cross_val_predict recode the labels as 0 and
1, and after a sampler the positives may no longer be the rarer class. Only the callers' frames show either.
"""
from __future__ import annotations

import contextlib
import functools
import inspect
import weakref
from typing import Any, Iterator, Mapping

import numpy as np

CODES = [0, 1]
ABOUT_EQUAL = 0.45  # above this share, the rarer class of a fold or a bag is a matter of chance

# The positive class of the labels that a sampler has returned, by their id, for as long as they live.
RESAMPLED: dict[int, Any] = {}


def hand_on(labels: Any, positive: Any) -> None:
    with contextlib.suppress(TypeError):  # not every container can be followed
        weakref.finalize(labels, functools.partial(RESAMPLED.pop, id(labels), None))
        RESAMPLED[id(labels)] = positive


def calls() -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """The package, function and variables of each call by these libraries that is under way, innermost first."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in ("sklearn", "imblearn", "joblib"):
            yield package, frame.f_code.co_name, frame.f_locals


def classes_known_to(variables: Mapping[str, Any]) -> list[Any] | None:
    holders = (getattr(variables.get(name), "__dict__", {}) for name in ("self", "ensemble", "le"))
    for classes in (variables.get("classes"), *(holder.get("classes_") for holder in holders)):
        if isinstance(classes, np.ndarray) and classes.shape == (2,):
            return list(classes.tolist())
    return None


def earlier_steps(variables: Mapping[str, Any]) -> list[Any]:
    """Of a pipeline that is being fitted. The others may still hold an earlier fit."""
    steps = getattr(variables.get("self"), "steps", [])
    return [step for _, step in steps[:variables.get("step_idx", -1)]]


class Callers:
    """What the callers know of the two classes that an estimator was given."""

    def __init__(self, classes: list[Any], given: Any) -> None:
        self.labels = classes  # as the user has them
        self.known = classes != CODES  # whether that is certain
        self.wrapped = False
        self.handed_on: int | None = None  # the place among the labels of an earlier sampler's positive class
        self.take(RESAMPLED.get(id(given)))

        pipelines: set[int] = set()
        outermost, recodes = "", False
        for outermost, function, variables in calls():
            if outermost == "joblib":
                continue
            self.wrapped = True
            if function not in ("__call__", "wrapper"):
                recodes = function != "_fit_and_score" and variables.get("method") != "predict"
            if self.labels == CODES and (labels := classes_known_to(variables)):
                self.labels, self.known = labels, True
            self.take(RESAMPLED.get(id(variables.get("y"))))
            if id(variables.get("self")) not in pipelines:
                pipelines.add(id(variables.get("self")))
                for step in reversed(earlier_steps(variables)):
                    self.take(getattr(step, "positive_", None))
        # A parallel worker cannot see who sent its task. Searches and plain predictions recode nothing.
        self.known |= outermost != "joblib" or not recodes

    def take(self, positive: Any) -> None:
        if self.handed_on is None and positive is not None and positive in self.labels:
            self.handed_on = self.labels.index(positive)

    def place_of(self, positive: Any) -> int:
        """Refuses what is no label, or may mean either."""
        if positive not in self.labels:
            raise ValueError(f"positive cannot be {positive!r}. Give one of {self.labels}.")
        if not self.known:
            raise ValueError(f"positive={positive!r} is unclear in this worker, where scikit-learn may have recoded "
                             "the labels as 0 and 1. Leave it out if that class is the rarer one, or give n_jobs=1.")
        return self.labels.index(positive)

    def place_of_default(self, counts: list[int], weighs: bool) -> int:
        if self.handed_on is not None:
            return self.handed_on
        by_convention = counts[0] == counts[1] and self.known and self.labels in (CODES, [-1, 1])
        if weighs and self.wrapped and min(counts) > ABOUT_EQUAL * sum(counts) and not by_convention:
            raise ValueError("the classes are about equally common, so it is unclear which of them weight is for. "
                             "Give positive=LABEL.")
        return int(counts[1] <= counts[0])
