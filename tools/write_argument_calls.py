"""Prints the C table of calls for tests/arguments: each function, with each bad argument."""

import json
from collections.abc import Iterator

from tools.headers import Parameter, Prototype, read_headers
from tools.valid_arguments import STUB_RESULTS, may_be_null, valid_argument

HEADERS = read_headers()
ENUMS = {name for header in HEADERS for name in header.enums}
CALLBACKS = {item.name: item for header in HEADERS for item in header.callbacks}

REALS = ["INFINITY", "-INFINITY", "0.0", "-1.0", "1e308", "-1e308", "5e-324"]
INTEGERS = ["0", "-1", "INT64_MAX", "INT64_MIN", "INT64_C(1) << 61"]


def bad_arguments(function: Prototype, parameter: Parameter) -> Iterator[tuple[str, str]]:
    """Pairs of a C expression and its outcome."""
    if parameter.type.endswith("*") or parameter.type in CALLBACKS:
        yield "NULL", "RETURNS" if may_be_null(function, parameter) else "IS_REFUSED"
        if parameter.type == "const double *":
            valid = valid_argument(function, parameter)
            yield f"spoiled({valid}, NAN)", "IS_REFUSED"
            yield from ((f"spoiled({valid}, {value})", "RETURNS") for value in REALS)
    elif parameter.type == "double":
        yield "NAN", "IS_REFUSED"
        yield from ((value, "RETURNS") for value in REALS)
    elif parameter.type in ENUMS:
        yield from ((value, "IS_REFUSED") for value in ["-1", "1000"])
    else:
        yield from ((f"({parameter.type})({value})", "RETURNS") for value in INTEGERS)


def calls(function: Prototype) -> Iterator[tuple[str, list[str], str]]:
    valid = [valid_argument(function, parameter) for parameter in function.parameters]
    yield function.name, valid, "SUCCEEDS"
    for index, parameter in enumerate(function.parameters):
        for value, outcome in bad_arguments(function, parameter):
            yield (
                f"{function.name} with {parameter.name} = {value}",
                [*valid[:index], value, *valid[index + 1 :]],
                outcome if function.result == "ps_status_t" else "RETURNS",
            )


def callback_stub(callback: Prototype) -> str:
    parameters = ", ".join(f"{item.type} {item.name}" for item in callback.parameters)
    value = STUB_RESULTS.get(callback.name, "1" if callback.result == "double" else "0")
    return f"static {callback.result} stub_{callback.name}({parameters}) {{ return {value}; }}"


def main() -> None:
    print('#include "arguments/arguments.h"')
    print("\n".join(map(callback_stub, CALLBACKS.values())))
    rows = []
    for function in (function for header in HEADERS for function in header.functions):
        for text, arguments, outcome in calls(function):
            call = f"{function.name}({', '.join(arguments)})"
            result = call if function.result == "ps_status_t" else f"(void){call}, PS_OK"
            print(f"static ps_status_t call_{len(rows)}(void) {{ return {result}; }}")
            rows.append(f"{{{json.dumps(text)}, call_{len(rows)}, {outcome}}},")
    print("const call_t calls[] = {", *rows, "};", sep="\n")
    print(f"const size_t call_count = {len(rows)};")


if __name__ == "__main__":
    main()
