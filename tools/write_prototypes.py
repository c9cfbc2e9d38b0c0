"""Rewrites the Python package's tables of C declarations: python3 -m tools.write_prototypes"""

import json
from collections.abc import Mapping

from tools.headers import ROOT, Header, Prototype, read_headers

FOLDER = ROOT / "bindings/physsim/_prototypes"


def signatures(prototypes: list[Prototype]) -> dict[str, list[str]]:
    return {
        prototype.name: [prototype.result, *(item.type for item in prototype.parameters)]
        for prototype in prototypes
    }


def render_table(name: str, table: Mapping[str, object]) -> str:
    rows = ",".join(f'\n    "{key}": {json.dumps(value)}' for key, value in table.items())
    return f'  "{name}": {{{rows}\n  }}'


def render(header: Header) -> str:
    """JSON with one declaration on each line."""
    tables = [
        render_table("enums", header.enums),
        render_table("callbacks", signatures(header.callbacks)),
        render_table("functions", signatures(header.functions)),
    ]
    return "{\n" + ",\n".join(tables) + "\n}\n"


if __name__ == "__main__":
    for header in read_headers():
        (FOLDER / f"{header.name}.json").write_text(render(header))
