"""From `plugin new` to a table, with the commands that it and the manual print; and the install that they work from."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import manual
from support import BUILD, SOURCE, read_csv, skewbench


def shell(script):
    done = subprocess.run(["sh", "-ec", script], capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout


def follow(done):
    """Runs the commands that `plugin new` printed, and gives the last one's output."""
    return [shell(line) for line in done.stdout.splitlines() if line.startswith("  ")][-1]


def test_a_moved_install_runs_the_demo_and_builds_a_new_method(tmp_path, monkeypatch):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", "first"], check=True, capture_output=True)
    prefix = Path("first").rename(tmp_path / "moved prefix")
    for file in prefix.rglob("*"):
        if file.is_file():
            assert not any(os.fsencode(place) + b"/" in file.read_bytes() for place in (SOURCE, BUILD, tmp_path)), file
    assert {file.name for file in prefix.glob("lib/skewbench/plugins/*")} == \
        {file.name for file in BUILD.glob("lib/skewbench/plugins/*")}

    studies = [file.relative_to(SOURCE) for kind in ("*.toml", "*.py", "published/*")
               for file in SOURCE.glob(f"reports/{kind}")]
    assert studies and all((prefix / "share/skewbench" / file).is_file() for file in studies)

    program = tmp_path / "link"
    program.symlink_to(prefix / "bin/skewbench")
    skewbench("run", prefix / "share/skewbench/reports/demo.toml", "-o", "demo", program=program)
    assert {row["dataset"] for row in read_csv("demo/summary.csv")} == {"haberman", "glass", "satimage"}

    done = skewbench("plugin", "new", "my methods/2nd try/", "--kind", "classifier", program=program)
    assert len(Path("my methods/2nd try/2nd-try.cpp").read_text().splitlines()) <= 40
    assert "2nd-try" in follow(done)

    monkeypatch.setenv("CMAKE_BUILD_TYPE", "None")  # which has no flags, so the next build is quick
    page = (SOURCE / "docs/plugins.md").read_text()
    variant = re.search(r"^`mine/far.cpp`:\n\n```cpp\n(.*?)^```", page, re.M | re.S)[1]
    done = skewbench("plugin", "new", "far", "--kind", "sampler", program=program)
    Path("far/far.cpp").write_text(variant)
    assert len(variant.splitlines()) <= 30 and "far+svm" in follow(done)
    assert str(prefix) in Path("far/build/CMakeCache.txt").read_text()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
@pytest.mark.skipif(Path(sys.prefix, "conda-meta").exists(), reason="this build does not use Debian's libraries")
def test_the_debian_package_names_its_dependencies_and_runs(tmp_path):
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path], check=True, capture_output=True)
    depends = shell("dpkg-deb -f skewbench_*.deb Depends")
    assert "libsqlite3" in depends and "libfmt" in depends and "python" not in depends
    shell("dpkg-deb -x skewbench_*.deb root")
    assert "smote" in skewbench("run", "glass", "-o", "out", program=tmp_path / "root/usr/bin/skewbench").stdout


def test_the_examples_of_the_manual_work():
    printed = manual.follow("docs/plugins.md")
    for method in "jitter+svm", "far+ridge", "halve+ridge", "enn in smote":
        assert method in printed
    assert len(Path("jitter/jitter.cpp").read_text().splitlines()) <= 40


@pytest.mark.parametrize("folder, kind, name", [
    ("mine", "sampler", "mine"), ("class", "classifier", "class"), ("it's (my), v1.2", "sampler", "it-s-my-v1-2"),
    ("random", "sampler", "random"), ("None", "classifier", "None")])
def test_a_new_python_method_reaches_a_table(folder, kind, name):
    done = skewbench("plugin", "new", folder, "--kind", kind, "--python")
    assert name in follow(done)
    assert os.listdir(folder) == [f"{name}.py"]


def test_the_working_folder_can_be_the_new_method(monkeypatch):
    Path("here").mkdir()
    monkeypatch.chdir("here")
    skewbench("plugin", "new", ".", "--kind", "sampler")
    assert sorted(os.listdir()) == ["CMakeLists.txt", "here.cpp"]


@pytest.mark.parametrize("arguments, message", [
    (["smote", "--kind", "sampler"], "my-smote"), (["none", "--kind", "sampler"], "already"),
    (["mine"], "--kind is required"), (["mine", "--kind", "model"], "sampler or classifier"),
    (["+++", "--kind", "sampler"], "named after its folder"), (["a:b", "--kind", "sampler"], "another folder"),
    (["taken", "--kind", "sampler"], "CMakeLists.txt exists"),
    (["taken/CMakeLists.txt/mine", "--kind", "sampler"], "cannot make")])
def test_a_bad_request_is_refused_and_writes_nothing(arguments, message):
    Path("taken").mkdir()
    Path("taken/CMakeLists.txt").write_text("mine")
    assert message in skewbench("plugin", "new", *arguments, status=2).stderr
    assert sorted(map(str, Path().rglob("*"))) == ["taken", "taken/CMakeLists.txt"]
    assert Path("taken/CMakeLists.txt").read_text() == "mine"
