"""`skewbench run` from Python. The program forks its workers, so it runs in a process of its own."""
from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any

from ._estimator import Notice
from ._fit import text_labels
from ._folder import holding, session_folder
from ._request import given_flags, write_request
from ._result import Result


def compare(data: Any, y: Any = None, *, samplers: Any = None, classifiers: Any = None,
            out: str | os.PathLike[str] | None = None, quiet: bool = False, **flags: Any) -> Result:
    """Cross-validates samplers and classifiers, exactly as `skewbench run` does.

    Parameters
    ----------
    data
        A pandas or Polars frame, an array, or a dict of names to those or to pairs (X, y). Or else a path, a catalogue
        name, a study file, or a list of them.
    y
        The labels, where they are not a column of `data`.
    samplers, classifiers
        A dict from names to methods, or a list of methods. A method is None for the plugin of that name, a SPEC, a
        live estimator, or a dict of parameters in which "use" may give either of the last two. A list of values is
        tuned, and a tuple is one value.
    out
        The result folder, which is also the cache. By default a temporary one serves all calls until Python ends.
    quiet
        Shows no progress or notices. They are still in the result's `messages`.
    **flags
        Any flag of `skewbench run`, with _ for -: target="is_fraud", metrics=["ap"], tune_folds=5, jobs=4. A list
        repeats its flag. `group`, `time`, `fold` and `weights` also take a value for each row, and `holdout` a table
        or a mask.

    Raises
    ------
    ValueError
        With the program's own sentence, where it refuses. A cell that fails gives a warning instead.
    """
    flags = given_flags(flags)
    for name in flags.keys() & {"dry_run", "shard", "help"}:
        raise ValueError(f"compare gives a result, so it does not take {name}. Use the command skewbench run for that.")
    out = flags.pop("output", out)
    folder = Path(session_folder().name if out is None else out)
    with holding(folder) as files:
        arguments = write_request(data, y, samplers, classifiers, flags, files, lasting=out is not None)
        result = Result(files, arguments, text_labels(data, y), quiet)
    if result.failed:
        reasons = result.folds["reason"].dropna()
        warnings.warn("Some cells have no result; see result.folds and result.messages."
                      + (f" The first: {reasons.iloc[0]}" if len(reasons) else ""), Notice, stacklevel=2)
    return result
