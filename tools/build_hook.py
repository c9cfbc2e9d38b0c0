"""Builds the C library for a wheel, and generates configure for an sdist.

With PHYSSIM_USE_SYSTEM_LIBRARY=1 the wheel is pure Python and loads the system's library.
PHYSSIM_CONFIGURE_FLAGS is passed to configure.  A cross build also sets _PYTHON_HOST_PLATFORM.
PHYSSIM_NOTICES names a folder with the licences of the libraries that auditwheel will add.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = ["configure.ac", "GNUmakefile.am", "include", "lib", "man", "tests"]
GENERATED = ["configure", "GNUmakefile.in", "config.h.in", "aclocal.m4", "build-aux"]
PRODUCTS = shutil.ignore_patterns("*.o", "*.lo", ".libs", ".deps", ".dirstamp")

PLATFORM = sysconfig.get_platform().replace("-", "_").replace(".", "_")
LIBRARY = {
    "macosx": "libphyssim.1.dylib",
    "mingw": "libphyssim-1.dll",
    "win": "libphyssim-1.dll",
}.get(PLATFORM.split("_")[0], "libphyssim.so.1")

# Each program, and the package that has it.
AUTOTOOLS = {
    "autoreconf": "autoconf",
    "automake": "automake",
    "glibtoolize" if sys.platform == "darwin" else "libtoolize": "libtool",
    "pkg-config": "pkg-config",
}


def require(programs: dict[str, str]) -> None:
    missing = {name: package for name, package in programs.items() if not shutil.which(name)}
    if missing:
        raise SystemExit(
            f"physsim cannot be built without {', '.join(missing)}. "
            f"On Debian: apt-get install {' '.join(missing.values())}"
        )


def needs_autoreconf(root: Path) -> bool:
    """A checkout's configure may be older than its sources, so it is renewed if it can be."""
    if not all((root / name).exists() for name in GENERATED):
        return True
    return (root / ".git").exists() and all(map(shutil.which, AUTOTOOLS))


def prepare(root: Path, copy: Path, programs: dict[str, str]) -> None:
    """Copy the sources, since configure refuses a tree that is already configured."""
    generates = needs_autoreconf(root)
    require(programs | (AUTOTOOLS if generates else {}))
    for name in SOURCES + ([] if generates else GENERATED):
        if (root / name).is_dir():
            shutil.copytree(root / name, copy / name, ignore=PRODUCTS)
        else:
            shutil.copy(root / name, copy / name)
    if generates:
        subprocess.run(["autoreconf", "-i"], cwd=copy, check=True)


def build_library(root: Path, copy: Path) -> Path:
    compiler = shlex.split(os.environ.get("CC") or "cc")[0]
    prepare(root, copy, {compiler: "gcc", "make": "make"})
    flags = ["--disable-static", "--disable-maintainer-mode", "--disable-dependency-tracking"]
    flags += [f"CFLAGS={os.environ.get('CFLAGS', '-O3')}"]
    flags += shlex.split(os.environ.get("PHYSSIM_CONFIGURE_FLAGS", ""))
    subprocess.run(["sh", "configure", *flags], cwd=copy, check=True)
    jobs = f"-j{os.cpu_count() or 1}"
    subprocess.run(["make", jobs, "config.h"], cwd=copy, check=True)
    subprocess.run(["make", jobs, "libphyssim.la"], cwd=copy, check=True)
    return (copy / ".libs" / LIBRARY).resolve()


def notices(root: Path) -> dict[str, str]:
    """What to include for the bundled libraries, and where."""
    folder = os.environ.get("PHYSSIM_NOTICES")
    if not folder:
        return {}
    if not any(path.is_file() for path in Path(folder).rglob("*")):
        raise SystemExit(f"PHYSSIM_NOTICES is {folder}, but there are no files in that folder")
    summary = root / "tools" / "bundled_libraries.txt"
    return {folder: "physsim/licenses/suitesparse", str(summary): "physsim/licenses/README.txt"}


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root, copy = Path(self.root), Path(self.scratch.name)
        included = build_data["force_include"]
        if self.target_name == "sdist":
            prepare(root, copy, {})
            included.update({str(copy / name): name for name in GENERATED})
        # An editable install uses the checkout's own build.
        elif version != "editable" and os.environ.get("PHYSSIM_USE_SYSTEM_LIBRARY") != "1":
            included[str(build_library(root, copy))] = f"physsim/{LIBRARY}"
            included.update(notices(root))
            build_data.update(pure_python=False, tag=f"py3-none-{PLATFORM}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
