"""A model from `skewbench fit`, as a fitted scikit-learn classifier."""
from __future__ import annotations

import contextlib
import io
import os
import re
import tempfile
from pathlib import Path
from typing import Any, Iterator, NoReturn, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from . import _frames, _native, _program
from ._estimator import Reals, warn
from ._pages import Evaluation, read_csv
from ._plugins import find_class
from ._positive import calls
from ._request import flag_words, given_flags
from ._tables import is_path, write_table

# The caller's own labels, by their column or under None. A model gets them back, so "1" and " yes" stay as they were.
Texts = dict[str | None, list[str]]

UNSAVED = "model"  # what messages call one that has no file


def load(path: str | os.PathLike[str], *, n_jobs: int | None = None, allow: str | Sequence[str] = ()) -> Model:
    """Opens a model file, which holds no code. `n_jobs` is the threads that may score, with -1 for one a core.

    Scoring raises ValueError where a column is blank, rescaled or unknown in nearly all rows, unless `allow="shift"`.
    """
    return Model(path, n_jobs, allow)


def as_labels(texts: list[str]) -> NDArray[Any]:
    """A model knows its labels as text. Numbers or truth values are given as such, as pandas reads them."""
    values = pd.read_csv(io.StringIO(pd.Series(texts).to_csv()), na_filter=False, index_col=0).iloc[:, 0].to_numpy()
    return np.array(values if values.dtype.kind in "biuf" else texts)


class Model(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes rows as the training file had them: columns by name in any order, with categories and gaps.

    Attributes
    ----------
    classes_ : the labels, sorted
    positive_ : the one of two labels that the model looks for; None among more
    feature_names_in_ : the columns that it reads
    threshold_ : a row is positive above this score of `skewbench predict`
    """

    def __init__(self, path: str | os.PathLike[str], n_jobs: int | None = None, allow: str | Sequence[str] = (), *,
                 name: str | None = None, texts: Texts | None = None) -> None:
        self._allow = [allow] if isinstance(allow, str) else list(allow)
        self._path, self._n_jobs = name or os.fspath(path), n_jobs
        self._open(os.fspath(path))
        if texts and (own := texts.get(None) or texts.get(self._live.target())):
            spelt = {text.strip(): text for text in own}
            self._name_classes(np.array([spelt.get(label, label) for label in self._live.labels()]))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._path, self._n_jobs, self._bytes, *self._allow, self._labels

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._path, self._n_jobs, self._bytes, *rest = state
        self._allow = [code for code in rest if isinstance(code, str)]
        with self._in_folder() as (_, file):
            self._open(file)
        for labels in rest[len(self._allow):]:
            self._name_classes(labels)

    def _open(self, path: str) -> None:
        name = _native.classifier_of(os.fsencode(path))
        self._bytes = Path(path).read_bytes()  # the model may outlive its file
        try:
            estimator = find_class("classifier", name)()
        except ValueError:
            raise ValueError(f'{self._path}: the model needs the classifier "{name}", which is not installed. '
                             "Add its folder to SKEWBENCH_PLUGINS.") from None
        estimator.n_jobs = self._n_jobs
        self._plugin, self._threads = estimator._plugin, estimator._threads()
        self._live = _native.LiveModel(os.fsencode(path), self._plugin.load())
        self._name_classes(as_labels(self._live.labels()))
        self.feature_names_in_ = np.array(self._live.features(), dtype=object)
        self.n_features_in_ = len(self.feature_names_in_)
        self.threshold_ = self._live.threshold()

    def _name_classes(self, labels: NDArray[Any]) -> None:
        """They come in the model's order, in which the positive one of two is last."""
        self._labels, self._order = labels, np.argsort(labels)
        self.classes_, self.positive_ = labels[self._order], labels[1] if len(labels) == 2 else None

    def __repr__(self) -> str:
        return f"skewbench.load({self._path!r})" if self._path != UNSAVED else f"<skewbench {self._plugin.name} model>"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def __sklearn_clone__(self) -> Model:
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        """Refuses. If it did nothing, a cross-validation would score the rows that the model was trained on."""
        raise TypeError("This model is already fitted, and cannot be fitted again. Use skewbench.fit for a new one, or "
                        "skewbench.compare to cross-validate.")

    def _score(self, X: Any, outputs: bool = False) -> Reals:
        table = io.BytesIO()
        _frames.write(table, _frames.to_frame(X).items())
        named = _frames.has_names(X)
        what_if = is_within("partial_dependence")  # whose constant columns would look like a broken feed
        shuffled = is_within("_calculate_permutation_scores")  # which would repeat the notices of the unshuffled rows
        allow = ["shift"] if what_if else self._allow
        values, notices = self._live.score(table.getvalue(), named, outputs, allow, self._threads)
        warn([] if what_if or shuffled else notices, "X")
        return values

    def decision_function(self, X: Any) -> Reals:
        """The score of `skewbench predict`: higher for `classes_[1]`, or with more than two classes one for each."""
        scores = self._score(X)
        if len(self.classes_) > 2:
            return scores[:, self._order]
        return scores[:, 0] if self.positive_ == self.classes_[1] else -scores[:, 0]

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row, at the model's own threshold."""
        return self._labels.take(self._live.predict(self._score(X)))

    def predict_proba(self, X: Any) -> Reals:
        """The probability of each of `classes_`."""
        if not self._live.calibrated() and "log-odds" not in self._plugin.abilities:
            raise ValueError(f"{self._path}: {self._plugin.name} gives scores, and no probabilities. Use "
                             f"decision_function, or fit it again as {self._plugin.name}:calibrate=sigmoid.")
        if not self._live.calibrated():
            warn(["resampling, weights or bags have shifted this model's probabilities, so they are not risks. "
                  "Fit it again, without calibrate=none."], self._path)
        values = self._live.probabilities(self._score(X))
        return (values if len(self.classes_) > 2 else np.hstack([1 - values, values]))[:, self._order]

    def outputs(self, X: Any) -> pd.DataFrame:
        """The columns that `skewbench predict` writes after its own, such as an interval. Most methods have none."""
        return pd.DataFrame(self._score(X, True), columns=self._live.output_names(), index=index_of(X))

    def effects(self, X: Any) -> pd.DataFrame:
        """`base`, and `effect_COLUMN` for each column. They sum to the score of `positive_` or of the predicted class.

        That is minus `decision_function` if `positive_` sorts first. Where they are sampled, `attrs["error"]` has
        each row's standard error.
        """
        table = self._predict(X, {"effects": True})
        effects = table.filter(regex="^(base$|effect_)")
        if "effects_error" in table:
            effects.attrs["error"] = table["effects_error"].tolist()
        return effects

    def reasons(self, X: Any, count: int = 3) -> pd.DataFrame:
        """`reason_1` and on: the columns that raise each row's score most."""
        return self._predict(X, {"reasons": count}).filter(regex="^reason_")

    def evaluate(self, data: Any, y: Any = None, **flags: Any) -> Evaluation:
        """`skewbench evaluate` on later rows, with its flags as keywords. `y` has the labels, if `data` does not."""
        with self._in_folder() as (folder, file):
            words = flag_words(given_flags({"allow": self._allow, **flags, "output": folder / "out"}))
            ending = self._run(["evaluate", *words, "--", file, self._operand(data, folder, y)])
            lines = [line for line in ending.output.splitlines() if str(folder) not in line]
            return Evaluation(folder / "out", "\n".join(lines))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file, which `load` and the program's commands open. It replaces only another model."""
        target = Path(path)
        if target.exists() and target.stat().st_size:
            try:
                _native.classifier_of(os.fsencode(target))
            except ValueError:
                raise FileExistsError(f"{target} is not a model, so it is kept. Give another name.") from None
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            Path(folder, "new").write_bytes(self._bytes)
            Path(folder, "new").replace(target)

    def export(self, path: str | os.PathLike[str], levels: Any = None, **flags: Any) -> None:
        """Writes one ONNX file. A category of over 100 levels needs the training table as `levels`."""
        with self._in_folder() as (folder, file):
            table = None if levels is None else self._operand(levels, folder)
            self._run(["export", *flag_words(given_flags({**flags, "levels": table, "output": path})), "--", file])

    def _predict(self, X: Any, flags: dict[str, Any]) -> pd.DataFrame:
        with self._in_folder() as (folder, file):
            words = flag_words({**flags, "allow": self._allow, "output": folder / "out.csv"})
            self._run(["predict", *words, "--", file, self._operand(X, folder)])
            table = read_csv(folder / "out.csv", [f"reason_{j + 1}" for j in range(flags.get("reasons", 0))])
        return table if index_of(X) is None else table.set_axis(index_of(X))

    @contextlib.contextmanager
    def _in_folder(self) -> Iterator[tuple[Path, str]]:
        """A temporary folder, and the model as a file in it."""
        with tempfile.TemporaryDirectory(prefix="skewbench-") as folder:
            Path(folder, "model").write_bytes(self._bytes)
            yield Path(folder), f"{folder}/model"

    def _operand(self, X: Any, folder: Path, y: Any = None) -> str:
        """A path stays one, and a table becomes a file in the folder."""
        if is_path(X) and y is None:
            return str(os.fspath(X))
        frame = _frames.to_frame(X).reset_index(drop=True)
        if not _frames.has_names(X):
            frame = frame.set_axis(self.feature_names_in_, axis=1)
        if y is not None:
            frame = frame.assign(**{self._live.target(): _frames.to_series(y).to_numpy()})
        write_table(folder / "X.table", list(frame.items()))
        return str(folder / "X.table")

    def _run(self, arguments: list[str]) -> _program.Ending:
        ending = _program.succeed(arguments, quiet=True)
        for line in ending.messages:
            if finding := re.match("(.*?): (?:notice|warning): (.*)", line):
                warn([finding[2]], _program.naming_tables(finding[1], arguments))
        return ending


def is_within(name: str) -> bool:
    """Whether a function of scikit-learn with this in its name has led to the call."""
    return any(name in function for _, function, _ in calls())


def index_of(X: Any) -> pd.Index | None:
    return X.index if hasattr(X, "iloc") else None
