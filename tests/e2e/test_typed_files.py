"""What other programs' files store, beyond what their CSV would show."""
import datetime
import json
import random
import resource
import struct
from pathlib import Path

import pytest

from support import read_csv, skewbench

np = pytest.importorskip("numpy")
pd = pytest.importorskip("pandas")


def inspect(*arguments):
    return json.loads(skewbench("inspect", *arguments, "--json").stdout)


def refusal(*arguments, **options):
    return skewbench("inspect", *arguments, status=2, **options).stderr


def levels(file):
    return {column["name"]: sorted(column.get("levels", [])) for column in inspect(file)["columns"]}


def scores(file):
    skewbench("predict", "a.model", file, "-o", "scores.csv")
    return [row["score"] for row in read_csv("scores.csv")]


def fit(file):
    skewbench("fit", file, "--classifier", "logistic", "-o", "a.model")


@pytest.fixture
def frame():
    draw = random.Random(1)
    return pd.DataFrame({"a": [draw.gauss(0, 1) for _ in range(90)], "ward": [draw.randint(1, 3) for _ in range(90)],
                         "label": [int(draw.random() < 0.3) for _ in range(90)]})


@pytest.mark.parametrize("write", ["to_parquet", "to_feather"])
def test_a_declared_category_and_codes_that_would_merge_stay_categories(frame, write):
    pytest.importorskip("pyarrow")
    frame = frame.assign(icd=["250.1", "250.10", "401"] * 30, dose=["1.5", "2", "4"] * 30).astype({"ward": "category"})
    getattr(frame, write)("typed")
    assert levels("typed") == {"a": [], "ward": ["1", "2", "3"], "icd": ["250.1", "250.10", "401"], "dose": []}


def test_a_percentage_scores_as_its_stored_value(frame):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in [frame.columns, *frame.round(4).itertuples(index=False)]:
        book.active.append(list(row))
    for cell in book.active["A"][1:70]:
        cell.number_format = "0.00%"
    book.save("a.xlsx")
    frame.round(4).to_csv("a.csv", index=False)
    fit("a.xlsx")
    from_sheet = scores("a.xlsx")
    fit("a.csv")
    assert scores("a.csv") == scores("a.xlsx") == from_sheet


def test_a_model_gets_labels_or_codes_as_in_training_whichever_codes_occur(frame):
    def save(name, rows):
        rows.to_stata(name, write_index=False, value_labels={"ward": {1: "east", 2: "west", 3: "icu"}})
        return name

    labelled = save("labelled.dta", frame)
    partly = save("partly.dta", frame.assign(ward=[4, *frame.ward[1:]]))
    for training in labelled, partly:
        fit(training)
        one, other = scores(labelled), scores(partly)
        assert one[1:] == other[1:] and one[0] != other[0]


def test_an_int96_time_may_be_in_the_year_9999(frame):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    times = [datetime.datetime(9999, 12, 31)] + [datetime.datetime(2024, 1, 1, i % 24, i // 24) for i in range(89)]
    table = pyarrow.Table.from_pandas(frame).append_column("to", pyarrow.array(times)).replace_schema_metadata()
    parquet.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert "the latest 9999-12-31 on line 1" in " ".join(inspect("a.parquet", "--time", "to")["notices"])


def test_one_long_string_in_every_row_is_refused_without_being_copied():
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    texts = pyarrow.DictionaryArray.from_arrays([0] * 20_000, ["a" * 1_000_000])
    parquet.write_table(pyarrow.table({"text": texts}), "a.parquet", store_schema=False)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50 << 20, 50 << 20))
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    assert "limit of 16 GiB" in refusal("a.parquet", preexec_fn=limit)


def test_a_matrix_is_turned_for_its_label_and_for_no_other_vector(frame):
    savemat = pytest.importorskip("scipy.io").savemat
    wide = np.random.default_rng(1).normal(size=(90, 100))
    flags = np.arange(100) % 2 == 0
    for matrix in wide, wide.T:
        savemat("a.mat", {"X": matrix, "y": frame.label.to_numpy(), "selected": flags})
        assert inspect("a.mat")["rows"] == 90
    savemat("a.mat", {"data": frame.to_numpy(), "names": np.array(list(frame), dtype=object)})
    assert inspect("a.mat")["rows"] == 90
    savemat("a.mat", {"data": frame.to_numpy(), "used": [1, 1, 0]})
    assert "--sheet data,used" in refusal("a.mat")
    assert inspect("a.mat", "--sheet", "data")["rows"] == 90


def string_object(name):
    """As the MAT-file format has it: an opaque array that points into a nameless workspace."""
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    def array(kind, *parts):
        return element(14, element(6, struct.pack("<II", kind, 0)) + b"".join(parts))

    pointer = array(13, element(5, struct.pack("<2i", 6, 1)), element(1, b""),
                    element(6, struct.pack("<6I", 0xdd000000, 2, 1, 1, 1, 1)))
    workspace = array(9, element(5, struct.pack("<2i", 1, 90)), element(1, b""), element(2, bytes(range(90))))
    return array(17, element(1, name.encode()), element(1, b"MCOS"), element(1, b"string"), pointer) + workspace


def save_version_7(arrays, string):
    pytest.importorskip("scipy.io").savemat("a.mat", arrays)
    Path("a.mat").write_bytes(Path("a.mat").read_bytes() + string_object(string))


def save_version_73(arrays, string):
    with pytest.importorskip("h5py").File("a.mat", "w", userblock_size=512) as file:
        file.update({name: array.T for name, array in arrays.items()})
        file[string] = np.array([[0xdd000000, 2, 1, 1, 1, 1]], dtype="uint32")
        file[string].attrs.update(MATLAB_class=np.bytes_("string"), MATLAB_object_decode=3)
    Path("a.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(512) + Path("a.mat").read_bytes()[512:])


@pytest.mark.parametrize("save", [save_version_7, save_version_73])
def test_a_matlab_string_is_no_data_and_stops_the_reading_only_if_it_may_be_the_label(frame, save):
    matrix = np.random.default_rng(1).normal(size=(90, 6))  # as wide as the object's pointer is long
    save({"X": matrix, "y": frame[["label"]].to_numpy()}, "note")
    found = inspect("a.mat")
    assert (found["rows"], len(found["columns"])) == (90, 6) and '"note"' in " ".join(found["notices"])
    save({"X": matrix}, "kind")
    assert '"kind" is a MATLAB object' in refusal("a.mat")


def test_days_without_a_year_are_not_taken_for_months(frame):
    days = [datetime.date(2024, 6, 20) + datetime.timedelta(i % 30) for i in range(90)]
    frame.assign(when=[f"{day:%m/%d}" for day in days]).to_csv("a.csv", index=False)
    assert "days without a year" in refusal("a.csv", "--time", "when")
