"""`submit` against real Slurm."""
import os
import subprocess
from pathlib import Path

import pytest

import slurm_cluster
from support import read_csv, skewbench, wait_until, write_study

OUT = Path("out 100% $(it's)")


@pytest.fixture(scope="module")
def conf():
    if not all(slurm_cluster.PROGRAMS.values()) or not slurm_cluster.own_address():
        reason = "needs slurmctld, slurmd, slurm-client and munge, and a host name on loopback"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with slurm_cluster.cluster() as path:
        yield path


@pytest.fixture(autouse=True)
def slurm(conf, unruly, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", str(conf))
    write_study("samplers = { none = {}, pdfos = {} }\nclassifiers = { svm = { C = [1, 10] }, unruly = {} }")


def drain():
    wait_until(lambda: not subprocess.run(["squeue", "-h"], capture_output=True, check=True).stdout)


def submit(*options, status=0, flags=("--shards", 3), out=OUT):
    return skewbench("submit", "study.toml", *flags, "-o", out, "--", *options, status=status)


def cancel():
    subprocess.run(["scancel", *(OUT / "slurm/jobs").read_text().split()], check=True)
    drain()


def test_a_submitted_study_gives_the_same_summary_and_goes_on_where_it_stopped():
    skewbench("run", "study.toml", "-o", "undisturbed")
    assert "3 of 3 shards" in submit("--hold", "--time=5").stdout
    assert "still queued" in submit(status=2).stderr

    array, report = (OUT / "slurm/jobs").read_text().split()
    subprocess.run(["scancel", f"{array}_2"], check=True)
    subprocess.run(["scontrol", "release", f"{array}_1,{array}_3,{report}"], check=True)
    drain()
    assert "Shard 2/3 is missing" in (OUT / "slurm/report.log").read_text()

    assert "1 of 3 shards" in submit().stdout
    drain()
    assert (OUT / "summary.csv").read_bytes() == Path("undisturbed/summary.csv").read_bytes()

    done = submit()
    assert " 0 to compute" in done.stderr and "Submitted" not in done.stdout


def test_what_sbatch_refuses_is_refused():
    assert "partition" in submit("--partition=absent", status=2).stderr


@pytest.mark.parametrize("options", [["--quiet", "--hold"], ["--qui", "-H"], ["-HQ"], ["-Q", "-H"]])
def test_a_quiet_sbatch_still_gives_both_jobs(options):
    assert "the report as job" in submit(*options).stdout
    cancel()


def test_the_users_filters_do_not_hide_an_earlier_submission(monkeypatch):
    submit("--hold")
    with monkeypatch.context() as patch:
        patch.setenv("SQUEUE_STATES", "R")
        patch.setenv("SQUEUE_NAMES", "other")
        assert "still queued" in submit(status=2).stderr
    cancel()


def test_an_earlier_submission_is_sought_on_its_own_cluster_and_in_hidden_partitions(monkeypatch):
    """Several clusters need an accounting database, so these two programs stand in for them."""
    for name, line in {"sbatch": 'echo "$@" >> calls; echo "Welcome"; echo "41;far"',
                       "squeue": 'case "$*" in *--all*--clusters=far*) echo "CLUSTER: far"; echo 41;; esac'}.items():
        Path(name).write_text(f"#!/bin/sh\n{line}\n")
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", os.getcwd(), prepend=":")
    submit("-M", "near,far")
    assert "afterany:41 --clusters=far" in Path("calls").read_text()
    assert "scancel -M far 41" in submit(status=2).stderr


def test_jobs_run_with_nothing_exported_and_a_backslash_in_the_folder(monkeypatch):
    Path("python").write_text(f'#!/bin/sh\nMARK=1 exec {os.environ["SKEWBENCH_PYTHON"]} "$@"\n')
    Path("python").chmod(0o755)
    monkeypatch.setenv("SKEWBENCH_PYTHON", os.path.abspath("python"))
    Path("mine.py").write_text("import os\nos.environ['MARK']\nclass First:\n    def fit(self, x, y): return self\n"
                               "    def decision_function(self, x): return x[:, 0]\n")
    write_study('classifiers = { unruly = {}, mine = { python = "mine.py:First" } }')
    out = Path("back\\slash")
    submit("--export=SLURM_CONF", flags=("--shards", 2), out=out)
    drain()
    assert {row["status"] for row in read_csv(out / "folds.csv")} == {"ok"}
    assert "Shard 2/2 has ended" in (out / "slurm/shard-2.log").read_text()


def test_at_once_throttles_the_array():
    submit("--hold", flags=("--shards", 3, "--at-once", 2))
    assert "1-3%2" in subprocess.run(["squeue", "-ho", "%K"], capture_output=True, text=True).stdout
    cancel()


def test_more_shards_than_an_array_may_have_are_refused_by_that_cause():
    write_study("split = { folds = 11, repeats = 91 }\nclassifiers = { unruly = {} }")
    assert "MaxArraySize" in submit(flags=("--shards", 1001), status=2).stderr
