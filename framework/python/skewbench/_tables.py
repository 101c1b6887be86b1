"""The tables that `compare` and `fit` are given, as files and flags for the program."""
from __future__ import annotations

import numbers
import os
from pathlib import Path
from typing import Any, Callable, Mapping, NamedTuple

import numpy as np
import pandas as pd

from . import _frames

# The flags that name a column. Those of BESIDE may be given its values instead.
BESIDE = ("group", "time", "fold", "holdout", "weights")
ROLES = (*BESIDE, "target", "drop", "numeric", "categorical", "one_hot")


class Table(NamedTuple):
    frame: pd.DataFrame
    beside: dict[str, pd.Series]  # by role


def is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple, range, set, np.ndarray, pd.Index)) else [value]


def write_data(data: Any, y: Any, flags: dict[str, Any], folder: Path,
               describe: Callable[[str], dict[str, Any]] | None) -> list[str]:
    """The operands of `run`. Tables are written into `folder`, and `flags` gains what it takes to read them.

    With `describe`, which is `inspect --json`, the columns that the study does not use are stored empty.
    """
    if isinstance(y, str):
        flags["target"], y = y, None
    items = list(data) if isinstance(data, (list, tuple)) and data else [data]
    if all(map(is_path, items)):
        if y is not None or not is_path(flags.get("holdout", "")):
            raise ValueError("Beside a file, the labels are a column of it and a holdout is a file. Give target=NAME.")
        return [os.fspath(item) for item in items]
    if y is not None and isinstance(data, Mapping):
        raise ValueError("With several tables, give each its own labels, as in {name: (X, y)}.")
    if any(map(_frames.is_frame, items[1:])) or (isinstance(data, list) and _frames.is_frame(items[0])):
        raise ValueError("Give several tables as a dict, so that each has a name: {name: frame} or {name: (X, y)}.")

    given = data if isinstance(data, Mapping) else {"data": data if y is None else (data, y)}
    beside = {role: flags.pop(role) for role in BESIDE if is_column(flags.get(role, ""))}
    tables = {folder / f"{name}.table": read_table(str(name), table, beside) for name, table in given.items()}
    operands = list(map(str, tables))
    if not is_path(flags.get("holdout", "")):
        if beside:
            raise ValueError(f"Beside a holdout table, {min(beside)} must name a column that both tables have.")
        (folder / "holdout").mkdir(exist_ok=True)
        tables[folder / "holdout/holdout.table"] = read_table("holdout", flags["holdout"], {})
        flags["holdout"] = str(folder / "holdout/holdout.table")

    name_positions(flags, list(next(iter(tables.values())).frame.columns))
    titles = {role: choose_title(role, list(tables.values()), flags) for role in ("target", *beside)}
    # A table that holds its own label may call it anything, so the label is then left to be found in each.
    flags.update({role: title + "=True" * (role == "holdout") for role, title in titles.items()
                  if all(role in tables[Path(file)].beside for file in operands)})
    columns = {file: [*table.frame.items(), *((titles[role], series) for role, series in table.beside.items())]
               for file, table in tables.items()}
    for file in columns:
        write_table(file, columns[file])
    if describe:
        unused = set.intersection(*(unused_columns(describe(operand)) for operand in operands))
        unused |= {str(name).lower() for name in listed(flags.get("drop", []))}
        for file in columns if unused else ():
            write_table(file, [(title, pd.Series(np.nan, series.index) if str(title).lower() in unused else series)
                               for title, series in columns[file]])
    return operands


def unused_columns(described: dict[str, Any]) -> set[str]:
    """Those that are left out, such as ids, unless they keep rows together or raise a doubt."""
    def named(unused: bool) -> set[str]:
        return {name.lower() for finding in described["findings"] for name in finding["columns"]
                if (finding["code"] == "unused") == unused}

    return named(True) - named(False) - {column["name"].lower() for column in described["columns"]}


def write_table(file: Path, columns: list[tuple[Any, pd.Series]]) -> None:
    file.unlink(missing_ok=True)  # its bytes may be kept under another name
    with open(file, "wb") as stream:
        _frames.write(stream, columns)


def is_column(value: Any) -> bool:
    return not isinstance(value, tuple) and not _frames.is_frame(value) and np.ndim(value) == 1


def read_table(name: str, table: Any, beside: dict[str, Any]) -> Table:
    if is_path(table) or not name or name.startswith(".") or set(name) & set("/*?[\0"):
        raise ValueError(f'"{name}": a dict of data sets has tables as its values, and names that a file could have.')
    if isinstance(table, tuple) and len(table) == 2:
        table, beside = table[0], {**beside, "target": table[1]}
    frame = _frames.to_frame(table)
    columns = {role: _frames.to_series(values) for role, values in beside.items()}
    for role, series in columns.items():
        if len(series) != len(frame):
            raise ValueError(f"{name} has {len(frame)} rows, and its {role} has {len(series)} values. Give one a row.")
        if role == "holdout" and series.dtype.kind != "b":
            raise ValueError('Give holdout as a table, as "COLUMN=VALUE", or as True for each row to hold out.')
        if role == "target" and any(title == series.name and series.equals(column.reset_index(drop=True))
                                    for title, column in frame.items()):
            raise ValueError(f'The labels, "{series.name}", are also a column of X, where they would give themselves '
                             f'away. Drop that column, or give target="{series.name}" in place of y.')
    return Table(frame, columns)


def name_positions(flags: dict[str, Any], names: list[Any]) -> None:
    """A whole number is a column's own label, or else its position from 0. The program would count from 1."""
    def name(role: str, item: Any) -> Any:
        if not isinstance(item, numbers.Integral) or item in names:
            return item
        if not -len(names) <= int(item) < len(names):
            raise ValueError(f"{role}: there is no column {item}. Give a name, or a position from 0.")
        return str(names[int(item)])

    for role in flags.keys() & ROLES:
        items = [name(role, item) for item in listed(flags[role])]
        flags[role] = items if role in ("drop", "numeric", "categorical", "one_hot") or len(items) != 1 else items[0]


def choose_title(role: str, tables: list[Table], flags: dict[str, Any]) -> str:
    """For values that are given beside their table: a name that none of those tables has, and that the others do."""
    having = [table for table in tables if role in table.beside]
    title = str(flags.get(role, role))
    if having and role not in flags:
        own = having[0].beside[role].name
        others = [table for table in tables if role not in table.beside]
        if isinstance(own, str) and (all(own in table.frame for table in others) if others
                                     else role == "target" and own.isidentifier()):
            title = own
    while any(str(name).lower() == title.lower() for table in having for name in table.frame.columns):
        title += "_"
    return title
