"""Arrays, and pandas and Polars frames, column by column. Polars is used only through the objects that are given."""
from __future__ import annotations

from typing import Any, BinaryIO, Iterable

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from ._typed_table import SIGNATURE, from_series, write_columns


class Items(list[Any]):
    """A list that can have a weak reference, as the labels that a sampler hands on need."""


def is_polars(value: Any) -> bool:
    return any(base.__module__.startswith("polars.") for base in type(value).__mro__)


def is_frame(value: Any) -> bool:
    return isinstance(value, pd.DataFrame) or (is_polars(value) and hasattr(value, "get_columns"))


def to_series(values: Any) -> pd.Series:
    """One column, with rows numbered from 0. Polars' own to_pandas would need Arrow."""
    if is_polars(values) and not is_frame(values):
        kind = values.dtype
        if kind.is_float() or (kind.is_integer() and not values.null_count()) or str(kind).startswith("Date"):
            return pd.Series(values.to_numpy(), name=values.name)
        is_category = str(kind).startswith(("Categorical", "Enum"))
        return pd.Series(values.to_list(), name=values.name,
                         dtype="Int64" if kind.is_integer() else "category" if is_category else None)
    if np.ndim(values) == 1:
        return pd.Series(values).reset_index(drop=True)
    frame = to_frame(values)
    if frame.shape[1] != 1:
        raise ValueError(f"One column is needed here, and this has {frame.shape[1]}.")
    return frame.iloc[:, 0].reset_index(drop=True)


def collected(table: Any) -> Any:
    return table.collect() if is_polars(table) and hasattr(table, "collect") else table


def to_frame(table: Any) -> pd.DataFrame:
    """The columns of an array are named x1, x2 and so on."""
    if isinstance(table, pd.DataFrame):
        return table
    table = collected(table)
    if is_frame(table):
        return pd.DataFrame({column.name: to_series(column) for column in table.get_columns()})
    array = table.toarray() if scipy.sparse.issparse(table) else np.asarray(
        table, dtype=object if isinstance(table, (list, tuple)) else None)
    if array.ndim == 1 and array.dtype.names:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise ValueError(f"A table has rows and columns, and this {type(table).__name__} has the shape {array.shape}. "
                         "Give a data frame or a 2-D array.")
    return pd.DataFrame(array, columns=[f"x{j + 1}" for j in range(array.shape[1])]).infer_objects()


def has_names(table: Any) -> bool:
    if isinstance(table, pd.DataFrame):
        return not isinstance(table.columns, pd.RangeIndex)
    return is_polars(table) or bool(getattr(getattr(table, "dtype", None), "names", None))


def write(file: BinaryIO, columns: Iterable[tuple[Any, pd.Series]]) -> None:
    """Named columns, in the form that the program reads."""
    file.write(SIGNATURE)
    write_columns(file, [from_series(name, series) for name, series in columns])


def take(values: Any, rows: NDArray[np.intp]) -> Any:
    """These rows, in the same kind of container."""
    if hasattr(values, "iloc"):
        return values.iloc[rows]
    if isinstance(values, list):
        return Items(values[row] for row in rows)
    return values[rows] if is_polars(values) else np.asarray(values)[rows]


def take_column(table: Any, j: int, rows: NDArray[np.intp]) -> Any:
    """These rows of one column, with its type."""
    if isinstance(table, pd.DataFrame):
        return table.iloc[rows, j].reset_index(drop=True)
    return table.to_series(j)[rows] if is_polars(table) else to_frame(table).iloc[rows, j].to_numpy()


def assemble(like: Any, columns: list[Any]) -> Any:
    """The columns, in the same kind of container as `like` and with its names."""
    if isinstance(like, pd.DataFrame):
        return pd.DataFrame(dict(enumerate(columns))).set_axis(like.columns, axis=1)
    if is_polars(like):
        return type(like)(dict(zip(like.columns, columns)))
    numeric = all(column.dtype.kind in "iuf" for column in columns)
    rows = np.column_stack([column if numeric else column.astype(object) for column in columns])
    return rows.tolist() if isinstance(like, list) else rows
