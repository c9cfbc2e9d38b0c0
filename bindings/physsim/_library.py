"""Finds and loads libphyssim."""

import ctypes
import ctypes.util
import os
import re
import sys
from pathlib import Path

from ._declarations import FUNCTIONS, plain_type
from .errors import Error, LibraryError, OutOfMemoryError, _from_status

__version__ = "1.1.0"

_FILE_NAME = {"darwin": "libphyssim.1.dylib", "win32": "libphyssim-1.dll"}.get(
    sys.platform, "libphyssim.so.1"
)
_SUITESPARSE = re.compile(r"lib(klu|btf|amd|colamd|suitesparseconfig)\b")
_SURELY_FITS = 1 << 24  # bytes, for which the limit is not worth looking up


def _locate() -> str:
    """PHYSSIM_LIBRARY, the copy in the package, the checkout's build, or else the system's."""
    if chosen := os.environ.get("PHYSSIM_LIBRARY"):
        return chosen
    package = Path(__file__).resolve().parent
    folders = [package]
    if package.parent.name == "bindings":
        folders.append(package.parent.parent / ".libs")
    for folder in folders:
        if (folder / _FILE_NAME).exists():
            return str(folder / _FILE_NAME)
    if sys.platform == "win32":  # where ctypes does not search PATH
        return ctypes.util.find_library(_FILE_NAME) or _FILE_NAME
    return _FILE_NAME


def _remedy(path: str, error: Exception) -> str:
    """The system's message names the file or the symbol that is missing."""
    if isinstance(error, AttributeError):
        return f"Build it again from the sources of physsim {__version__}."
    if _SUITESPARSE.search(str(error)):
        return (
            "It was built with SuiteSparse KLU. Install that (Debian: libsuitesparse-dev), or "
            "install physsim again with PHYSSIM_CONFIGURE_FLAGS=--without-klu."
        )
    if Path(path).is_file():
        return "The file exists: install what it needs, or build it again on this system."
    return "Run make in a checkout, install the library, or set PHYSSIM_LIBRARY to its path."


def _check_version(path: str, number: int) -> None:
    major, minor = (int(part) for part in __version__.split(".")[:2])
    if number // 10000 != major or number // 100 % 100 < minor:
        raise LibraryError(
            f"{path} is version {number // 10000}.{number // 100 % 100}, but physsim "
            f"{__version__} needs {major}.{minor} or a later {major}.x"
        )


def _load() -> ctypes.CDLL:
    path = _locate()
    try:
        loaded = ctypes.CDLL(path)
        _check_version(path, loaded.ps_version_number())
        for name, (result, *parameters) in FUNCTIONS.items():
            function = getattr(loaded, name)
            function.restype = plain_type(result)
            function.argtypes = [plain_type(parameter) for parameter in parameters]
    except (OSError, AttributeError) as error:
        raise LibraryError(
            f"cannot load libphyssim from {path}: {error}. {_remedy(path, error)}"
        ) from error
    return loaded


library = _load()


def error_for(status: int) -> Error:
    """The exception for a failure that this thread has just had."""
    message = library.ps_last_error().decode(errors="replace")
    return _from_status(library.ps_status_name(status).decode(), message)


def failed_in_c(error: Error) -> bool:
    """Whether C has just reported this, as opposed to a callback that raised it."""
    return str(error) == str(library.ps_last_error(), errors="replace")


def library_version() -> str:
    """The version of the C library in use."""
    return str(library.ps_version().decode())


def instruction_set() -> str:
    """The kernels that a new simulator uses: "generic", "avx2" or "avx512"."""
    return str(library.ps_instruction_set().decode())


def has_feature(name: str) -> bool:
    """Whether the C library was built with the optional package "klu" or "lapack"."""
    return bool(library.ps_has_feature(name.encode()))


def usable_memory() -> int:
    """The bytes that this process may use: the machine's, or its container's limit."""
    return int(library.ps_usable_memory())


def require_memory(what: str, size: int) -> None:
    """The system grants more than it has, and kills the process once that is filled."""
    if size > _SURELY_FITS and size > (usable := usable_memory()):
        raise OutOfMemoryError(
            f"{what} would take {size / 1e9:.3g} GB, and only {usable / 1e9:.3g} GB can be used"
        )
