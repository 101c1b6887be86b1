"""Writes a table for typed/typed_table.cpp. Both read_table.py and the Python package use it.

After the signature come entries, each a letter, a double, a 32-bit length and that much UTF-8:
  u, f, c  a column's name: of any kind, of single precision, or a declared category. A sheet has none
  w        a word, and the number that it stands for or NaN. Words are numbered from 1, since 0 is a missing cell
  n, e     a notice, and a refusal
Then come the letter r and the rows, as typed_table.hpp lays them out.

NumPy and pandas are imported only for their own objects, since an xls file is read without them.
"""
from __future__ import annotations

import decimal
import math
import numbers
import struct
from typing import Any, BinaryIO, Iterable, NamedTuple, Sequence

SIGNATURE = b"\x89Skewbench table 1\n"
MISSING = 0x7ff8 << 48  # the bits of a NaN, to which a word's number is added
EXACT = 2 ** 53  # a longer whole number, such as an id, loses digits as a double
BLOCK_CELLS = 500_000


class Word(NamedTuple):
    text: str
    stored: float = math.nan


class Column(NamedTuple):
    name: str
    values: Any  # an array of numbers with NaN for a gap, or else of indices into the words with -1 for one
    words: Sequence[object] | None = None
    is_category: bool = False

    def letter(self) -> str:
        if self.is_category:
            return "c"
        return "f" if self.values.dtype == "float32" else "u"


def as_word(value: object) -> Word:
    if isinstance(value, Word):
        return value
    if isinstance(value, bytes):
        return Word(value.decode(errors="backslashreplace"))
    if value is None or value != value:
        return Word("")
    text = str(value)
    if isinstance(value, (numbers.Real, decimal.Decimal)) and not isinstance(value, bool):
        return Word(text[:-2] if text.endswith(".0") else text, float(value))
    return Word(text.replace("\0", ""))


def from_array(name: str, array: Any) -> Column:
    import numpy
    if array.dtype.kind == "f" or array.dtype.kind in "iu" and (abs(array.astype(float)) < EXACT).all():
        return Column(name, array)
    return Column(name, numpy.arange(len(array)), array.tolist())


def is_numeric(series: Any) -> bool:
    import pandas
    return bool(series.dtype.kind in "iuf" or pandas.api.types.infer_dtype(series) == "decimal")


def factorize(series: Any) -> Any:
    import pandas
    try:
        return pandas.factorize(series)
    except (TypeError, NotImplementedError):
        raise ValueError(f'Column "{series.name}" holds lists or other containers. Give one value a cell.') from None


def from_series(name: object, series: Any) -> Column:
    kind = series.dtype.kind
    if kind == "f" and type(series.dtype).__module__.startswith("numpy"):
        return Column(str(name), series.to_numpy())  # with no copy
    if is_numeric(series):
        single = kind == "f" and getattr(series.dtype, "itemsize", 8) == 4
        values = series.to_numpy(dtype="float32" if single else "float64", na_value=math.nan)
        if kind == "f" or not (abs(values) >= EXACT).any():
            return Column(str(name), values)
    indices, words = factorize(series)
    words = words.astype(str) if words.dtype.kind in "mM" else words
    return Column(str(name), indices, list(words), series.dtype.name == "category")


def entry(kind: str, text: str, stored: float = math.nan) -> bytes:
    content = text.encode(errors="replace")
    return struct.pack("=cdI", kind.encode(), stored, len(content)) + content


def write_columns(file: BinaryIO, columns: Sequence[Column]) -> None:
    """All that follows the signature and the notices."""
    if not columns:
        raise ValueError("The table has no columns. Give it at least one.")
    import numpy
    firsts = [1]  # the number of each column's first word
    for column in columns:
        file.write(entry(column.letter(), column.name))
        file.writelines(entry("w", *as_word(word)) for word in column.words or ())
        firsts.append(firsts[-1] + len(column.words or ()))
    file.write(b"r")
    rows = len(columns[0].values)
    step = 1 + BLOCK_CELLS // (1 + len(columns))
    for start in range(0, rows, step):
        stop = min(start + step, rows)
        cells = numpy.empty((1 + len(columns), stop - start))
        bits = cells.view(numpy.int64)
        for j, (_, values, words, _) in enumerate(columns, 1):
            cells[j] = values[start:stop] if words is None else math.nan
        bits[numpy.isnan(cells)] = MISSING
        for j, (_, values, words, _) in enumerate(columns, 1):
            if words is not None:
                bits[j] += numpy.where(values[start:stop] < 0, 0, firsts[j - 1] + values[start:stop])
        bits[0] = numpy.arange(start + 1, stop + 1) + (len(columns) << 32)
        file.write(bits.T.tobytes())
    file.write(bytes(8))


def write_sheet(file: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    """The same for rows among which the table is still to be found."""
    indices: dict[object, int] = {}
    parts = []
    for line, row in enumerate(rows, 1):
        parts.append(struct.pack("=II", line, len(row)))
        parts += [struct.pack("=d", cell) if isinstance(cell, float) else
                  struct.pack("=Q", MISSING + indices.setdefault(cell, len(indices) + 1)) for cell in row]
    file.writelines(entry("w", *as_word(word)) for word in indices)
    file.writelines([b"r", *parts, bytes(8)])
