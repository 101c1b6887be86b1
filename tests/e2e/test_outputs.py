"""What a command may replace, what it may name a file, and who may read it."""
import os
import stat
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs, write_study

FAST = ["--classifier", "logistic", "--folds", 2, "--repeats", 1, "-j", 1]
# Each ends with the flag that names its file.
WRITERS = {
    "model": "fit blobs.csv --classifier beta-kernel -j 1 -o",
    "update": "update first.model blobs.csv -o",
    "predictions": "predict first.model blobs.csv -o",
    "importances": "explain first.model blobs.csv -o",
    "rows": "resample blobs.csv --sampler smote -o",
    "plot": "resample blobs.csv --sampler smote -o - --plot",
    "scores": "report out --scores",
    "bundle": "report out --bundle",
}


@pytest.fixture
def project():
    write_blobs("blobs.csv")
    skewbench(*WRITERS["model"].split(), "first.model")
    skewbench("run", "blobs.csv", *FAST, "-o", "out")


def write(kind, *words, **options):
    return skewbench(*WRITERS[kind].split(), *words, **options)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_a_command_replaces_only_what_it_writes(project):
    kinds = list(WRITERS)
    for kind in kinds:
        write(kind, kind)
        write(kind, kind)
    Path("table").write_bytes(Path("blobs.csv").read_bytes())
    for kind, other in zip(kinds, kinds[-2:] + kinds):
        for victim in (other, "table"):
            before = Path(victim).read_bytes()
            assert "--force" in write(kind, victim, status=2).stderr
            assert Path(victim).read_bytes() == before
    for kind, victim in ("predictions", "scores"), ("scores", "predictions"):
        write(kind, victim, status=2)

    write("model", "table", "--force")
    assert Path("table").read_bytes() == Path("first.model").read_bytes()
    assert "input" in write("rows", "blobs.csv", "--force", status=2).stderr
    Path("empty").touch()
    write("rows", "empty")
    with open("empty", "a") as edited:
        edited.write("0,0,0,no\n")
    write("rows", "empty", status=2)


def test_a_name_may_not_promise_another_format(project):
    for kind, name in [("model", "x.onnx"), ("update", "x.PKL"), ("predictions", "x.csv.gz"), ("rows", "x.tsv"),
                       ("importances", "x.json"), ("plot", "x.pdf"), ("scores", "x.parquet"), ("bundle", "x.tar")]:
        assert "another format" in write(kind, name, "--force", status=2).stderr
        assert not Path(name).exists()
    write("predictions", "scores.2024.txt")


def test_report_makes_again_what_a_power_cut_has_emptied(project):
    made = {path: path.read_bytes() for pattern in ("figures/*", "tables/*", "summary.csv", "folds.csv")
            for path in Path("out").glob(pattern)}
    assert len(made) > 2
    for path in made:
        path.write_bytes(b"")
    skewbench("report", "out")
    assert {path: path.read_bytes() for path in made} == made


def test_time_leaves_a_strangers_file_alone():
    Path("timing.md").write_text("mine")
    command = ["time", write_blobs("blobs.csv"), "--classifier", "logistic", "--rows", 40, "--runs", 2, "-o", "."]
    skewbench(*command, status=2)
    assert Path("timing.md").read_text() == "mine"
    skewbench(*command, "--force")
    skewbench(*command)


def test_outputs_are_no_more_open_than_their_inputs(project):
    loose = {"preexec_fn": lambda: os.umask(0o022)}
    write("predictions", "predictions", **loose)
    assert mode("predictions") == 0o644
    os.chmod("blobs.csv", 0o600)
    for kind in WRITERS:
        write(kind, kind, **loose)
    skewbench("run", "blobs.csv", *FAST, "--shard", "1/1", "-o", "shared", **loose)
    os.chmod("blobs.csv", 0o644)
    skewbench("report", "shared", **loose)
    skewbench("report", "shared", "-o", "elsewhere", **loose)
    skewbench("predict", "model", "blobs.csv", "-o", "later", **loose)
    made = [file for folder in ("out", "shared", "elsewhere") for file in Path(folder).rglob("*") if file.is_file()]
    assert len(made) > 20
    assert [file for file in [*made, *WRITERS, "later"] if mode(file) & 0o077 and Path(file).stat().st_size] == []

    os.chmod("blobs.csv", 0o640)
    write("rows", "for-the-group", **loose)
    assert mode("for-the-group") == 0o640


def test_a_study_of_the_same_name_does_not_replace_the_first():
    for seed, folder in enumerate("ab"):
        Path(folder).mkdir()
        write_blobs(f"{folder}/train.csv", seed=seed)
        write_study("", f"{folder}/mine.toml")
    for first, second, folder in ("a/train.csv", "b/train.csv", "train"), ("a/mine.toml", "b/mine.toml", "mine"):
        skewbench("run", first, *FAST)
        before = Path("results", folder, "summary.csv").read_bytes()
        assert "another study" in skewbench("run", second, *FAST, status=2).stderr
        skewbench("report", f"results/{folder}")
        assert Path("results", folder, "summary.csv").read_bytes() == before

    assert "2 reused, 2 to compute" in skewbench("run", "./a/train.csv", *FAST, "--classifier", "knn").stderr
    write_blobs("a/train.csv", seed=5)
    skewbench("run", "a/train.csv", *FAST)
    Path("a").rename("moved")
    assert "2 reused" in skewbench("run", "moved/train.csv", *FAST).stderr
    skewbench("run", "b/train.csv", *FAST, "--force")

    skewbench("run", "glass", "b/train.csv", *FAST)
    skewbench("run", "glass", "b/train.csv", "haberman", *FAST)
    skewbench("run", "glass", "b/blobs.csv", *FAST, status=2)


def test_flags_beside_a_folder_leave_its_study_alone():
    skewbench("run", write_blobs("blobs.csv"), *FAST, "-o", "out")
    assert "-o out" in skewbench("run", "out", "--repeats", 2, status=2).stderr
    skewbench("run", "out", "glass", status=2)
    skewbench("run", "out", "--repeats", 2, "-o", "more")
    skewbench("run", "out", "-j", 1)
    assert [read_csv(f"{folder}/summary.csv")[0]["n"] for folder in ("out", "more")] == ["2", "4"]
    assert "2 reused, 2 to compute" in skewbench("run", "out", "--repeats", 2, "-o", "out").stderr


@pytest.mark.parametrize("command, header", [
    ("predict", "id,credit_score,predicted_default,y"), ("predict", "score,predicted,probability,notes"),
    ("explain", "feature,importance,sd,notes")])
def test_a_table_that_only_resembles_an_output_is_kept(command, header):
    skewbench("fit", write_blobs("blobs.csv"), "--classifier", "beta-kernel", "-o", "m")
    for _ in range(2):
        skewbench(command, "m", "blobs.csv", "-o", "out.csv")
    Path("out.csv").write_text(header + "\n")
    skewbench(command, "m", "blobs.csv", "-o", "out.csv", status=2)
    assert Path("out.csv").read_text() == header + "\n"
