"""Says what the measurements were made on."""

import os
import platform
import re
import subprocess
from importlib import metadata
from pathlib import Path

import physsim

from . import native
from .comparison import MISSING
from .ode.compiled_solvers import SUNDIALS_CONFIGURATION, ask_about_gsl
from .paths import PEERS


def _find(path: Path, pattern: str) -> str | None:
    match = re.search(pattern, path.read_text()) if path.exists() else None
    return match[1] if match else None


def _processor() -> str:
    def field(name: str) -> str | None:
        return _find(Path("/proc/cpuinfo"), rf"\n{name}\s*: (.*)")

    if not (name := field("model name")):
        return platform.machine()
    return f"{name} (family {field('cpu family')}, model {field('model')})"


def _caches() -> str:
    folders = sorted(Path("/sys/devices/system/cpu/cpu0/cache").glob("index*"))
    sizes = {_find(each / "level", r"(\d)"): _find(each / "size", r"(\d+)") for each in folders}
    return ", ".join(f"L{level} {size} KiB" for level, size in sizes.items()) or "not known"


def _package(name: str, **where: list[str]) -> str:
    found = next(iter(metadata.distributions(name=name, **where)), None)
    return f"{name} {found.version if found else MISSING}"


def _peers() -> str:
    folders = [str(folder) for folder in PEERS.glob("python/lib/*/site-packages")]
    sundials = _find(SUNDIALS_CONFIGURATION, r'SUNDIALS_VERSION "(.*)"')
    return ", ".join(
        [
            f"SUNDIALS {sundials or MISSING}",
            f"GSL {''.join(ask_about_gsl('--version')) or MISSING}",
            *(_package(name, path=folders) for name in ("numbalsoda", "heyoka", "devito")),
            _package("scipy"),
        ]
    )


def describe() -> str:
    compiler = subprocess.check_output([*native.compiler(), "--version"], text=True).splitlines()[0]
    facts = {
        "Processor": f"{_processor()}, {os.cpu_count()} cores",
        "Caches": _caches(),
        "libphyssim": f"{physsim.library_version()}, {physsim.instruction_set()} kernels",
        "Compiler": compiler,
        "Python": f"{platform.python_version()}, {_package('numpy')}, {_package('numba')}",
        "Peers": _peers(),
    }
    return "\n".join(f"- {name}: {value}" for name, value in facts.items())


def status_bytes(field: str) -> int:
    """A size from this process's status, such as VmRSS, or its peak VmHWM."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])
