"""Reads the file on standard input, and writes its table to descriptor 3."""
from __future__ import annotations

import decimal
import importlib
import math
import os
import re
import sys
import warnings
from typing import Any, Callable, Iterable, Sequence

from _typed_table import SIGNATURE, Column, Word, as_word, entry, from_array, from_series, write_columns, write_sheet

FILE = "/dev/stdin"
FORMAT, SHEET = sys.argv[1:3]
MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_BYTES = map(int, sys.argv[3:])
ANSWERS = open(3, "wb")

OBJECT = (0,)  # in place of the shape of a MATLAB object
LABEL_NAME = re.compile(r"y|t|gnd|grp|.*(label|class|target|outcome).*|y_?(train|test|tr|te)|.*_y", re.IGNORECASE)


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
            rows * columns, MOST_CELLS, "values"):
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
    about, schema = file.metadata, file.schema_arrow
    check_size(about.num_rows, len(schema))
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    if sum(group.total_byte_size for group in groups) > MOST_BYTES:
        raise Refusal(f"this holds more than the limit of {MOST_BYTES >> 30} GiB. Give a sample of the rows.")
    # As a dictionary, a text is held once however many rows have it. Arrow cannot read the delta encodings so.
    deltas = {group.column(j).path_in_schema for group in groups for j in range(group.num_columns)
              if "DELTA" in "".join(group.column(j).encodings)}
    texts = {field.name for field in schema if str(field.type).endswith(("string", "binary"))} - deltas
    # The old INT96 times reach the year 9999, and nanoseconds do not.
    file = parquet.ParquetFile(FILE, read_dictionary=list(texts), coerce_int96_timestamp_unit="us")
    # Only pandas' own notes tell a category of numbers.
    declared = {column["name"] for column in (schema.pandas_metadata or {}).get("columns", [])
                if column["pandas_type"] == "categorical"}
    return [column._replace(is_category=column.name in declared or column.is_category and column.name not in texts)
            for column in columns_of(file.read().to_pandas(integer_object_nulls=True))]


def read_feather() -> list[Column]:
    feather, dataset, _ = need("pyarrow.feather", "pyarrow.dataset", "pandas")
    if os.pread(0, 4, 0) != b"FEA1":  # which is never compressed
        file = dataset.dataset(FILE, format="ipc")
        check_size(file.count_rows(), len(file.schema))
    return columns_of(feather.read_table(FILE).to_pandas(integer_object_nulls=True))


def with_labels(column: Column, labels: dict[Any, str]) -> Column:
    """A cell carries both its label and its code, so a model gets the one that it was trained on. The column is a
    category if each code has a label: labels on only some mark a scale's ends, or no answer."""
    codes = column.words or []
    labelled = [code for code in codes if code in labels]
    is_category = len(labelled) >= len(set(codes) - {""})
    if labelled and not is_category and not isinstance(labelled[0], str):
        some = listed(f"{as_word(code).text} = {labels[code]}" for code in sorted(labelled, key=str))
        notice(f'Column "{column.name}" has labels for only some values ({some}), so training takes its codes. If one '
               "stands for no answer, give --missing.")
    words = [Word(labels[code], as_word(code).stored) if code in labels else code for code in codes]
    return column._replace(words=words, is_category=is_category)


def labelled_columns(frame: Any, labels: dict[str, dict[Any, str]]) -> list[Column]:
    for name, words in labels.items():
        if frame[name].isin(list(words)).any():
            frame[name] = frame[name].astype("category")
    return [with_labels(column, labels[column.name]) if column.is_category else column for column in columns_of(frame)]


def read_spss() -> list[Column]:
    readstat, _ = need("pyreadstat", "pandas")
    about = readstat.read_sav(FILE, metadataonly=True)[1]
    check_size(about.number_rows or 0, about.number_columns)
    frame, about = readstat.read_sav(FILE)
    return labelled_columns(frame, about.variable_value_labels)


def read_stata() -> list[Column]:
    [pandas] = need("pandas")
    with pandas.read_stata(FILE, convert_categoricals=False, iterator=True) as reader:
        frame = reader.read()
        tables = reader.value_labels()
        # pandas offers no other way to tell which table of labels a column uses.
        uses = vars(reader).get("lbllist") or vars(reader)["_lbllist"]
    return labelled_columns(frame, {name: tables[table] for name, table in zip(frame.columns, uses) if table in tables})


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
            return None
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            if 0 <= cell.value < 1:
                return moment.time()
            return moment if cell.value % 1 else moment.date()
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
            if "%" in "".join(code.replace("\\%", "").split('"')[::2]):
                return Word(as_word(float(decimal.Decimal(repr(cell.value)) * 100)).text + "%", cell.value)
        return cell.value

    return [list(map(value_of, row)) for row in choose_sheet(book.sheets()).get_rows()]


def count_rows(matrix: str, shape: tuple[int, ...], lengths: dict[str, int], load: Callable[[str], Any]) -> int:
    """A matrix is sometimes stored with its rows as columns. The label's length shows that, but a vector of the
    columns' names, weights or flags has that length too."""
    rows, columns = shape
    along = [name for name, length in lengths.items() if length == rows]
    across = [name for name, length in lengths.items() if length == columns]
    if not across or any(map(LABEL_NAME.fullmatch, along)):
        return rows
    if any(map(LABEL_NAME.fullmatch, across)) or (SHEET and not along):
        return columns
    repeating = [name for name in across if len(set(load(name).ravel().tolist())) < columns]
    if repeating and not along:
        raise Refusal(f'"{repeating[0]}" has a value for each column of "{matrix}". If it is the label, and the rows '
                      f"are stored as columns, give --sheet {matrix},{repeating[0]}. If not, give --sheet {matrix}.")
    return rows


def choose_variables(shapes: dict[str, tuple[int, ...]], load: Callable[[str], Any]) -> tuple[list[str], int]:
    """One matrix and the vectors that run along it, unless --sheet lists others; and the number of rows."""
    usable = {name: shape for name, shape in shapes.items() if len(shape) == 2 and math.prod(shape) > 1}
    held = listed(f"{name} {'x'.join(map(str, shape))}".strip() for name, shape in shapes.items()) or "nothing"
    advice = (f"It holds {held}. Name matrices and vectors of one length, as in --sheet X,y. Export a struct, a string "
              "or a table as CSV.")
    names = SHEET.split(",") if SHEET else sorted(usable, key=lambda name: min(usable[name]) == 1)
    if not names or not set(names) <= set(usable):
        raise Refusal(f"there is no such table in this MATLAB file. {advice}")
    lengths = {name: max(usable[name]) for name in names if min(usable[name]) == 1}
    rows = lengths.get(names[0]) or count_rows(names[0], usable[names[0]], lengths, load)
    chosen = [name for name in names if rows in usable[name]]
    if chosen != names if SHEET else len(names) - len(lengths) > 1:
        raise Refusal(f"these variables do not make one table. {advice}")
    objects = [name for name, shape in shapes.items() if shape == OBJECT]
    if objects and not SHEET and (len(chosen) == 1 or any(map(LABEL_NAME.fullmatch, objects))):
        raise Refusal(f"{listed(objects)} is a MATLAB object, such as a string, which cannot be read. If it is the "
                      f"label, save it as numbers. If not, give --sheet {','.join(chosen)}.")
    if not SHEET and len(chosen) < len(shapes):
        notice(f"The table is made of {listed(chosen)}, and not of {listed(n for n in shapes if n not in chosen)}; "
               "--sheet chooses others.")
    check_size(rows, sum(math.prod(usable[name]) // rows for name in chosen))
    return chosen, rows


def open_matlab_hdf5() -> tuple[dict[str, tuple[int, ...]], Callable[[str], Any]]:
    """Each variable's shape, and a way to load one. Version 7.3 holds each array transposed."""
    [h5py] = need("h5py")
    file = h5py.File(FILE, "r")

    def shape_of(item: Any) -> tuple[int, ...]:
        if "MATLAB_object_decode" in item.attrs:  # its numbers only point to the object
            return OBJECT
        numeric = isinstance(item, h5py.Dataset) and item.dtype.kind in "fiu" and "MATLAB_empty" not in item.attrs
        return tuple(item.shape[::-1]) if numeric and item.attrs.get("MATLAB_class") != b"char" else ()

    return {name: shape_of(item) for name, item in file.items() if name[0] != "#"}, lambda name: file[name][()].T


def open_matlab_5() -> tuple[dict[str, tuple[int, ...]], Callable[[str], Any]]:
    """The same for versions 5 to 7."""
    matlab, numpy = need("scipy.io", "numpy")

    def shape_of(shape: tuple[int, ...], kind: str) -> tuple[int, ...]:
        if kind == "char":
            return shape[0], 1
        return () if kind == "struct" else shape

    def load(name: str) -> Any:
        array = matlab.loadmat(FILE, appendmat=False, variable_names=[name])[name]
        array = array.toarray() if hasattr(array, "toarray") else array
        if array.dtype == object:  # each element of a cell array is an array
            return numpy.frompyfunc(lambda inner: inner.item() if inner.size else None, 1, 1)(array)
        return array

    try:
        return {name: shape_of(shape, kind) for name, shape, kind in matlab.whosmat(FILE, appendmat=False)}, load
    except TypeError:  # SciPy cannot list a file with an object in it, but it can load one
        shapes: dict[str, tuple[int, ...]] = {}
    for name, array in matlab.loadmat(FILE, appendmat=False).items():
        if type(array).__name__ == "MatlabOpaque":
            shapes[array[0][0].decode() if name == "None" else name] = OBJECT
        elif not name.startswith("__"):
            shapes[name] = shape_of(array.shape, {"U": "char", "V": "struct"}.get(array.dtype.kind, ""))
    return shapes, load


def read_matlab() -> list[Column]:
    shapes, load = open_matlab_hdf5() if os.pread(0, 10, 0) == b"MATLAB 7.3" else open_matlab_5()
    names, rows = choose_variables(shapes, load)
    columns = []
    for name in names:
        array = load(name)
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
