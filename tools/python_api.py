"""Records the public interface of the Python package, or checks it against a record.

python -m tools.python_api record FOLDER    with a release on the path
python -m tools.python_api check FOLDER     with the present package on the path
"""

import inspect
import json
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import physsim
import physsim.plot

# A parameter is its name, its kind and the repr of its default.
Entry = dict[str, Any]
_KINDS = inspect.Parameter
_NO_DEFAULT = repr(_KINDS.empty)
_POSITIONAL = (_KINDS.POSITIONAL_ONLY, _KINDS.POSITIONAL_OR_KEYWORD)
_VARIADIC = (_KINDS.VAR_POSITIONAL, _KINDS.VAR_KEYWORD)


def _spelled(default: Any) -> str:
    """A function goes by its name, since its repr holds an address and may name a private class."""
    return default.__name__ if inspect.isfunction(default) else repr(default).split(" at 0x")[0]


def _parameters(value: Any) -> list[tuple[str, int, str]]:
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):  # not callable, or built in
        return []
    return [(p.name, int(p.kind), _spelled(p.default)) for p in parameters]


def _describe(value: Any) -> Entry:
    return {
        "parameters": _parameters(value),
        "writable": isinstance(value, property) and value.fset is not None,
        "fields": list(getattr(value, "_fields", ())),
    }


def _public(owner: Any) -> Iterator[tuple[str, Any]]:
    for name in {*dir(owner), *getattr(owner, "__dataclass_fields__", ())}:
        if not name.startswith("_"):
            yield name, getattr(owner, name, None)


def _interface() -> dict[str, Entry]:
    entries = {}
    for module in (physsim, physsim.plot):
        for name, value in _public(module):
            entries[f"{module.__name__}.{name}"] = _describe(value)
            for member, item in _public(value) if inspect.isclass(value) else ():
                entries[f"{module.__name__}.{name}.{member}"] = _describe(item)
    return entries


def _breaks(old: Entry, new: Entry) -> Iterator[str]:
    """The ways in which a use of the old thing could fail on the new one."""
    if old["writable"] and not new["writable"]:
        yield "can no longer be assigned"
    if old["fields"] != new["fields"]:
        yield "unpacks differently"
    present = {name: (place, *rest) for place, (name, *rest) in enumerate(new["parameters"])}
    for place, (name, kind, default) in enumerate(old["parameters"]):
        if name not in present:
            yield f"lost the parameter {name}"
        elif kind in _POSITIONAL and present[name][:2] != (place, kind):
            yield f"moved the parameter {name}"
        elif default not in (_NO_DEFAULT, present[name][2]):
            yield f"changed the default of {name}"
        present.pop(name, None)
    for name, (_, kind, default) in present.items():
        if default == _NO_DEFAULT and kind not in _VARIADIC:
            yield f"requires the new parameter {name}"


def _decay(t: float, y: Any) -> Any:
    return -y


def _simulators() -> list[Any]:
    shape = physsim.Shape.stadium(1, 2) - physsim.Shape.circle(0.3)
    billiard, drum = physsim.Billiard(shape), physsim.Membrane(shape, 0.1, gravity=1)
    billiard.scatter(4)
    simulators = [billiard, drum, physsim.ODE(_decay, [1.0], lband=0, uband=0)]
    for simulator in simulators:
        simulator.advance(1.0)
    return simulators


def _states(billiard: Any, drum: Any, ode: Any) -> list[float]:
    return [*billiard.particles.flat, *drum.height.flat, *ode.state]


def record(folder: Path) -> None:
    simulators = _simulators()
    (folder / "interface.json").write_text(json.dumps(_interface()))
    (folder / "simulators.pickle").write_bytes(pickle.dumps((simulators, _states(*simulators))))


def check(folder: Path) -> None:
    present, faults = _interface(), []
    for name, old in json.loads((folder / "interface.json").read_text()).items():
        found = _breaks(old, present[name]) if name in present else ["is gone"]
        faults += [f"{name} {fault}" for fault in found]
    if faults:
        sys.exit("\n".join(faults))
    simulators, states = pickle.loads((folder / "simulators.pickle").read_bytes())
    np.testing.assert_allclose(_states(*simulators), states, rtol=0, atol=1e-15)


if __name__ == "__main__":
    {"record": record, "check": check}[sys.argv[1]](Path(sys.argv[2]))
