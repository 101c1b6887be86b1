#!/usr/bin/env python3
"""Runs clang-tidy on the C++ files that a change affects: tidy.py BUILD [FILE...]

A file that passes is remembered by a hash of its command, its text and the project's headers that it includes, so
it is checked again only when one of those changes. BUILD is a finished Ninja build, which knows the headers.
"""
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = "clang-tidy-22"  # the first that skips libraries' headers, which makes it three times as quick
LIBRARIES_WARNINGS = ("deprecated-declarations", "c2y-extensions")  # from within libstdc++ and doctest
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "skewbench-tidy"


def included_files(build: Path) -> dict[Path, list[Path]]:
    """For each compiled source, the project's files that went into it, itself first."""
    listing = subprocess.run(["ninja", "-C", build, "-t", "deps"], capture_output=True, text=True, check=True).stdout
    result = {}
    for block in listing.strip().split("\n\n"):
        paths = [Path(os.path.normpath(build / line.strip())) for line in block.splitlines()[1:]
                 if not line.strip().startswith("/usr/")]
        if paths:
            result[paths[0]] = paths
    return result


def flags_of(command: str) -> list[str]:
    """Without GCC's own flags, or its precompiled header, which Clang cannot read and could hide a missing include."""
    flags = shlex.split(re.sub(r" -include \S+cmake_pch\.hxx| --param=\S+| -fpch-deps| -o .*", "", command))[1:]
    return [*flags, "-Wno-unknown-warning-option", *(f"-Wno-{warning}" for warning in LIBRARIES_WARNINGS)]


def check(command: str, files: list[Path]) -> bool:
    digest = hashlib.sha256(command.replace(str(ROOT), "").encode())
    for file in [ROOT / ".clang-tidy", *files]:
        digest.update(file.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    done = subprocess.run([TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", files[0], "--", *flags_of(command)],
                          capture_output=True, text=True)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    commands = {Path(entry["file"]): entry["command"]
                for entry in json.loads((build / "compile_commands.json").read_text())}
    included = included_files(build)
    ours = [file for file in commands if "Unity" in file.parts or file.suffix == ".cpp" and build not in file.parents]
    sources = [file for file in ours if not wanted or wanted.intersection(included[file])]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda file: check(commands[file], included[file]), sources))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
