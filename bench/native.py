"""Compiles and loads the benchmark's C code."""

import ctypes
import hashlib
import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .paths import LIBRARY, ROOT, WORK

# GNU C rather than ISO C, so that the compiler may fuse multiplications and additions.
FLAGS = ["-std=gnu11", "-O3", "-march=native", "-fno-math-errno", "-g", "-Wall", "-Wextra"]

DOUBLES = np.ctypeslib.ndpointer(np.float64, flags="C_CONTIGUOUS")


def link_from(folder: Path, *libraries: str) -> list[str]:
    """The flags that link libraries from a folder, and find them there at run time."""
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", *(f"-l{name}" for name in libraries)]


LINK_OURS = [f"-I{ROOT / 'include'}", *link_from(LIBRARY.parent, "physsim")]


def fingerprint(paths: Sequence[Path], *words: object) -> str:
    """A name that changes when one of these files or words does."""
    digest = hashlib.sha256(repr(words).encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def compiler() -> list[str]:
    return shlex.split(os.environ.get("CC", "cc"))


def load(sources: Sequence[str], flags: Sequence[str] = ()) -> ctypes.CDLL:
    """Build the sources, named from the project's root, into a shared library. It is cached."""
    paths = [ROOT / source for source in sources]
    folders = sorted({path.parent for path in paths} | {ROOT / "include" / "physsim"})
    headers = [header for folder in folders for header in sorted(folder.glob("*.h"))]
    command = [*compiler(), *FLAGS, "-shared", "-fPIC", "-fno-semantic-interposition"]
    command += [f"-I{ROOT / 'tests'}", *map(str, paths), *flags, "-lm"]
    built = WORK / "lib" / f"{paths[0].stem}-{fingerprint(paths + headers, command)}.so"
    if not built.exists():
        built.parent.mkdir(parents=True, exist_ok=True)
        unfinished = built.with_suffix(f".{os.getpid()}")
        subprocess.run([*command, "-o", str(unfinished)], check=True)
        unfinished.replace(built)
    return ctypes.CDLL(str(built))


def declare(function: "ctypes._NamedFuncPointer", result: type | None, *parameters: type) -> None:
    function.restype = result
    function.argtypes = parameters
