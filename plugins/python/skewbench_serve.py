"""The interpreter's main loop. The first message holds the bridge's other modules; each later one is a request."""
from __future__ import annotations

import sys

# python -c puts the working folder first, where a user's random.py would hide the standard one.
sys.path[:] = [folder for folder in sys.path if folder]

import os  # noqa: E402
import signal  # noqa: E402
import struct  # noqa: E402
import traceback  # noqa: E402
import types  # noqa: E402
import warnings  # noqa: E402
from typing import BinaryIO  # noqa: E402

CHANNEL = 3
NUMBER = struct.Struct("=Q")


def read(source: BinaryIO, size: int) -> bytes:
    data = source.read(size)
    if len(data) < size:
        os._exit(0)  # the host is gone; a normal exit would wait for the method's threads
    return data


def receive(source: BinaryIO) -> list[bytes]:
    def number() -> int:
        return int(NUMBER.unpack(read(source, NUMBER.size))[0])

    return [read(source, number()) for _ in range(number())]


def send(sink: BinaryIO, parts: list[bytes]) -> None:
    sink.write(NUMBER.pack(len(parts)) + b"".join(NUMBER.pack(len(part)) + part for part in parts))
    sink.flush()


def install(modules: list[bytes]) -> None:
    for name, source in zip(map(bytes.decode, modules[::2]), modules[1::2]):
        if name not in sys.modules:
            module = types.ModuleType(name)
            exec(compile(source, name, "exec"), vars(module))
            sys.modules[name] = module


def explain(error: BaseException) -> str:
    """The cause on one line, then the frames that are the user's concern."""
    if type(error).__name__ == "Unusable":
        return str(error)
    if isinstance(error, SystemExit):
        cause = f"the method called sys.exit({error.code!r})"
    else:
        cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        cause += f". Install it for {sys.executable}, or set SKEWBENCH_PYTHON to an interpreter that has it."
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack
                       if not frame.filename.startswith("<frozen ") and frame.filename not in sys.modules
                       and frame.filename != "skewbench_serve" and frame.name != "import_module"]
    if not report.stack and not isinstance(error, SyntaxError):
        return cause
    return cause + "\n" + "".join(report.format()).rstrip()


def answer(request: list[bytes], modules: list[bytes]) -> list[bytes]:
    failure = ""
    results: list[bytes] = []
    with warnings.catch_warnings(record=True) as caught:
        try:
            install(modules)
            results = sys.modules["skewbench_calling"].REQUESTS[request[0]](*request[1:])
        except BaseException as error:
            failure = explain(error)
        filters = list(warnings.filters)
    warnings.filters = filters  # those that the method set at import hold for its later calls
    lines = (f"{warning.category.__name__}: {warning.message}".splitlines()[0] + "\n" for warning in caught)
    return [text.encode(errors="replace") for text in (failure, "".join(dict.fromkeys(lines)))] + results


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.set_inheritable(CHANNEL, False)
    source, sink = open(CHANNEL, "rb", closefd=False), open(CHANNEL, "wb", closefd=False)
    modules = receive(source)
    process = os.getpid()
    while True:
        reply = answer(receive(source), modules)
        if os.getpid() != process:
            os._exit(0)  # a copy that the method forked must not answer too
        send(sink, reply)


if __name__ == "__main__":
    serve()
