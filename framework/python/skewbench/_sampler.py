"""A plugin as an imbalanced-learn sampler."""
from __future__ import annotations

import itertools
import numbers
from collections import OrderedDict
from typing import Any, Iterator, Sequence

import numpy as np
import pandas as pd
from imblearn.base import BaseSampler
from numpy.typing import NDArray
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted

from . import _frames
from ._estimator import Codes, Estimator, Reals, validate_data
from ._positive import hand_on
from ._typed_table import factorize, is_numeric

MOST_CELLS = 500_000_000  # of one category's indicators, as for a file


class Encoding:
    """A table as numbers, with an indicator for each level of a category, and the way back."""

    def __init__(self, table: Any, categorical: Sequence[str | int]) -> None:
        self.table = table
        self.examples: dict[int, NDArray[np.intp]] = {}  # for each category, a row that has each level
        self.categories: list[int] = []
        if not _frames.is_frame(table) and not len(categorical):
            self.rows: Reals = check_array(table, dtype=np.float64, order="C", input_name="X")
            return
        self.frame = frame = _frames.to_frame(table).infer_objects()
        chosen = {position(frame, column) for column in categorical}
        parts: list[NDArray[Any]] = []
        for j, (name, column) in enumerate(frame.items()):
            if j not in chosen and column.dtype.kind in "mM":
                raise ValueError(f'Column "{name}" holds dates or times. Turn it into numbers, or leave it out.')
            if j not in chosen and is_numeric(column):
                parts.append(column.to_numpy(dtype=np.float64, na_value=np.nan))
                if np.isnan(parts[-1]).any():
                    raise ValueError(f'Column "{name}" contains NaN. Fill the missing values first, as with '
                                     "SimpleImputer, or use skewbench.compare, which does.")
                self.categories.append(-1)
            else:
                parts.append(self.indicators(j, column))
                self.categories += [j] * len(self.examples[j])
        self.rows = check_array(np.column_stack(parts or [np.empty((len(frame), 0))]), order="C", input_name="X")

    def indicators(self, j: int, column: pd.Series) -> NDArray[np.bool_]:
        """A missing value is one more level."""
        levels, self.examples[j], codes = np.unique(factorize(column)[0], return_index=True, return_inverse=True)
        if len(levels) * len(codes) > MOST_CELLS:
            raise ValueError(f'Column "{column.name}" has {len(levels)} values, too many for a category of this table. '
                             "Leave it out, or turn it into numbers.")
        return np.equal.outer(codes, np.arange(len(levels)))

    def decode(self, kept: NDArray[np.intp], added: Reals) -> Any:
        """The kept rows as they were given, and then the new ones. Each of those takes its strongest level."""
        if not len(added):
            return _frames.take(self.table, kept)
        if not self.categories:
            rows = np.concatenate([self.rows[kept], added]).astype(real_type(self.table), copy=False)
            return rows.tolist() if isinstance(self.table, list) else rows
        frame, columns, start = self.frame, [], 0
        for j in range(frame.shape[1]):
            if j in self.examples:
                levels = added[:, start:start + len(self.examples[j])]
                columns.append(_frames.take_column(self.table, j, np.r_[kept, self.examples[j][levels.argmax(axis=1)]]))
            else:
                columns.append(np.r_[self.rows[kept, start], added[:, start]].astype(real_type(frame.iloc[:, j])))
            start += len(self.examples[j]) if j in self.examples else 1
        return _frames.assemble(self.table, columns)


def real_type(values: Any) -> Any:
    """New rows lie between whole numbers, so those become floats."""
    return np.float32 if getattr(values, "dtype", None) == np.float32 else np.float64


def position(frame: pd.DataFrame, column: Any) -> int:
    names = list(frame.columns)
    if isinstance(column, str) and column in names:
        return names.index(column)
    if isinstance(column, numbers.Integral) and not isinstance(column, bool) and 0 <= int(column) < len(names):
        return int(column)
    raise ValueError(f"categorical: there is no column {column!r}. Give a name, or a position from 0 to "
                     f"{len(names) - 1}.")


def originals(rows: Reals, codes: Codes, added: Reals, added_labels: Codes) -> NDArray[np.intp]:
    """The given row that each added one copies, or nothing unless all are copies."""
    def keys(values: Reals, labels: Any) -> Iterator[tuple[bytes, int]]:
        return zip(map(np.ndarray.tobytes, values), map(int, labels))

    places = np.flatnonzero(np.isin(codes, np.unique(added_labels)))
    known = dict(zip(keys(rows[places], codes[places]), places))
    found = list(itertools.takewhile(lambda place: place is not None, map(known.get, keys(added, added_labels))))
    return np.array(found if len(found) == len(added) else [], dtype=np.intp)


def strategy(before: NDArray[Any], after: NDArray[Any], classes: NDArray[Any]) -> OrderedDict[Any, int]:
    """As imbalanced-learn counts: the rows that over-sampling adds, and those that under-sampling leaves."""
    counts = ((label, int((before == label).sum()), int((after == label).sum())) for label in classes.tolist())
    return OrderedDict((label, now - had if now > had else now) for label, had, now in counts if now != had)


class Sampler(Estimator, BaseSampler):  # type: ignore[misc]
    """The base of every sampler. It takes the rows as given, without scaling.

    Attributes
    ----------
    positive_ : the one of two labels that the method took as positive; None among more
    sample_indices_ : for each row of the result, the given row that it is. Rows that are made anew come last, and
        have none
    sampling_strategy_ : for each label that gained rows, how many; for each that lost some, how many are left
    facts_ : the numbers that the method reports
    """

    categorical: Sequence[str | int] | None
    _sampling_type = "bypass"  # imbalanced-learn's ensembles then set no sampling_strategy

    def fit(self, X: Any, y: Any) -> Any:
        """Resamples, and keeps only the attributes. Use `fit_resample`."""
        self._fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The resampled X and y, each in the kind of container that it came in."""
        return self._fit_resample(X, y)

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        X, labels = _frames.collected(X), self._labels(y)
        named = self.categorical
        encoding = Encoding(X, [] if named is None else [named] if isinstance(named, (str, int)) else named)
        note_features(self, X)
        check_consistent_length(encoding.rows, labels)
        classes, codes = self._code_labels(labels, y)
        places, added, added_codes = self._call(encoding.rows, classes, lambda call, apart, remarks: call.resample(
            encoding.rows, codes, encoding.categories, self._threads(), apart, remarks))

        kept = places.astype(np.intp)
        self.sample_indices_ = np.r_[kept, originals(encoding.rows, codes, added, added_codes)]
        _, examples, sizes = np.unique(codes, return_index=True, return_counts=True)  # a row of each class
        alike = np.r_[kept, examples[added_codes]]
        rarest = 1 if len(classes) == 2 else int(sizes.argmin())
        if not len(added) and "rate" not in self._plugin.parameters:
            # For a cleaner, imbalanced-learn gives the other classes and the size of the rare one.
            others = np.sort(labels[np.delete(examples, rarest)])
            self.sampling_strategy_ = OrderedDict.fromkeys(others, int(sizes[rarest]))
        else:
            unchanged = OrderedDict({labels[examples[rarest]]: 0})
            self.sampling_strategy_ = strategy(labels, labels[alike], classes) or unchanged
        new_X, new_y = encoding.decode(kept, added), _frames.take(y, alike)
        if hasattr(new_y, "iloc"):
            new_y = new_y.set_axis(new_X.index) if hasattr(new_X, "iloc") else new_y.reset_index(drop=True)
        hand_on(new_y, self.positive_)
        return new_X, new_y

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns, which a sampler leaves as they are."""
        check_is_fitted(self)
        return super().get_feature_names_out(input_features)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        tags.sampler_tags.sample_indices = True
        return tags

    def _more_tags(self) -> dict[str, Any]:
        return {"X_types": ["2darray", "dataframe"], "sample_indices": True}


def note_features(sampler: Sampler, X: Any) -> None:
    """Sets n_features_in_ and feature_names_in_, without converting X."""
    if _frames.is_frame(X):
        validate_data(sampler, pd.DataFrame(np.zeros((1, len(X.columns))), columns=X.columns))
    else:
        validate_data(sampler, np.zeros((1, np.asarray(X[:1] if isinstance(X, list) else X).shape[1])))
