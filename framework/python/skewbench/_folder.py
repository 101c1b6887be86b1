"""A result folder's copies of the tables and estimators that a call was given."""
from __future__ import annotations

import contextlib
import fcntl
import functools
import os
import shutil
import tempfile
from pathlib import Path
from typing import Iterator


@functools.cache
def session_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="skewbench-")


def snapshot(files: Path) -> str:
    """A new folder of links, which take no room. They hold, since a file here is replaced and never written over."""
    kept = tempfile.mkdtemp(prefix=".", dir=files.parent)
    return str(shutil.copytree(files, kept, copy_function=os.link, dirs_exist_ok=True))


def restore(files: Path, kept: str) -> None:
    for file in [file for file in files.rglob("*") if file.is_file() and file.name != ".lock"]:
        file.unlink()
    shutil.copytree(kept, files, copy_function=os.link, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".lock"))


@contextlib.contextmanager
def holding(folder: Path, undo: bool = True) -> Iterator[Path]:
    """Calls on one folder take turns, or one could be given the other's table. `undo` is for a refused call."""
    files = folder / "from-python"
    files.mkdir(parents=True, exist_ok=True)
    with open(files / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = snapshot(files)
        try:
            yield files
        except (TypeError, ValueError):
            if undo:
                restore(files, before)
            raise
        finally:
            shutil.rmtree(before)


def stamp(folder: Path) -> tuple[int, int] | None:
    """Every report replaces folds.csv, which tells new tables from those of an earlier run."""
    file = folder / "folds.csv"
    return (file.stat().st_ino, file.stat().st_mtime_ns) if file.exists() else None
