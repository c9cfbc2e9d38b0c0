"""Builds the C library for a wheel, and generates configure for an sdist.

With PHYSSIM_USE_SYSTEM_LIBRARY=1 the wheel is pure Python and loads the system's library.
PHYSSIM_CONFIGURE_FLAGS is passed to configure.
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

MACOS = sys.platform == "darwin"
LIBRARY = "libphyssim.1.dylib" if MACOS else "libphyssim.so.1"

# Each program, and the package that has it.
AUTOTOOLS = {
    "autoreconf": "autoconf",
    "automake": "automake",
    "glibtoolize" if MACOS else "libtoolize": "libtool",
    "pkg-config": "pkg-config",
}


def require(programs: dict[str, str]) -> None:
    missing = {name: package for name, package in programs.items() if not shutil.which(name)}
    if missing:
        raise SystemExit(
            f"physsim cannot be built without {', '.join(missing)}. "
            f"On Debian: apt-get install {' '.join(missing.values())}"
        )


def prepare(root: Path, copy: Path, programs: dict[str, str]) -> None:
    """Copy the sources, since configure refuses a tree that is already configured."""
    from_sdist = (root / "PKG-INFO").exists()
    require(programs | ({} if from_sdist else AUTOTOOLS))
    for name in SOURCES + (GENERATED if from_sdist else []):
        if (root / name).is_dir():
            shutil.copytree(root / name, copy / name, ignore=PRODUCTS)
        else:
            shutil.copy(root / name, copy / name)
    if not from_sdist:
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
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
