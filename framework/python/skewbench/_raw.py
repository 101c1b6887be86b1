"""A table with its gaps and categories, for a classifier that takes them as they are."""
from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from . import _frames
from ._estimator import Reals
from ._typed_table import factorize, is_numeric

UNSEEN = -1

Levels = dict[int, pd.Index]  # of each column that is a category, by its position


def find_levels(table: Any) -> Levels:
    """A frame's columns of texts or of categories. Dates are refused."""
    levels: Levels = {}
    if not _frames.is_frame(table):
        return levels
    for j, (name, column) in enumerate(_frames.to_frame(table).infer_objects().items()):
        if column.dtype.kind in "mM":
            raise ValueError(f'Column "{name}" holds dates or times. Turn it into numbers, or leave it out.')
        if not is_numeric(column) and column.dtype.kind != "b" and column.notna().any():
            levels[j] = pd.Index(np.asarray(factorize(column)[1], dtype=object), dtype=object)
    return levels


def code_levels(column: pd.Series, levels: pd.Index) -> Reals:
    places, values = factorize(column)
    codes: Reals = np.append(levels.get_indexer(np.asarray(values, dtype=object)), np.nan)[places]
    known = codes[~np.isnan(codes)] != UNSEEN
    if len(known) >= 20 and not known.any():
        raise ValueError(f'Column "{column.name}" has none of the values that it had in training, such as '
                         f"{levels[0]!r}. Its first is {values[0]!r}. Give it the same type and spelling.")
    return codes


def to_numbers(table: Any, levels: Levels) -> Any:
    """With NaN for a gap, and a category as the places of its values among the levels."""
    if not levels and not _frames.is_frame(table):
        return table
    frame = _frames.to_frame(table)
    columns = {}
    for j, (name, column) in enumerate(frame.items()):
        try:
            columns[j] = code_levels(column, levels[j]) if j in levels else column.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            if j in levels:
                raise
            raise ValueError(f'Column "{name}" had numbers in training: {error}') from None
    return pd.DataFrame(columns, index=frame.index).set_axis(frame.columns, axis=1)
