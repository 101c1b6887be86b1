"""Reads the file on standard input, and writes its table to descriptor 3."""
from __future__ import annotations

import decimal
import importlib
import math
import os
import sys
import warnings
from typing import Any, Callable, Iterable, Sequence

from _typed_table import SIGNATURE, Column, as_word, entry, from_array, from_series, write_columns, write_sheet

FILE = "/dev/stdin"
FORMAT, SHEET = sys.argv[1:3]
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = map(int, sys.argv[3:])
ANSWERS = open(3, "wb")


class Refusal(Exception):
    pass


def notice(text: str) -> None:
    ANSWERS.write(entry("n", text))


def need(*modules: str) -> list[Any]:
    found, missing = [], []
    for module in modules:
        try:
            found.append(importlib.import_module(module))
        except ImportError:
            missing.append(module.split(".")[0])
    if missing:
        packages = list(dict.fromkeys(missing))
        raise Refusal(f"this {FORMAT} file needs {' and '.join(packages)}, which {sys.executable} cannot import. Run "
                      f"pip install {' '.join(packages)}, set SKEWBENCH_PYTHON to another Python, or export the table "
                      "as CSV.")
    return found


def listed(names: Iterable[object]) -> str:
    quoted = [f'"{name}"' for name in names]
    return ", ".join(quoted[:8]) + (f" and {len(quoted) - 8} more" if len(quoted) > 8 else "")


def check_size(rows: int, columns: int) -> None:
    for count, most, noun in (rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"), (
            rows * columns, MOST_CELLS, "cells"):
        if count > most:
            raise Refusal(f"{rows} rows of {columns} columns pass the limit of {most} {noun}. Give fewer of either.")


def columns_of(frame: Any) -> list[Column]:
    """An index is a column only if it has a name."""
    named = [(name, frame.index.get_level_values(level).to_series())
             for level, name in enumerate(frame.index.names) if name is not None and name not in frame.columns]
    if not named and frame.columns.empty:
        raise Refusal("this table has no columns. Export it again.")
    check_size(len(frame), len(named) + frame.shape[1])
    columns = []
    for name, series in named + list(frame.items()):
        try:
            columns.append(from_series(name, series))
        except ValueError:  # its cells are lists or structs
            columns.append(from_series(name, series.map(str, na_action="ignore")))
    return columns


def read_parquet() -> list[Column]:
    parquet, _ = need("pyarrow.parquet", "pandas")
    file = parquet.ParquetFile(FILE)
    check_size(file.metadata.num_rows, len(file.schema_arrow))
    return columns_of(file.read().to_pandas(integer_object_nulls=True))


def read_feather() -> list[Column]:
    feather, dataset, _ = need("pyarrow.feather", "pyarrow.dataset", "pandas")
    if os.pread(0, 4, 0) != b"FEA1":  # which is never compressed
        file = dataset.dataset(FILE, format="ipc")
        check_size(file.count_rows(), len(file.schema))
    return columns_of(feather.read_table(FILE).to_pandas(integer_object_nulls=True))


def with_labels(frame: Any, labels: dict[str, dict[Any, str]]) -> list[Column]:
    """Codes become their labels where each has one. Labels on only some values mark a scale's ends, or no answer."""
    for name, words in labels.items():
        codes = set(frame[name].dropna()) - {""}
        if codes <= set(words):
            frame[name] = frame[name].map(words)
        elif codes & set(words):
            some = listed(f"{as_word(code).text} = {word}" for code, word in words.items() if code in codes)
            notice(f'Column "{name}" has labels for only some values ({some}), and is read without them. If one '
                   "stands for no answer, give --missing.")
    return columns_of(frame)


def read_spss() -> list[Column]:
    readstat, _ = need("pyreadstat", "pandas")
    about = readstat.read_sav(FILE, metadataonly=True)[1]
    check_size(about.number_rows or 0, about.number_columns)
    frame, about = readstat.read_sav(FILE)
    return with_labels(frame, about.variable_value_labels)


def read_stata() -> list[Column]:
    [pandas] = need("pandas")
    with pandas.read_stata(FILE, convert_categoricals=False, iterator=True) as reader:
        frame = reader.read()
        tables = reader.value_labels()
        # pandas offers no other way to tell which table of labels a column uses.
        uses = vars(reader).get("lbllist") or vars(reader)["_lbllist"]
    return with_labels(frame, {name: tables[table] for name, table in zip(frame.columns, uses) if table in tables})


def choose_sheet(sheets: Sequence[Any]) -> Any:
    """By the rule for xlsx, in workbook.cpp."""
    if SHEET:
        found = [sheet for sheet in sheets if sheet.name.lower() == SHEET.lower()]
        found += [sheet for number, sheet in enumerate(sheets, 1) if str(number) == SHEET]
        if not found:
            raise Refusal(f'--sheet: there is no sheet "{SHEET}". Choose from: {listed(s.name for s in sheets)}.')
        return found[0]
    sheets = [sheet for sheet in sheets if sheet.nrows > 0] or sheets[:1]
    sizes = [0 if sheet.visibility else sheet.nrows * sheet.ncols for sheet in sheets]
    chosen = next(sheet for sheet, size in zip(sheets, sizes) if 4 * size >= max(sizes))
    if len(sheets) > 1:
        others = listed(sheet.name for sheet in sheets if sheet is not chosen)
        notice(f'The sheet "{chosen.name}" is read, and not {others}; --sheet chooses another.')
    return chosen


def read_xls() -> list[list[object]]:
    [xlrd] = need("xlrd")
    if "EncryptedPackage".encode("utf-16-le") in (content := sys.stdin.buffer.read()):
        raise Refusal("this workbook needs a password. Save it without one.")
    with open(os.devnull, "w") as log:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=log)

    def value_of(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            if 0 <= cell.value < 1:
                return moment.time()
            return moment if cell.value % 1 else moment.date()
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
            if "%" in "".join(code.replace("\\%", "").split('"')[::2]):
                return as_word(float(decimal.Decimal(repr(cell.value)) * 100)).text + "%"
        return cell.value

    return [list(map(value_of, row)) for row in choose_sheet(book.sheets()).get_rows()]


def choose_variables(shapes: dict[str, tuple[int, ...]]) -> tuple[list[str], int]:
    """One matrix and the vectors that run along it, unless --sheet lists others; and the number of rows."""
    usable = {name: shape for name, shape in shapes.items() if len(shape) == 2 and math.prod(shape) > 1}
    held = listed(f"{name} {'x'.join(map(str, shape))}" for name, shape in shapes.items()) or "nothing"
    advice = (f"It holds {held}. Name matrices and vectors of one length, as in --sheet X,y. Export a struct or a "
              "table as CSV.")
    names = SHEET.split(",") if SHEET else sorted(usable, key=lambda name: min(usable[name]) == 1)
    if not names or not set(names) <= set(usable):
        raise Refusal(f"there is no such table in this MATLAB file. {advice}")
    lengths = [max(usable[name]) for name in names if min(usable[name]) == 1]
    # Rows are sometimes stored as columns, and then the label's length shows it.
    shape = usable[names[0]]
    rows = max(shape) if min(shape) == 1 else max((size for size in shape if size in lengths), default=shape[0])
    chosen = [name for name in names if rows in usable[name]]
    if chosen != names if SHEET else len(names) - len(lengths) > 1:
        raise Refusal(f"these variables do not make one table. {advice}")
    if not SHEET and len(chosen) < len(shapes):
        notice(f"The table is made of {listed(chosen)}, and not of {listed(n for n in shapes if n not in chosen)}; "
               "--sheet chooses others.")
    check_size(rows, sum(math.prod(usable[name]) // rows for name in chosen))
    return chosen, rows


def read_matlab() -> list[Column]:
    if os.pread(0, 10, 0) == b"MATLAB 7.3":  # HDF5, which holds each array transposed
        h5py, numpy = need("h5py", "numpy")
        file = h5py.File(FILE, "r")
        names, rows = choose_variables({
            name: item.shape[::-1] if isinstance(item, h5py.Dataset) and item.dtype.kind in "fiu" and
            item.attrs.get("MATLAB_class") != b"char" else () for name, item in file.items() if name[0] != "#"})
        arrays = {name: file[name][()].T for name in names}
    else:
        matlab, numpy = need("scipy.io", "numpy")
        names, rows = choose_variables({name: (shape[0], 1) if kind == "char" else () if kind == "struct" else shape
                                        for name, shape, kind in matlab.whosmat(FILE, appendmat=False)})
        arrays = matlab.loadmat(FILE, appendmat=False, variable_names=names)
    columns = []
    for name in names:
        array = arrays[name].toarray() if hasattr(arrays[name], "toarray") else arrays[name]
        if array.dtype == object:  # each element of a cell array is an array
            array = numpy.frompyfunc(lambda inner: inner.item() if inner.size else None, 1, 1)(array)
        array = (array if len(array) == rows else array.T).reshape(rows, -1)
        width = array.shape[1]
        columns += [from_array(name if width == 1 else f"{name}{j + 1}", array[:, j]) for j in range(width)]
    return columns


READERS: dict[str, Callable[[], Any]] = {"Parquet": read_parquet, "Feather": read_feather, "SPSS": read_spss,
                                         "Stata": read_stata, "xls": read_xls, "MATLAB": read_matlab}


def explained(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "this needs more memory than there is. Give fewer rows or columns."
    cause = str(error).strip().split("\n")[0][:200].rstrip(".") or type(error).__name__
    return (f"this {FORMAT} file is damaged, or of a kind that cannot be read ({cause}). Save it again, or export the "
            "table as CSV.")


def main() -> None:
    warnings.simplefilter("ignore")
    ANSWERS.write(SIGNATURE)
    ANSWERS.flush()
    try:
        table = READERS[FORMAT]()
    except Exception as error:  # each package has errors of its own
        ANSWERS.write(entry("e", explained(error)))
    else:
        (write_sheet if FORMAT == "xls" else write_columns)(ANSWERS, table)
    ANSWERS.close()


if __name__ == "__main__":
    main()
