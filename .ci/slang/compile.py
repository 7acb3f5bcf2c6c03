"""Compiles compute shaders from HLSL to SPIR-V with the Slang library that the argument names.

Each line of input is an entry point and a file. The SPIR-V goes to FILE.spv and any messages to
FILE.log, and then a line gives the exit status. Each compilation has a process of its own, since
Slang crashes on some shaders.
"""

import ctypes
import os
import sys
from ctypes import POINTER, c_char_p, c_size_t, c_void_p
from pathlib import Path

FLAGS = "-stage compute -target spirv -profile spirv_1_3 -O0 -warnings-disable 39029"


def contents(blob: c_void_p) -> bytes:
    """The bytes of an ISlangBlob, whose own two methods follow the three of IUnknown."""
    methods = ctypes.cast(blob, POINTER(POINTER(c_void_p)))[0]
    start = ctypes.CFUNCTYPE(c_void_p, c_void_p)(methods[3])
    size = ctypes.CFUNCTYPE(c_size_t, c_void_p)(methods[4])
    return ctypes.string_at(start(blob), size(blob))


def translate(slang: ctypes.CDLL, session: c_void_p, entry: str, path: str) -> bool:
    request, code = c_void_p(slang.spCreateCompileRequest(session)), c_void_p()
    words = [word.encode() for word in [path, "-entry", entry, *FLAGS.split()]]
    arguments = (c_char_p * len(words))(*words)
    is_done = (
        slang.spProcessCommandLineArguments(request, arguments, len(words)) >= 0
        and slang.spCompile(request) >= 0
        and slang.spGetTargetCodeBlob(request, 0, ctypes.byref(code)) >= 0
    )
    Path(f"{path}.log").write_bytes(slang.spGetDiagnosticOutput(request) or b"")
    if is_done:
        Path(f"{path}.spv").write_bytes(contents(code))
    return bool(is_done)


def main() -> None:
    slang = ctypes.CDLL(sys.argv[1])
    slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = c_void_p
    slang.spGetDiagnosticOutput.restype = c_char_p
    session = c_void_p(slang.spCreateSession(None))
    for line in sys.stdin:
        entry, path = line.rstrip("\n").split(" ", 1)
        if (child := os.fork()) == 0:
            os._exit(0 if translate(slang, session, entry, path) else 1)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
