"""Checks the man pages against the headers, and extracts their examples.

python3 -m tools.manual FOLDER  reports what is wrong, and writes the examples into FOLDER
"""

import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.headers import ROOT, Prototype, parse_prototype, read_headers

REQUIRED_SECTIONS = ["SYNOPSIS", "DESCRIPTION", "THREAD SAFETY", "EXAMPLES", "ERRORS", "HISTORY"]
ESCAPES = {r"\&": "", r"\-": "-", r"\(aq": "'", r"\(dq": '"', r"\e": "\\"}


def sections(page: Path) -> dict[str, str]:
    parts = re.split(r"^\.Sh (.*)\n", page.read_text().replace("\\\n", ""), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def names(page: Path) -> list[str]:
    return re.findall(r"^\.Nm (\S+)", sections(page)["NAME"], re.MULTILINE)


def synopsis(page: Path) -> Iterator[Prototype]:
    """The functions declared with .Ft and either .Fn or .Fo, .Fa and .Fc."""
    result, words = "", []
    for line in sections(page).get("SYNOPSIS", "").splitlines():
        macro, *arguments = shlex.split(line) if line.startswith(".F") else [""]
        if macro == ".Ft":
            result, words = " ".join(arguments), []
        elif macro in (".Fn", ".Fo", ".Fa"):
            words += arguments
        if macro in (".Fn", ".Fc") and not result.startswith("typedef"):
            yield parse_prototype(result, words[0], ",".join(words[1:]))


def releases() -> dict[str, str]:
    """The release that first exported each function, from the nodes of the version script."""
    script = (ROOT / "lib/libphyssim.map").read_text()
    return {
        name: f"{version}.0"
        for version, body in re.findall(
            r"^PHYSSIM_([\d.]+) \{(.*?)\}", script, re.DOTALL | re.MULTILINE
        )
        for name in re.findall(r"\bps_\w+", body)
    }


def history(page: Path) -> dict[str, str]:
    """The release that HISTORY gives each function: by name, or in a sentence about the rest."""
    text = sections(page).get("HISTORY", "")
    named: dict[str, str] = {}
    rest: dict[str, str] = {}
    for subject, version in re.findall(
        r"(.*?)first appeared in libphyssim (\S+)\.\n", text, re.DOTALL
    ):
        named |= dict.fromkeys(re.findall(r"^\.Fn (\w+)", subject, re.MULTILINE), version)
        if "function" in subject:
            rest = dict.fromkeys(names(page), version)
    return rest | named


def formula_problems() -> Iterator[str]:
    table = (ROOT / "lib/formula/text/functions.c").read_text()
    listed = re.findall(r"\w+", sections(ROOT / "man/physsim-formula.7")["DESCRIPTION"])
    for name in re.findall(r'\{"(\w+)", \d', table):
        if name not in listed:
            yield f"physsim-formula.7 lacks the function {name}"


def page_problems(page: Path, declared: dict[str, Prototype]) -> Iterator[str]:
    yield from (
        f"has no {name} section" for name in REQUIRED_SECTIONS if name not in sections(page)
    )
    shown = {prototype.name: prototype for prototype in synopsis(page)}
    for name in sorted({*shown, *(name for name in names(page) if name in declared)}):
        if name not in names(page) or name not in shown:
            yield f"must have {name} in both NAME and SYNOPSIS"
        elif shown[name] != declared.get(name):
            yield f"declares {name} differently from the headers"
    for name, version in releases().items():
        if name in shown and history(page).get(name) != version:
            yield f"must say in HISTORY that {name} first appeared in libphyssim {version}"
    if not any(programs(page)):
        yield "has no example program"


def problems() -> Iterator[str]:
    headers = read_headers()
    declared = {function.name: function for header in headers for function in header.functions}
    pages = sorted(ROOT.glob("man/*.[357]"))
    entries = [(name, page.suffix[1:]) for page in pages for name in names(page)]
    for name in declared:
        if entries.count((name, "3")) != 1:
            yield f"{name} is in the NAME of {entries.count((name, '3'))} pages"
    text = "".join(page.read_text() for page in pages)
    for members in (members for header in headers for members in header.enums.values()):
        yield from (f"{name} is in no page" for name in members if name not in text)
    yield from formula_problems()
    for page in pages:
        if page.stem not in names(page):
            yield f"{page.name} lacks its own name in NAME"
        if page.suffix == ".3":
            yield from (f"{page.name} {problem}" for problem in page_problems(page, declared))
        for link in re.findall(r"\bXr ((?:ps_|physsim)\S*) (\d)", page.read_text()):
            if link not in entries:
                yield f"{page.name} refers to {link[0]}({link[1]}), which does not exist"


def programs(page: Path) -> Iterator[str]:
    blocks = re.findall(
        r"^\.Bd -literal.*?\n(.*?)^\.Ed", page.read_text(), re.DOTALL | re.MULTILINE
    )
    pattern = "|".join(map(re.escape, ESCAPES))
    for block in blocks:
        if "int main(" in block:
            yield re.sub(pattern, lambda match: ESCAPES[match[0]], block)


def write_examples(folder: Path) -> None:
    """One file for each C program."""
    folder.mkdir(parents=True, exist_ok=True)
    for page in ROOT.glob("man/*.[357]"):
        for index, program in enumerate(programs(page)):
            (folder / f"{page.stem}-{index}.c").write_text(program)


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]))
    sys.exit("\n".join(problems()) or 0)
