"""`skewbench run` from Python. The program forks its workers, so it runs in a process of its own."""
from __future__ import annotations

import contextlib
import fcntl
import functools
import json
import os
import shutil
import tempfile
import warnings
from pathlib import Path
from typing import Any, Iterator

from . import _program
from ._estimator import Notice
from ._recoding import recoded
from ._result import Result
from ._specs import specs
from ._tables import is_path, listed, write_data

ALIASES = {"n_jobs": "jobs", "random_state": "seed"}

# The flags of `run` that `inspect` takes too.
DATA_FLAGS = ("target positive negative group fold time dates holdout drop categorical one_hot numeric missing "
              "separator decimal header skip encoding sheet partitions").split()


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
        repeats its flag. `group`, `time` and `fold` also take a value for each row, and `holdout` a table or a mask.

    Raises
    ------
    ValueError
        With the program's own sentence, where it refuses. A cell that fails gives a warning instead.
    """
    flags = {ALIASES.get(name, name): value for name, value in flags.items() if value is not None}
    if flags.get("jobs") == -1:
        del flags["jobs"]
    for name in flags.keys() & {"dry_run", "shard", "help"}:
        raise ValueError(f"compare gives a result, so it does not take {name}. Use the command skewbench run for that.")
    out = flags.pop("output", out)
    folder = Path(session_folder().name if out is None else out)
    with holding(folder / "from-python") as files:
        operands = write_data(data, y, flags, files, None if out is None else lambda file: describe(file, flags))
        samplers, classifiers = recoded([samplers, classifiers], functools.cache(lambda: classes_of(operands, flags)))
        arguments = [word for name, value in flags.items() for word in flag_words(name, value)]
        for kind, entries in (("sampler", samplers), ("classifier", classifiers)):
            arguments += [] if entries is None else [f"--{kind}={spec}" for spec in specs(kind, entries, files)]

        before = stamp(folder / "folds.csv")
        ending = _program.run(["run", f"--output={folder}", *arguments, "--", *operands], quiet)
        if ending.status not in (0, 1) or stamp(folder / "folds.csv") == before:
            raise RuntimeError(f"skewbench ended with status {ending.status}: {ending.messages[-1]}")
        result = Result(folder, ending.output, ending.messages)
    if ending.status != 0:
        reasons = result.folds["reason"].dropna()
        warnings.warn("Some cells have no result; see result.folds and result.messages."
                      + (f" The first: {reasons.iloc[0]}" if len(reasons) else ""), Notice, stacklevel=2)
    return result


def describe(operand: str, flags: dict[str, Any]) -> dict[str, Any]:
    """How the program reads one table."""
    words = [word for name in DATA_FLAGS if name in flags for word in flag_words(name, flags[name])]
    ending = _program.run(["inspect", "--json", *words, "--", operand], quiet=True)
    if ending.status != 0:
        raise RuntimeError(f"skewbench ended with status {ending.status}: {ending.messages[-1]}")
    return dict(json.loads(ending.output))


def classes_of(operands: list[str], flags: dict[str, Any]) -> tuple[str, str]:
    found = {(table["negative"], table["positive"]) for table in (describe(operand, flags) for operand in operands)}
    if len(found) > 1:
        raise ValueError("A method has a parameter that names a class, but the tables' classes differ. Give the "
                         "tables the same labels, or compare them one at a time.")
    return found.pop()


@functools.cache
def session_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="skewbench-")


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[Path]:
    """Calls on one folder take turns, or one could be given the other's table. A refused call changes no file."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock, tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as before:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.copytree(folder, before, copy_function=os.link, dirs_exist_ok=True)
        try:
            yield folder
        except (TypeError, ValueError):
            for file in [file for file in folder.rglob("*") if file.is_file() and file.name != ".lock"]:
                kept = Path(before, file.relative_to(folder))
                if kept.exists():
                    kept.replace(file)
                else:
                    file.unlink()
            raise


def stamp(file: Path) -> tuple[int, int] | None:
    """Every report replaces folds.csv, which tells new tables from those of an earlier run."""
    return (file.stat().st_ino, file.stat().st_mtime_ns) if file.exists() else None


def flag_words(name: str, value: Any) -> list[str]:
    values = [os.fspath(item) if is_path(item) else str(item) for item in listed(value)]
    return [f"--{name.replace('_', '-')}={text}" for text in ([",".join(values)] if name == "metrics" else values)]
