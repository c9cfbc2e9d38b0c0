"""Checks that the files of lib/ depend on each other in one direction only.

A module is a source with its header. It depends on those that it includes, and on those whose
symbols its object file uses, so build first.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LIB = Path("lib")
MOST_MODULES = 16  # in one folder

# What each layer may use, besides itself and core.
LAYERS = {
    "core": "",
    "simd": "",
    "geometry": "simd",
    "linalg": "simd",
    "formula": "simd",
    "shape": "simd geometry formula",
    "billiard": "simd geometry shape",
    "membrane": "simd geometry shape linalg",
    "spectrum": "simd geometry shape linalg",
    "ode": "simd linalg formula",
}

# All that the other layers see of a shape.
SHAPE_QUERIES = re.compile(r"shape/(query/.*|raycast/(cast|landing)|limits|retain)")


def _module(path: Path) -> str:
    return path.relative_to(LIB).with_suffix("").as_posix()


def _includes() -> dict[str, set[str]]:
    graph: dict[str, set[str]] = defaultdict(set)
    for path in LIB.rglob("*.[ch]"):
        graph[_module(path)].update(re.findall(r'#include "(.*)\.h"', path.read_text()))
    return graph


def _links() -> dict[str, set[str]]:
    owners, users = {}, []
    for source in LIB.rglob("*.c"):
        listing = subprocess.check_output(["nm", "-gP", source.with_suffix(".o")], text=True)
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                users.append((_module(source), symbol))
            else:
                owners[symbol] = _module(source)
    graph: dict[str, set[str]] = defaultdict(set)
    for module, symbol in users:
        graph[module].add(owners.get(symbol, module))
    return graph


def _may_include(module: str, other: str) -> bool:
    layer, used = module.split("/")[0], other.split("/")[0]
    if used == "shape" != layer and not SHAPE_QUERIES.fullmatch(other):
        return False
    return used in (layer, "core", *LAYERS[layer].split())


def main() -> None:
    includes, links = _includes(), _links()
    faults = [
        f"{module} must not include {other}.h"
        for module, others in includes.items()
        for other in others
        if not _may_include(module, other)
    ]
    folders = Counter(Path(module).parent for module in includes)
    faults += [
        f"{name} has {count} modules" for name, count in folders.items() if count > MOST_MODULES
    ]
    try:
        graph = {module: (others | links[module]) - {module} for module, others in includes.items()}
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        faults.append(f"a cycle: {' <- '.join(error.args[1])}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
