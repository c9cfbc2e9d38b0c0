"""A valid C argument for each parameter of the API, in terms of tests/arguments/arguments.h."""

from fnmatch import fnmatchcase

from tools.headers import Parameter, Prototype

from . import billiard, common, membrane, ode, ode_model, shape, spectrum

_PARTS = spectrum, ode_model, shape, billiard, ode, membrane, common

# The first pattern that matches "function.parameter" gives the value.
BY_NAME = [item for part in _PARTS for item in part.BY_NAME.items()]
BY_TYPE = {name: value for part in _PARTS for name, value in part.BY_TYPE.items()}
OPTIONAL_POINTERS = [pattern for part in _PARTS for pattern in part.OPTIONAL_POINTERS]

# What a callback of each type returns, where that is not 0 or, for a double, 1.
STUB_RESULTS = {name: value for part in _PARTS for name, value in part.STUB_RESULTS.items()}


def valid_argument(function: Prototype, parameter: Parameter) -> str:
    c_type = parameter.type.removeprefix("const ")
    is_input = parameter.type.startswith("const ") or c_type in BY_TYPE or "*" not in c_type
    key = f"{function.name}.{parameter.name}"
    for pattern, value in BY_NAME:
        if is_input and fnmatchcase(key, pattern):
            return value.format(part=function.name.split("_")[1])
    if c_type.endswith("_fn"):
        return f"stub_{c_type}"
    if c_type == "double *":
        return "REPEATED(0.25)"
    return BY_TYPE.get(c_type, "REPEATED(0)" if c_type.endswith("*") else "0")


def may_be_null(function: Prototype, parameter: Parameter) -> bool:
    key = f"{function.name}.{parameter.name}"
    return any(fnmatchcase(key, pattern) for pattern in OPTIONAL_POINTERS)
