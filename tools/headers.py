"""Reads the declarations out of the public headers. As a script, lists the functions."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str


@dataclass(frozen=True)
class Prototype:
    name: str
    result: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Header:
    name: str
    functions: list[Prototype]
    callbacks: list[Prototype]
    enums: dict[str, dict[str, int]]


def normalise_type(text: str) -> str:
    """Spell a type as in "const double *" or "void *const *"."""
    return " ".join(text.replace("*", " *").split()).replace("* *", "**")


def parse_parameter(text: str) -> Parameter:
    match = re.fullmatch(r"(.*[\s*])(\w+)(\[\w*\])?", text.strip(), re.DOTALL)
    if not match:
        raise ValueError(f"cannot read the parameter {text!r}")
    return Parameter(normalise_type(match[1] + ("*" if match[3] else "")), match[2])


def parse_prototype(result: str, name: str, parameters: str) -> Prototype:
    items = [] if parameters.strip() == "void" else parameters.split(",")
    return Prototype(name, normalise_type(result), tuple(map(parse_parameter, items)))


def read_header(path: Path) -> Header:
    text = re.sub(r"/\*.*?\*/|^#[^\n]*", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)
    functions = re.findall(r"PS_API\s+([\w\s*]+?)\b(ps_\w+)\s*\(([^)]*)\)\s*;", text)
    if len(functions) != text.count("PS_API"):
        raise ValueError(f"{path} has a declaration that cannot be read")
    callbacks = re.findall(r"typedef\s+([\w\s*]+?)\(\*(ps_\w+)\)\s*\(([^)]*)\)\s*;", text)
    enums = {
        name: {key: int(value) for key, value in re.findall(r"(\w+)\s*=\s*(-?\d+)", body)}
        for body, name in re.findall(r"typedef\s+enum\s*\w*\s*\{([^}]*)\}\s*(\w+)", text)
    }
    return Header(
        path.stem,
        [parse_prototype(*parts) for parts in functions],
        [parse_prototype(*parts) for parts in callbacks],
        enums,
    )


def read_headers() -> list[Header]:
    paths = sorted((ROOT / "include/physsim").glob("*.h"))
    return [read_header(path) for path in paths if path.stem != "physsim"]


if __name__ == "__main__":
    print("\n".join(item.name for header in read_headers() for item in header.functions))
