"""A valid C argument for each parameter of the API, in terms of tests/arguments/arguments.h."""

from fnmatch import fnmatchcase

from tools.headers import Parameter, Prototype

# The first pattern that matches "function.parameter" gives the value.
BY_NAME = {
    "*_restore.size": "saved_{part}.size",
    "*_restore.buffer": "saved_{part}.bytes",
    "*_save.capacity": "ROOM",
    "*capacity": "1000",
    "*.user": "NULL",
    "*.users": "NULL",
    "ps_has_feature.name": '"klu"',
    "ps_shape_get_lattice.shape": "lattice",
    "*_lorentz_gas.a_y": "0",
    "*_lorentz_gas.[ab]_?": "2",
    "*.[xy]min": "-1",
    "*.[xy]max": "1",
    "*.side": "2",
    "*.sides": "5",
    "*_polygon.count": "3",
    "*_path.count": "3",
    "*.vertices": "REPEATED(0, 0, 1, 0, 0, 1)",
    "*.bounds": "REPEATED(-1, -1, 1, 1)",
    "*.hessian_bound": "2",
    "ps_shape_*.first": "shape",
    "*.second": "obstacle",
    "*.obstacles": "(const ps_shape_t *[]){{obstacle, obstacle}}",
    "*_outline.tolerance": "0.01",
    "*_add_hole.y": "-1",
    "ps_billiard_*.wall": "0",
    "ps_*.first": "0",
    "*_to_birkhoff.particles": "REPEATED(0, -1, 0.6, 0.8)",
    "*_tangent_maps.particles": "REPEATED(0, -1, 0.6, 0.8)",
    "*_force_jacobian.ode": "second_order",
    "*_constant_jacobian.count": "4",
    "*_banded.[lu]*": "1",
    "ps_ode_*.row_starts": "(size_t[]){{0, 1, 2}}",
    "ps_ode_*.co[lm]*s": "(size_t[]){{0, 1}}",
    "*_interpolate.time": "0",
    "*_rate.rate": "100",
    "*_time_step.step": "0.01",
    "*_set_field.count": "nodes",
    "ps_membrane_*.id": "rod",
    "*put_ids": "(uint64_t[]){{rod, rod}}",
}

BY_TYPE = {
    "ps_shape_t *": "shape",
    "ps_billiard_t *": "billiard",
    "ps_survey_t *": "survey",
    "ps_ode_t *": "ode",
    "ps_membrane_t *": "membrane",
    "double": "0.25",
    "size_t": "2",
    "uint64_t": "2",
}

OPTIONAL_POINTERS = [
    "*_destroy.*",
    "*.user",
    "*.progress",
    "*.walls",
    "*_detailed.gradient",
    "*_get_fates.times",
    "*_trace.flags",
    "*_trace*.start",
    "*_jacobian.jacobian",
    "*.time_derivative",
    "*_check_jacobian.[rce]*",
    "*_take_events.events",
    "*_take_events.times",
    "*_take_events.states",
    "*done",
    "*.step_times",
    "*.step_states",
    "*.interpolants",
    "*.users",
    "*.ends",
    "ps_membrane_add_*.id",
    "*.relief",
    "*_add_pressure.profile",
]


def valid_argument(function: Prototype, parameter: Parameter) -> str:
    c_type = parameter.type.removeprefix("const ")
    is_input = parameter.type.startswith("const ") or c_type in BY_TYPE or "*" not in c_type
    key = f"{function.name}.{parameter.name}"
    for pattern, value in BY_NAME.items():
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
