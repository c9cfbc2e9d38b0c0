"""Writing a file so that a crash or a full disk keeps the old one."""

import hashlib
import os
import stat
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl


def _open_or_create(path: str, flags: int) -> int:
    return os.open(path, flags & ~os.O_TRUNC | os.O_NOFOLLOW, 0o666)


def _is_at(file: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.lstat())
    except FileNotFoundError:
        return False


def _fill(file: BinaryIO, data: bytes, mode: int) -> None:
    os.fchmod(file.fileno(), mode | stat.S_IWUSR)  # so that it can be used again after a crash
    file.truncate()
    file.write(data)
    file.flush()
    os.fsync(file.fileno())
    os.fchmod(file.fileno(), mode)


def _write_under_lock(target: Path, data: bytes) -> None:
    """Each target has one temporary file, so the next write takes over what a killed one left.

    Writers take turns by a lock on it, which ends with its process.
    """
    digest = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]
    temporary = target.with_name(f".physsim-{digest}.tmp")
    while True:
        with open(temporary, "wb", opener=_open_or_create) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not _is_at(file, temporary):  # the last writer has renamed it
                continue
            try:
                model = target if target.exists() else temporary
                _fill(file, data, stat.S_IMODE(model.stat().st_mode))
                temporary.replace(target)
                return
            finally:
                if _is_at(file, temporary):
                    temporary.unlink()


def _write_without_lock(target: Path, data: bytes) -> None:
    """Windows has no flock and cannot rename an open file, so each write has its own temporary."""
    with tempfile.TemporaryDirectory(prefix=".physsim-", dir=target.parent) as folder:
        temporary = Path(folder, target.name)
        with open(temporary, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    write = _write_without_lock if sys.platform == "win32" else _write_under_lock
    write(Path(path).resolve(), data)
