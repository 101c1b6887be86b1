"""`submit` against real Slurm."""
import os
import subprocess
from pathlib import Path

import pytest

import slurm_cluster
from support import skewbench, wait_until, write_study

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


def submit(*options, status=0):
    return skewbench("submit", "study.toml", "--shards", 3, "-o", OUT, "--", *options, status=status)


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
