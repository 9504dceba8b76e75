"""Runs the Python source that is its first argument, for each request of fork_server.rs.

Where a fork would differ from a new start, it ends. It is then started for each run, and steps aside.
"""

import os
import sys

if "TWINDECK_FORK_SERVER" not in os.environ:
    os.execv(sys.executable, [sys.executable, "-B", *sys.argv[1:]])

import builtins
import ctypes
import gc
import random  # Generators need it, and it is slow to import. It seeds itself again in each fork.
import struct
import types

PR_SET_PDEATHSIG: int = 1
PR_SET_CHILD_SUBREAPER: int = 36
SIGKILL: int = 9
# At most a checker's three paths.
REQUEST_BYTES: int = 3 * 4096


def has_children() -> bool:
    try:
        return bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False


def serve(socket: int) -> None:
    """Does what fork_server.c does. Only a run returns from here."""
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    # A collection in a fork would copy every page that holds an object.
    gc.freeze()
    while True:
        arguments: list[bytes] = os.read(socket, REQUEST_BYTES).split(b"\0")[:-1]
        run: int = os.fork()
        if run == 0:
            prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(SIGKILL))
            os.close(socket)
            sys.argv[len(sys.argv) - len(arguments) :] = map(os.fsdecode, arguments)
            return
        _, status, usage = os.wait4(run, 0)
        microseconds: int = round((usage.ru_utime + usage.ru_stime) * 1e6)
        os.write(socket, struct.pack("4q", status, microseconds, usage.ru_maxrss, has_children()))


def show_without_our_frame(kind: type, error: BaseException, frames: types.TracebackType) -> None:
    sys.__excepthook__(kind, error.with_traceback(frames.tb_next), frames.tb_next)


# The source finds all as `python3 SOURCE` would leave it.
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
if any(os.path.exists(f"{sys.path[0]}/{name}.py") for name in sys.modules):
    sys.exit("a module of ours would hide one of the source's")
with open(sys.argv[0], "rb") as source:
    text: bytes = source.read()
# `compile` takes a comment that is not UTF-8, and a new start may refuse it.
text.decode()
code: types.CodeType = compile(text, sys.argv[0], "exec")
serve(int(os.environ.pop("TWINDECK_FORK_SERVER")))
sys.excepthook = show_without_our_frame
sys.modules["__main__"] = types.ModuleType("__main__")
vars(sys.modules["__main__"]).update(__file__=sys.argv[0], __builtins__=builtins)
exec(code, vars(sys.modules["__main__"]))
