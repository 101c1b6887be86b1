"""The user's files that a method has read, such as its settings or a module that it imports by a computed name.

They show only while it runs, so they cannot enter the fingerprint. Each cell keeps them instead, with their hashes.
"""
from __future__ import annotations

import os
import sys
from typing import Any

from skewbench_fingerprint import file_hash, loaded_files, origin

OF_THE_SYSTEM = ("/dev/", "/etc/", "/proc/", "/run/", "/sys/", "/usr/lib/", "/usr/share/")

read: set[str] = set()
written: set[str] = set()  # a log or a cache of its own is no input
in_fingerprint: set[str] = set()
study_folder = ""  # empty until a method is loaded


def note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int):
        path, _, flags = arguments
        (written if flags & (os.O_WRONLY | os.O_RDWR) else read).add(os.path.abspath(os.fsdecode(path)))


def watch(folder: str) -> None:
    global study_folder
    if not study_folder:
        sys.addaudithook(note)
    study_folder = folder


def is_the_users(path: str) -> bool:
    return not path.startswith(OF_THE_SYSTEM) and not path.endswith(".pyc") and origin(os.path.dirname(path)) == "local"


def notices() -> list[str]:
    """For the host. A path in the study's folder starts there, so that the folder can be moved."""
    if not study_folder:
        return []
    paths = (read | set(map(os.path.abspath, loaded_files().values()))) - written - in_fingerprint
    return [f"#@read {file_hash(path).hex()} {path.removeprefix(study_folder + os.sep)}"
            for path in sorted(filter(is_the_users, paths)) if os.path.isfile(path)]
