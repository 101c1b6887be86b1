"""A method that goes wrong costs only its own cells, and leaves no process behind."""
import re
import signal
import subprocess
from pathlib import Path

import pytest

from support import SOURCE, read_csv, skewbench, start, wait_until, write_study

pytestmark = pytest.mark.usefixtures("unruly")


def alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("fault, status, reason", [
    ("error", "error", "the matrix is singular"),
    ("nan", "error", "NaN"),
    ("short", "error", "too few scores"),
    ("crash", "crash", "SIGSEGV"),
    ("exit", "crash", "status 3"),
    ("hog", "crash", "out of memory"),
    ("hang", "timeout", "timeout of 2 s"),
])
def test_a_fault_costs_its_own_cells_and_is_tried_again(fault, status, reason, monkeypatch):
    study = write_study(f"""
        split = {{ folds = 2, repeats = 1 }}
        timeout = "{2 if fault == 'hang' else 100}s"
        memory = "100M"
        [classifiers]
        bad = {{ use = "unruly", fault = ["none", "{fault}"] }}
        good = {{ use = "unruly" }}""")
    done = skewbench("run", study, "-o", "out", status=1)
    folds = read_csv("out/folds.csv")
    assert [(row["method"], row["status"]) for row in folds] == [("bad", status)] * 2 + [("good", "ok")] * 2
    assert reason in folds[0]["reason"] and f"fault={fault}" in folds[0]["reason"] and reason in done.stderr
    assert status in Path("out/tables.md").read_text()
    skewbench("report", "out", status=1)

    monkeypatch.setenv("UNRULY_BEHAVE", "1")
    assert "2 reused, 2 to compute (2 that failed before)" in skewbench("run", study, "-o", "out").stderr


def test_a_leak_does_not_fail_the_cells_that_follow():
    study = write_study("""
        split = { folds = 3, repeats = 1 }
        memory = "110M"
        [classifiers]
        leaky = { use = "unruly", fault = "leak" }
        slow = { use = "unruly", pause = 250 }""")
    skewbench("run", study, "-j", 1, "-o", "out")


def test_the_memory_limit_covers_an_interpreter():
    Path("hog.py").write_text("import time\nclass Hog:\n    def fit_resample(self, X, y):\n"
                              "        block = b'x' * (400 << 20)\n        time.sleep(5)\n        return X, y\n")
    study = write_study('split = { folds = 2, repeats = 1 }\nmemory = "300M"\nsamplers.hog.python = "hog.py:Hog"')
    skewbench("run", study, "-o", "out", status=1)
    assert all("out of memory" in row["reason"] for row in read_csv("out/folds.csv"))


def test_a_traceback_is_one_line_on_the_terminal_and_whole_in_the_files():
    Path("mine.py").write_text("class Mine:\n    def fit_resample(self, X, y):\n        return 1 / 0\n")
    said = skewbench("run", "glass", "--sampler", "mine:python=mine.py:Mine", status=1).stderr
    (line,) = [line for line in said.splitlines() if "ZeroDivisionError" in line]
    assert 'mine.py", line 3' in line and "return 1 / 0" not in said
    assert all("\n    return 1 / 0\n" in row["reason"] for row in read_csv("results/glass/folds.csv"))


def test_the_timeout_is_for_one_call():
    study = write_study("""
        split = { folds = 2, repeats = 1 }
        tune = { on = "test" }
        timeout = "1.5s"
        classifiers.unruly = { pause = 250, shift = [1, 2, 3, 4, 5, 6, 7, 8] }""")
    skewbench("run", study, "-o", "out")
    assert {row["status"] for row in read_csv("out/folds.csv")} == {"ok"}


def test_prints_stay_out_of_the_results():
    done = skewbench("run", "glass", "--classifier", "unruly:fault=print")
    assert "chatter" in done.stderr and "chatter" not in done.stdout


@pytest.mark.parametrize("ending, status", [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)])
def test_no_process_outlives_its_run(ending, status):
    run = start("run", "glass", "--classifier", "unruly:fault=spawn", "-j", 2)
    processes = set()
    while len(processes) < 4:
        line = run.stderr.readline()
        assert line, "the run ended early"
        processes.update(re.findall(r"hanging in process (\d+)", line))
    assert all(map(alive, processes))
    run.send_signal(ending)
    assert run.wait() == status
    wait_until(lambda: not any(map(alive, processes)), seconds=20)


def test_a_worker_is_not_charged_for_the_hosts_data():
    row = ",".join("1234567890" * 40)
    Path("large.csv").write_text("".join(f"{i % 2},{row[2 * (i % 7):]},{row[:2 * (i % 7)]}{int(i % 9 == 0)}\n"
                                         for i in range(20000)))
    done = skewbench("run", "haberman", "large.csv", "--memory", "24M", "--classifier", "unruly:pause=300",
                     "--folds", 2, "--repeats", 1, "-o", "out", status=1)
    assert "20000 rows, 401 features" in done.stderr
    assert {(row["dataset"], row["status"]) for row in read_csv("out/folds.csv")} == {
        ("haberman", "ok"), ("large", "crash")}


@pytest.mark.parametrize("fault, cause", [("os.abort()", "Abort"), ("time.sleep(60)", "timeout of 1 s"),
                                          ("block = b'x' * (400 << 20); time.sleep(60)", "out of memory")])
def test_every_command_meets_a_fault_alike(fault, cause):
    Path("bad.py").write_text(f"import os, time\nclass Bad:\n    def fit_resample(self, X, y):\n        {fault}\n")
    limit = ["--timeout", "1s"] if "timeout" in cause else ["--memory", "300M"]
    reasons = set()
    for command in (["run", "--classifier", "knn", "--folds", 2, "--repeats", 1], ["time", "--rows", 100],
                    ["fit", "--classifier", "knn:threshold=0,calibrate=none"], ["resample"]):
        said = skewbench(*command, "glass", "--sampler", "python=bad.py:Bad", *limit, "-o", command[0], status=1).stderr
        reasons.update(re.findall(r"(?:error|crash|timeout): .*\(in resample\)", said) or [said])
    assert len(reasons) == 1 and cause in reasons.pop()


def test_a_native_sampler_that_aborts_does_not_take_resample_down(monkeypatch):
    source = (SOURCE / "tests/compat/abi-1/plugin.c").read_text().replace('"negatives were thinned."', '(abort(), "")')
    Path("aborts.c").write_text(source)
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{SOURCE}/tests/compat/abi-1", "aborts.c", "-lm", "-o", "aborts.so"],
                   check=True)
    monkeypatch.setenv("SKEWBENCH_PLUGINS", "aborts.so")
    assert "SIGABRT" in skewbench("resample", "glass", "--sampler", "v1-thin", "-o", "out.csv", status=1).stderr
    assert not Path("out.csv").exists()
