"""`skewbench fit` from Python."""
from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

from . import _program
from ._estimator import MOST_CLASSES
from ._frames import is_frame, to_frame, to_series
from ._model import UNSAVED, Model, Texts
from ._request import given_flags, write_request
from ._tables import is_path
from ._typed_table import is_numeric


def fit(data: Any, y: Any = None, *, sampler: Any = None, classifier: Any = None, quiet: bool = False,
        **flags: Any) -> Model:
    """Tunes one method, trains it on all rows, calibrates it and sets its threshold, as `skewbench fit` does.

    Parameters
    ----------
    data, y
        As for `compare`, but one table; or a result folder, whose best method is then fitted.
    sampler, classifier
        One method each, as `compare` takes it. The default classifier is boosted-trees.
    quiet
        Shows no progress or notices.
    **flags
        Any flag of `skewbench fit`, with _ for -: target="is_fraud", time="when", tune_metric="recall@5%".
    """
    for name in flags.keys() & {"output", "out"}:
        raise ValueError(f"fit gives a model, so it does not take {name}. Call the model's save.")
    with tempfile.TemporaryDirectory(prefix="skewbench-") as folder:
        samplers, classifiers = (None if method is None else [method] for method in (sampler, classifier))
        arguments = write_request(data, y, samplers, classifiers, given_flags(flags), Path(folder), lasting=False)
        return fit_model(arguments, text_labels(data, y), quiet)


def text_labels(data: Any, y: Any) -> Texts:
    """The values of each column of texts that may be the label."""
    if y is not None and not is_path(y):
        columns: list[tuple[str | None, Any]] = [(None, to_series(y))]
    else:
        columns = [(str(name), column) for name, column in to_frame(data).items()] if is_frame(data) else []
    distinct = ((name, column.dropna().unique()) for name, column in columns if not is_numeric(column))
    return {name: list(values) for name, values in distinct
            if len(values) <= MOST_CLASSES and all(isinstance(value, str) for value in values)}


def fit_model(arguments: list[str], texts: Texts, quiet: bool) -> Model:
    with tempfile.TemporaryDirectory(prefix="skewbench-") as folder:
        file = Path(folder, "fitted.model")
        ending = _program.succeed(["fit", f"--output={file}", *arguments], quiet)
        if not quiet:
            _program.show(ending.output.replace(f"Wrote {file}: ", "Fitted "))
        return Model(file, name=UNSAVED, texts=texts)
