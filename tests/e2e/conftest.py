import os
import sys

import pytest

from support import BUILD


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with an empty download cache and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith("SKEWBENCH_") and name != "SKEWBENCH_BUILD"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("SKEWBENCH_PYTHON", sys.executable)
    monkeypatch.setenv("SKEWBENCH_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unruly(isolated, monkeypatch):
    """Adds the classifier of plugins/unruly, which is quick, reports what it was given, and fails on request."""
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/plugins/unruly"))
