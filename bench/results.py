"""Keeps each row's latest measurements, so that rows can be run one at a time."""

import json
from dataclasses import asdict, replace

from .comparison import Comparison, Contender
from .paths import WORK

_FOLDER = WORK / "results"


def save(row: str, comparisons: list[Comparison]) -> None:
    path = _FOLDER / f"{row}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([asdict(comparison) for comparison in comparisons]))


def forget(row: str) -> None:
    (_FOLDER / f"{row}.json").unlink(missing_ok=True)


def load(row: str) -> list[Comparison]:
    """Empty if the row has not been measured."""
    path = _FOLDER / f"{row}.json"
    records = json.loads(path.read_text()) if path.exists() else []
    return [
        Comparison(**record | {"contenders": [Contender(**each) for each in record["contenders"]]})
        for record in records
    ]


def figures_only(comparison: Comparison) -> Comparison:
    """A copy that does not keep the contenders' simulators alive."""
    contenders = [replace(contender, run=None) for contender in comparison.contenders]
    return replace(comparison, contenders=contenders)
