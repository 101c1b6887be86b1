"""Running the program, with its progress on Python's standard error and Ctrl-C passed on."""
from __future__ import annotations

import codecs
import contextlib
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
import tty
from pathlib import Path
from typing import Iterator, NamedTuple

from ._install import PROGRAM

REFUSED, INTERRUPTED = 2, 130
ERASE_LINE = "\r\x1b[K"


class Ending(NamedTuple):
    status: int
    output: str
    messages: list[str]


def environment() -> dict[str, str]:
    """Python methods run in this interpreter, and find the modules that it finds."""
    return {**os.environ, "SKEWBENCH_PYTHON": sys.executable,
            "PYTHONPATH": os.pathsep.join(os.path.abspath(folder) for folder in sys.path)}


def open_channel() -> tuple[int, int]:
    """The program keeps a line of progress up to date only on a terminal. A notebook can show one too."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        return os.pipe()
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    return ours, theirs


def texts(channel: int, process: subprocess.Popen[bytes]) -> Iterator[str]:
    """What the process writes, with an empty text in each pause."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while True:
        ended = process.poll() is not None  # something that a method started may keep the channel open
        if not select.select([channel], [], [], 0.1)[0]:
            if ended:
                return
            yield ""
            continue
        block = b""
        with contextlib.suppress(OSError):  # which is how a terminal ends
            block = os.read(channel, 1 << 16)
        if not block:
            return
        yield decoder.decode(block)


def show(text: str) -> None:
    sys.stderr.write(text if sys.stderr.isatty() else text.replace(ERASE_LINE, "\r" + " " * 72 + "\r"))
    sys.stderr.flush()


def follow(channel: int, process: subprocess.Popen[bytes], quiet: bool) -> str:
    """Shows the messages a moment late, so that a refusal, which ends them, appears only as an exception."""
    told: list[str] = []
    shown, since = 0, time.monotonic()
    for text in texts(channel, process):
        if time.monotonic() - since > 0.1:
            if not quiet:
                show("".join(told[shown:]))
            shown, since = len(told), time.monotonic()
        told += [text] * bool(text)
    if process.wait() != REFUSED and not quiet:
        show("".join(told[shown:]))
    return "".join(told)


def naming_tables(message: str, arguments: list[str]) -> str:
    """The caller gave a frame, and knows nothing of the file that it was passed in."""
    for path in (argument.removeprefix("--holdout=") for argument in arguments):
        if path.endswith(".table"):
            message = message.replace(path, Path(path).stem)
    return message


def run(arguments: list[str], quiet: bool) -> Ending:
    """Raises ValueError for a refusal."""
    ours, theirs = open_channel()
    with open(ours, "rb"), tempfile.TemporaryFile() as output:
        with open(theirs, "wb"):
            process = subprocess.Popen([PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=theirs,
                                       env=environment())
        try:
            told = follow(ours, process, quiet)
        except BaseException:
            process.send_signal(signal.SIGINT)  # it stores its finished cells, and then ends
            follow(ours, process, quiet)
            raise
        output.seek(0)
        printed = output.read().decode(errors="replace")

    messages = [line.rpartition(ERASE_LINE)[2] for line in told.rstrip("\n").split("\n")]
    if process.returncode == INTERRUPTED:
        raise KeyboardInterrupt
    if process.returncode == REFUSED:
        raise ValueError(naming_tables("\n".join(line for line in messages if ": notice: " not in line), arguments))
    return Ending(process.returncode, printed, messages)


def succeed(arguments: list[str], quiet: bool) -> Ending:
    """Also raises RuntimeError for any other failure."""
    ending = run(arguments, quiet)
    if ending.status != 0:
        raise RuntimeError(f"skewbench ended with status {ending.status}: {ending.messages[-1]}")
    return ending
