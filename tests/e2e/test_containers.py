"""A table in a compressed file, an archive or another program's format reads as it does in CSV."""
import bz2
import gzip
import io
import json
import lzma
import random
import resource
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from support import PROGRAM, read_csv, skewbench, write_blobs


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def zstd(content):
    return subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout


def in_two(compress):
    return lambda content: compress(content[:content.index(b"\n", 900) + 1]) + compress(
        content[content.index(b"\n", 900) + 1:])


STREAMS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
PACKINGS = {
    **STREAMS, **{"two." + name: in_two(compress) for name, compress in STREAMS.items()},
    "zip": lambda content: zipped({"données/": b"", "données/é.csv": content, "__MACOSX/._é.csv": b"\0\5"}),
    "stored.zip": lambda content: zipped({"a.csv": content}, zipfile.ZIP_STORED),
    "tar.gz": lambda content: gzip.compress(tarred({"./a.csv": content})),
    "tar.xz": lambda content: lzma.compress(tarred({"a.csv.gz": gzip.compress(content)}))}


def save(name, content):
    Path(name).write_bytes(content)
    return name


def table(file, *flags):
    """Every value that is read."""
    skewbench("resample", file, *flags, "--sampler", "none", "-o", "table.out")
    return read_csv("table.out")


@pytest.fixture
def plain():
    return write_blobs("a.csv").read_bytes()


@pytest.mark.parametrize("kind", PACKINGS)
def test_a_packed_table_is_the_same_from_a_file_and_a_pipe(plain, kind):
    assert table(save("packed", PACKINGS[kind](plain))) == read_csv("a.csv")
    piped = subprocess.run([PROGRAM, "inspect", "/dev/stdin", "--json"], input=PACKINGS[kind](plain),
                           capture_output=True, check=True)
    assert json.loads(piped.stdout)["rows"] == 100


def test_what_is_inside_may_be_of_any_format_and_character_set(plain):
    assert table(save("wide", gzip.compress(plain.decode().encode("utf-16")))) == read_csv("a.csv")
    head = b"@relation a\n@attribute x1 real\n@attribute x2 real\n@attribute x3 real\n@attribute class {yes,no}\n@data"
    assert table(save("arff", zipped({"a.dat": head + plain[plain.index(b"\n"):]}))) == read_csv("a.csv")


def test_every_command_takes_a_container(plain):
    def outputs(file, out):
        method = ["--classifier", "beta-kernel"]
        skewbench("run", file, *method, "-o", out)
        skewbench("time", file, *method, "--rows", 80, "--runs", 2, "-o", out)
        skewbench("fit", file, *method, "-o", f"{out}/first.model")
        skewbench("update", f"{out}/first.model", file, "-o", f"{out}/second.model")
        return ([row["mean"] for row in read_csv(f"{out}/summary.csv")],
                skewbench("predict", f"{out}/second.model", file).stdout)

    assert outputs(save("a.csv.gz", gzip.compress(plain)), "packed") == outputs("a.csv", "plain")


@pytest.mark.parametrize("kind", PACKINGS)
def test_a_cut_or_altered_container_is_never_another_table(plain, kind):
    whole = PACKINGS[kind](plain)
    draw = random.Random(1)
    for length in (len(whole) - 1, len(whole) - 9, draw.randrange(20, len(whole))):
        assert "damaged or cut short" in skewbench("inspect", save("cut", whole[:length]), status=2).stderr
    places = [draw.randrange(20, len(whole)) for _ in range(6)]
    for place in places + ([whole.rindex(whole[:3])] if kind.startswith("two") else []):
        save("altered", whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1:])
        done = subprocess.run([PROGRAM, "resample", "altered", "--sampler", "none", "-o", "out"], capture_output=True)
        assert done.returncode == 2 or (done.returncode == 0 and read_csv("out") == read_csv("a.csv"))


def test_a_member_is_chosen_only_where_the_rest_are_documents(plain):
    other = write_blobs("b.csv", seed=2).read_bytes()
    said = skewbench("inspect", save("one.zip", zipped({"README.txt": b"Hello", "a.names": b"x", "a.data": plain})))
    assert '"a.data" is read' in said.stdout + said.stderr
    assert "no member" in skewbench("inspect", "one.zip", "--sheet", "b.data", status=2).stderr

    save("two.zip", zipped({"d/a.csv": plain, "d/é.csv": other}))
    assert "--sheet d/a.csv" in skewbench("inspect", "two.zip", status=2).stderr
    assert table("two.zip", "--sheet", "d/a.csv") == read_csv("a.csv")
    assert table("two.zip", "--sheet", "é.csv") == read_csv("b.csv")
    assert "--sheet a.csv" in skewbench("inspect", save("zip.csv", zipped({"a.csv": plain})), status=2).stderr
    assert table("zip.csv", "--sheet", "a.csv") == read_csv("a.csv")
    assert "empty" in skewbench("inspect", save("none.zip", zipped({})), status=2).stderr


@pytest.mark.parametrize("piece, limit", [(b"1,0\n", "50000000 rows"), (b"aaaa", "16 MiB in a line"),
                                          (b"," * 1023 + b"\n", "500000000 values")], ids=["rows", "line", "cells"])
def test_a_small_file_that_unpacks_past_a_limit_takes_no_disk(piece, limit):
    save("bomb.zst", zstd(piece * ((1 << 24) // len(piece))) * 100)
    done = skewbench("inspect", "bomb.zst", status=2,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100 << 20, 100 << 20)))
    assert "limit of " + limit in done.stderr


def test_a_table_that_shrinks_very_well_is_still_read(plain):
    padded = plain.replace(b"\n", b" " * 200_000 + b"\n")
    assert table(save("a.zst", zstd(padded))) == read_csv("a.csv")


def test_containers_do_not_nest_without_end(plain):
    for _ in range(5):
        plain = zipped({"inner": plain})
    assert "limit of 4" in skewbench("inspect", save("deep.zip", plain), status=2).stderr


@pytest.fixture
def frame():
    """Also saved as frame.csv."""
    pandas = pytest.importorskip("pandas")
    draw = random.Random(2)
    frame = pandas.DataFrame({
        "exact": [draw.gauss(0, 1) * 10 ** draw.randint(-8, 8) for _ in range(60)],
        "gaps": [None if i % 7 == 0 else i % 5 + 0.25 for i in range(60)],
        "count": [draw.randrange(9) for _ in range(60)],
        "town": [draw.choice(['a "b", c', "Malmö", "# x", "two\nlines"]) for _ in range(60)],
        "label": ["yes" if i % 4 == 0 else "no" for i in range(60)]})
    frame.to_csv("frame.csv", index=False)
    return frame


def values(file, *flags):
    def value(text):
        try:
            return float(text)
        except ValueError:
            return text
    return [{name: value(text) for name, text in row.items()} for row in table(file, *flags)]


def write_xls(frame, path):
    book = pytest.importorskip("xlwt").Workbook()
    book.add_sheet("Cover").write(0, 0, "About this file")
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, "A title")
    for i, row in enumerate([frame.columns, *frame.itertuples(index=False)]):
        for j, cell in enumerate(row):
            if cell == cell:
                sheet.write(i + 2, j, cell)
    book.save(path)


WRITERS = {
    "parquet": ("pyarrow", lambda frame, path: frame.set_axis(frame.index[::-1] ** 2).to_parquet(path)),
    "feather": ("pyarrow", lambda frame, path: frame.astype({"label": "category", "count": "Int64"}).to_feather(path)),
    "sav": ("pyreadstat", lambda frame, path: sys.modules["pyreadstat"].write_sav(
        frame.assign(label=(frame.label == "yes") + 1), path, variable_value_labels={"label": {1: "no", 2: "yes"}})),
    "dta": ("pandas", lambda frame, path: frame.astype({"label": "category"}).to_stata(path, write_index=False)),
    "118.dta": ("pandas", lambda frame, path: frame.to_stata(path, write_index=False, version=118)),
    "xls": ("xlrd", write_xls)}


@pytest.mark.parametrize("kind", WRITERS)
def test_another_programs_file_gives_the_same_doubles_and_words(frame, kind):
    package, write = WRITERS[kind]
    pytest.importorskip(package)
    write(frame, "frame." + kind)
    assert values("frame." + kind) == values("frame.csv")
    whole = Path("frame." + kind).read_bytes()
    assert "damaged" in skewbench("inspect", save("cut", whole[:len(whole) * 2 // 3]), status=2).stderr


def test_labels_on_only_some_values_leave_the_column_numeric(frame):
    frame.to_stata("a.dta", write_index=False, value_labels={"count": {8: "refused"}})
    skewbench("resample", "a.dta", "--sampler", "none", "-o", "out")
    assert [int(row["count"]) for row in read_csv("out")] == list(frame["count"])
    done = skewbench("inspect", "a.dta")
    assert "8 = refused" in done.stdout + done.stderr


def test_matlab_gives_a_matrix_and_the_vectors_along_it(frame):
    savemat = pytest.importorskip("scipy.io").savemat
    x, y = frame[["exact", "count"]].to_numpy(), (frame.label == "yes").to_numpy(int)
    expected = [{"X1": first, "X2": second, "y": label} for (first, second), label in zip(x, y)]
    savemat("a.mat", {"y": y, "X": x.T, "version": 3}, do_compression=True)
    assert values("a.mat") == expected
    savemat("b.mat", {"Xtest": x + 1, "ytest": 1 - y, "X": x, "y": y})
    assert "--sheet" in skewbench("inspect", "b.mat", status=2).stderr
    assert values("b.mat", "--sheet", "X,y") == expected

    with pytest.importorskip("h5py").File("c.mat", "w", userblock_size=512) as file:
        file["X"], file["y"] = x.T, y[None, :]
    save("c.mat", b"MATLAB 7.3 MAT-file".ljust(512) + Path("c.mat").read_bytes()[512:])
    assert values("c.mat") == expected


def test_a_sparse_matrix_past_the_limit_is_not_made_dense():
    sparse = pytest.importorskip("scipy.sparse")
    pytest.importorskip("scipy.io").savemat("a.mat", {"X": sparse.csc_matrix((1_000_000, 1000))})
    assert "limit of 500000000 values" in skewbench("inspect", "a.mat", status=2).stderr


def test_a_missing_package_or_python_is_named(monkeypatch):
    save("a.parquet", b"PAR1\x15\x04")
    Path("pyarrow.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", ".")
    assert "pip install pyarrow" in skewbench("inspect", "a.parquet", status=2).stderr
    monkeypatch.setenv("SKEWBENCH_PYTHON", "/absent/python")
    assert '"/absent/python" cannot be started' in skewbench("inspect", "a.parquet", status=2).stderr
