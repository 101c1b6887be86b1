"""Tables, methods and keywords as the arguments of the program's `run` and `fit`."""
from __future__ import annotations

import functools
import json
import os
from pathlib import Path
from typing import Any, Mapping

from . import _program
from ._recoding import recoded
from ._specs import specs
from ._tables import is_path, listed, write_data

ALIASES = {"n_jobs": "jobs", "random_state": "seed", "names": "name"}
SWITCHES = ("multiclass", "force", "effects")
JOINED = {"metrics": ",", "noise": "/", "thin": "/"}

# The flags of `run` that `inspect` takes too.
DATA_FLAGS = ("target positive negative multiclass weights group fold time dates holdout drop categorical one_hot "
              "numeric missing separator decimal header skip encoding sheet partitions").split()


def given_flags(keywords: dict[str, Any]) -> dict[str, Any]:
    flags = {ALIASES.get(name, name): value for name, value in keywords.items() if value is not None}
    if flags.get("jobs") == -1:
        del flags["jobs"]
    return flags


def words_of(name: str, value: Any) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if name in SWITCHES and value in (True, False):
        return [flag] if value else []
    if isinstance(value, Mapping):
        return [f"{flag}={key}={item}" for key, items in value.items() for item in listed(items)]
    values = [os.fspath(item) if is_path(item) else str(item) for item in listed(value)]
    return [f"{flag}={text}" for text in ([JOINED[name].join(values)] if name in JOINED else values)]


def flag_words(flags: Mapping[str, Any]) -> list[str]:
    return [word for name, value in flags.items() for word in words_of(name, value)]


def describe(operand: str, flags: dict[str, Any]) -> dict[str, Any]:
    """How the program reads one table."""
    words = flag_words({name: flags[name] for name in DATA_FLAGS if name in flags})
    return dict(json.loads(_program.succeed(["inspect", "--json", *words, "--", operand], quiet=True).output))


def classes_of(operands: list[str], flags: dict[str, Any]) -> tuple[str, ...]:
    found = {tuple(item["name"] for item in describe(operand, flags)["classes"]) for operand in operands}
    if len(found) > 1:
        raise ValueError("A method has a parameter that names a class, but the tables' classes differ. Give the "
                         "tables the same labels, or compare them one at a time.")
    return found.pop()


def write_request(data: Any, y: Any, samplers: Any, classifiers: Any, flags: dict[str, Any], folder: Path,
                  lasting: bool) -> list[str]:
    """The arguments. Tables and live estimators are written into `folder`; a `lasting` one gets no unused column."""
    operands = write_data(data, y, flags, folder, functools.partial(describe, flags=flags) if lasting else None)
    samplers, classifiers = recoded([samplers, classifiers], functools.cache(lambda: classes_of(operands, flags)))
    arguments = flag_words(flags)
    for kind, entries in (("sampler", samplers), ("classifier", classifiers)):
        arguments += [] if entries is None else [f"--{kind}={spec}" for spec in specs(kind, entries, folder)]
    return [*arguments, "--", *operands]
