"""Samplers and classifiers as the SPECs of --sampler and --classifier."""
from __future__ import annotations

import contextlib
import inspect
import json
import os
import urllib.parse
from pathlib import Path
from typing import Any, Iterator, Mapping

import cloudpickle
import numpy as np
from sklearn.base import clone

from ._estimator import Estimator


def specs(kind: str, entries: Any, folder: Path) -> Iterator[str]:
    """`entries` maps names to methods, or lists them. Live estimators are pickled into `folder`."""
    if not isinstance(entries, Mapping):
        listed = entries if isinstance(entries, (list, tuple)) else [entries]
        names = [default_name(entry) for entry in listed]
        for place, (name, entry) in enumerate(zip(names, listed)):
            again = names[:place].count(name)
            unique = f"{name}-{again + 1}" if again else name
            yield entry if isinstance(entry, str) else spec(kind, unique, entry, folder)
        return
    if not entries:
        raise ValueError(f"{kind}s is empty. Name at least one, or leave it out.")
    for name, entry in entries.items():
        yield spec(kind, str(name), entry, folder)


def default_name(entry: Any) -> str:
    if entry is None or isinstance(entry, str):
        return (entry or "none").partition(":")[0]
    if isinstance(entry, Mapping):
        return default_name(entry.get("use", "python"))
    return entry._plugin.name if isinstance(entry, Estimator) else getattr(entry, "__name__", type(entry).__name__)


def spec(kind: str, name: str, entry: Any, folder: Path) -> str:
    if ":" in name or "=" in name:
        raise ValueError(f'The {kind} "{name}" needs a name without : and =.')
    if isinstance(entry, str):
        method, _, rest = entry.partition(":")
        return f"{name}:{entry}" if "=" in method else f"{name}:use={method}{',' * bool(rest)}{rest}"
    stem = folder / f"{kind}-{urllib.parse.quote(name, safe='')}"
    pairs = ",".join(f"{key}={written(key, value)}" for key, value in parameters(entry, stem).items())
    return f"{name}:{pairs}" if pairs else name


def is_plain_plugin(entry: Any) -> bool:
    """Whether a study can say all that this estimator does, and so run it without Python."""
    return isinstance(entry, Estimator) and "_plugin" in vars(type(entry)) and all(
        getattr(entry, name, None) is None for name in ("random_state", "positive", "categorical"))


def parameters(entry: Any, stem: Path) -> dict[str, Any]:
    """What a study file would hold for the entry, with a chain's later steps as then.KEY."""
    given = {} if entry is None else dict(entry) if isinstance(entry, Mapping) else {"use": entry}
    method = given.pop("use", None)
    if is_plain_plugin(method):
        shared = {key: getattr(method, key) for key, usual in (("weight", 1), ("decompose", None))
                  if getattr(method, key, usual) != usual}
        names = {word: name for word, (name, _) in method._plugin.parameters.items()}
        given = {"use": method._plugin.name, **method._given(), **shared,
                 **{names.get(key, key): value for key, value in given.items()}}
    elif isinstance(method, str):
        given = {"use": method, **given}
    elif method is not None:
        given = {"python": pickled(method, stem), **given}

    if not isinstance(given.get("then", ""), (str, list)):
        step = parameters(given.pop("then"), stem.with_name(f"{stem.name}@then"))
        given["then"] = step.pop("use", "python" if "python" in step else "none")
        given.update({f"then.{key}": value for key, value in step.items()})
    return given


def unfitted(estimator: Any) -> Any:
    """What it has learnt may hold the rows of another table, and the workers would forget it anyway."""
    if hasattr(estimator, "get_params") and not inspect.isclass(estimator):
        with contextlib.suppress(RuntimeError, TypeError):  # its class is not one that scikit-learn can clone
            return clone(estimator)
    return estimator


def pickled(estimator: Any, stem: Path) -> str:
    """The file's name is part of the cache key, and so is the same in each call. Its bytes are not."""
    file = stem.with_name(f"{stem.name}.pkl")
    file.unlink(missing_ok=True)  # its bytes may be kept under another name
    try:
        file.write_bytes(cloudpickle.dumps(unfitted(estimator)))
    except (TypeError, cloudpickle.pickle.PicklingError) as error:
        raise ValueError(f"{default_name(estimator)} runs in other processes, and cannot be pickled for them: {error}. "
                         "Make that object in its fit or fit_resample.") from error
    file.with_suffix(".source.txt").unlink(missing_ok=True)
    if source := notebook_source(estimator):
        file.with_suffix(".source.txt").write_text(source, encoding="utf-8")
    return str(file)


def notebook_source(estimator: Any) -> str:
    """For the readers of a bundle. A notebook keeps the text of a class's functions, and not that of the class."""
    parts = []
    for kind in (estimator if inspect.isclass(estimator) else type(estimator)).__mro__:
        if kind.__module__ == "__main__":
            parts.append(f"class {kind.__name__}({', '.join(base.__name__ for base in kind.__bases__)}):")
            for function in filter(inspect.isfunction, vars(kind).values()):
                with contextlib.suppress(OSError):
                    parts.append(inspect.getsource(function))
    return "\n".join(parts)


def written(key: str, value: Any) -> str:
    """A list is tuned. A tuple is one value."""
    def plain(item: Any) -> Any:
        if isinstance(item, (np.generic, np.ndarray)):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        raise ValueError(f"{key} cannot be a {type(item).__name__} here. Give numbers, texts, lists of them, or an "
                         "estimator that already has this value.")

    values = list(value) if isinstance(value, (list, range, np.ndarray)) else [value]
    if not values:
        raise ValueError(f"the list for {key} is empty. Give at least one value.")
    return "/".join(json.dumps(item, ensure_ascii=False, separators=(",", ":"), default=plain) for item in values)
