"""The package agrees with the headers, and loads only a library that suits it."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import physsim as ps
from tools.headers import read_headers
from tools.write_prototypes import FOLDER, render

PACKAGE = Path(ps.__file__).parent
HEADERS = read_headers()


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
def test_signatures_match_the_header(header):
    found = (FOLDER / f"{header.name}.json").read_text()
    assert found == render(header), "run python3 -m tools.write_prototypes"


def test_every_public_function_has_a_binding():
    source = "".join(path.read_text() for path in PACKAGE.rglob("*.py"))
    used = set(re.findall(r'(?:"|library\.|loaded\.)(ps_\w+)', source))
    for prefix in re.findall(r'_prefix = "(\w+)"', source):
        used.update(prefix + verb for verb in re.findall(r'\{self\._prefix\}(\w+)"', source))
    used.update([name.removesuffix("_detailed") for name in used])  # which does all the other does
    declared = {function.name for header in HEADERS for function in header.functions}
    assert declared - used == set()


def test_no_getattr_makes_a_type_checker_accept_any_attribute():
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name != "_tracing":  # whose classes users never see
            classes = [n for n in ast.parse(path.read_text()).body if isinstance(n, ast.ClassDef)]
            names = [getattr(member, "name", "") for node in classes for member in node.body]
            assert "__getattr__" not in names, f"put it under `if not TYPE_CHECKING` in {path}"


def test_package_and_library_have_one_version():
    assert ps.__version__ == ps.library_version()


def import_error_with(library):
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent), "PHYSSIM_LIBRARY": str(library)}
    result = subprocess.run(
        [sys.executable, "-c", "import physsim"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    return result.stderr.splitlines()[-1]


def build_library(path, text, *flags):
    source = path.with_suffix(".c")
    source.write_text(text)
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", path, *flags], check=True)
    return path


def test_a_missing_library_is_explained(tmp_path):
    message = import_error_with(tmp_path / "absent.so")
    assert f"cannot load libphyssim from {tmp_path / 'absent.so'}" in message
    assert "set PHYSSIM_LIBRARY" in message


@pytest.mark.parametrize(
    ("name", "remedy"), [("libklu.so.99", "libsuitesparse-dev"), ("libelse.so", "what it needs")]
)
def test_a_missing_dependency_is_named(tmp_path, name, remedy):
    dependency = build_library(tmp_path / name, "int needed(void) { return 0; }")
    text = "int needed(void); int ps_version_number(void) { return needed(); }"
    library = build_library(tmp_path / "other.so", text, dependency)
    dependency.unlink()
    message = import_error_with(library)
    assert name in message
    assert remedy in message


def test_a_missing_function_is_named(tmp_path):
    text = "int ps_version_number(void) { return 19900; }"
    message = import_error_with(build_library(tmp_path / "other.so", text))
    assert re.search(r"\bps_\w+.*Build it again", message)


@pytest.mark.parametrize(("number", "version"), [(900, "0.9"), (20000, "2.0")])
def test_a_library_of_another_version_is_refused(tmp_path, number, version):
    text = f"int ps_version_number(void) {{ return {number}; }}"
    library = build_library(tmp_path / "other.so", text)
    assert f"is version {version}, but physsim" in import_error_with(library)
