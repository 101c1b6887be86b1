"""The interpreter's main loop. The first message holds the bridge's other modules; each later one is a request."""
from __future__ import annotations

import sys

# python -c puts the working folder first, where a user's random.py would hide the standard one.
sys.path[:] = [folder for folder in sys.path if folder]

import ctypes  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402
import re  # noqa: E402
import signal  # noqa: E402
import socket  # noqa: E402
import struct  # noqa: E402
import traceback  # noqa: E402
import types  # noqa: E402
import warnings  # noqa: E402
from typing import BinaryIO  # noqa: E402

CHANNEL = 3
NUMBER = struct.Struct("=Q")
PR_SET_PDEATHSIG, PR_SET_NAME = 1, 15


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


def headline(problem: BaseException | Warning | str) -> str:
    """The first line of a message, without the addresses that would tell two equal ones apart."""
    return re.sub(r" at 0x[0-9a-f]+", "", str(problem).strip().partition("\n")[0])


def explain(error: BaseException) -> str:
    """The cause on one line, then the frames that are the user's concern."""
    if type(error).__name__ == "Unusable":
        return str(error)
    if isinstance(error, SystemExit):
        cause = f"the method called sys.exit({error.code!r})"
    else:
        cause = ": ".join(filter(None, [type(error).__name__, headline(error)]))
    if isinstance(error, ModuleNotFoundError):
        cause += f". Install it for {sys.executable}, or set SKEWBENCH_PYTHON to an interpreter that has it."
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack
                       if not frame.filename.startswith("<frozen ") and frame.filename not in sys.modules
                       and frame.filename != "skewbench_serve" and frame.name != "import_module"]
    if not report.stack and not isinstance(error, SyntaxError) and "\n" not in str(error).strip():
        return cause
    return cause + "\n" + "".join(report.format()).rstrip()


def answer(request: list[bytes], modules: list[bytes]) -> list[bytes]:
    failure = ""
    results: list[bytes] = []
    notices: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        try:
            install(modules)
            results = sys.modules["skewbench_calling"].REQUESTS[request[0]](*request[1:])
            if request[0] in (b"resample", b"fit", b"score", b"score_classes"):
                notices = sys.modules["skewbench_reads"].notices()
        except BaseException as error:
            failure = explain(error)
        filters = list(warnings.filters)
    warnings.filters = filters  # those that the method set at import hold for its later calls
    notices += (f"{warning.category.__name__}: {headline(warning.message)}" for warning in caught)
    return [text.encode(errors="replace") for text in (failure, "\n".join(dict.fromkeys(notices)))] + results


def fork() -> None:
    """Sends the number and socket of a copy of this process. The copy's parent ends at once, and the host adopts it."""
    gc.freeze()  # or the copy's first collection would write to every page that it shares
    far, near = socket.socketpair()
    with far, near, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of the idle threads that some libraries start
        parent = os.fork()
        if parent == 0:
            if copy := os.fork():
                os.write(CHANNEL, NUMBER.pack(copy))
                os._exit(0)
            os.dup2(near.fileno(), CHANNEL, inheritable=False)
        elif os.waitpid(parent, 0)[1] != 0:
            os._exit(1)
        else:
            with socket.socket(fileno=os.dup(CHANNEL)) as channel:
                channel.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", far.fileno()))])


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.set_inheritable(CHANNEL, False)
    source, sink = open(CHANNEL, "rb", closefd=False), open(CHANNEL, "wb", closefd=False)
    modules = receive(source)
    prctl = ctypes.CDLL(None).prctl
    while True:
        request, process = receive(source), os.getpid()
        if request[0] == b"fork":
            fork()
        elif request[0] == b"adopted":
            prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
            prctl(PR_SET_NAME, b"python")
            send(sink, [b"", b""])
        else:
            reply = answer(request, modules)
            if os.getpid() != process:
                os._exit(0)  # a copy that the method forked must not answer too
            if request[0] == b"idle":
                prctl(PR_SET_NAME, b"skewbench-idle")  # the host leaves it out of a method's memory
            send(sink, reply)
        del request  # it may hold a large table


if __name__ == "__main__":
    serve()
