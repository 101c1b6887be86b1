"""The user's files that a method has read, such as its settings or a module that it imports by a computed name.

They show only while it runs, so they cannot enter the fingerprint. Each cell keeps them instead, with their hashes.
"""
from __future__ import annotations

import functools
import os
import sys
from pathlib import Path
from typing import Any, Callable

from skewbench_fingerprint import file_hash, loaded_files, origin

ABSENT = "0" * 64  # in place of a hash
OF_THE_SYSTEM = ("/dev/", "/etc/", "/proc/", "/run/", "/sys/", "/usr/lib/", "/usr/share/")

read: set[str] = set()
written: set[str] = set()  # a log or a cache of its own is no input
in_fingerprint: set[str] = set()
study_folder = ""  # empty until a method is loaded


def note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        path, _, flags = arguments
        (written if flags & (os.O_WRONLY | os.O_RDWR) else read).add(os.path.abspath(os.fsdecode(path)))


def noting(asks: Callable[..., bool]) -> Callable[..., bool]:
    """Asking whether a file exists raises no event. Settings that are optional matter once they do."""
    @functools.wraps(asks)
    def noted(path: Any, **options: Any) -> bool:
        found = asks(path, **options)
        if not found and not isinstance(path, int):
            read.add(os.path.abspath(os.fsdecode(path)))
        return found

    return noted


def watch(folder: str) -> None:
    global study_folder
    if not study_folder:
        sys.addaudithook(note)
        for owner, name in (os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file"):
            setattr(owner, name, noting(getattr(owner, name)))
    study_folder = folder


def is_the_users(path: str) -> bool:
    return not path.startswith(OF_THE_SYSTEM) and not path.endswith(".pyc") and origin(os.path.dirname(path)) == "local"


def notices() -> list[str]:
    """For the host. A path in the study's folder starts there, so that the folder can be moved."""
    if not study_folder:
        return []
    paths = (read | {os.path.abspath(file) for file in loaded_files().values()}) - written - in_fingerprint
    lines = []
    for path in sorted(filter(is_the_users, paths)):
        name = path.removeprefix(study_folder + os.sep)
        if os.path.isfile(path):
            lines.append(f"#@read {file_hash(path).hex()} {name}")
        elif name != path and not os.path.lexists(path):  # outside the folder, libraries look in many places
            lines.append(f"#@read {ABSENT} {name}")
    return lines
