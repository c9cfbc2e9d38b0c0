"""Arguments for ode.h."""

BY_NAME = {
    "*.users": "NULL",
    "*_force_jacobian.ode": "second_order",
    "*_constant_jacobian.count": "4",
    "*_banded.[lu]*": "1",
    "ps_ode_*.row_starts": "(size_t[]){{0, 1, 2}}",
    "ps_ode_*.co[lm]*s": "(size_t[]){{0, 1}}",
    "ps_ode_set_index.index": "(size_t[]){{1, 1}}",
    "*_interpolate.time": "0",
}

BY_TYPE = {}

OPTIONAL_POINTERS = [
    "*_jacobian.jacobian",
    "*.time_derivative",
    "*_jacobian_product.product",
    "*_preconditioner.setup",
    "*_check_jacobian.[rce]*",
    "*_take_events.events",
    "*_take_events.times",
    "*_take_events.states",
    "*.step_times",
    "*.step_states",
    "*.interpolants",
    "*.users",
    "*.ends",
]

STUB_RESULTS = {"ps_ode_rhs_fn": "dydt[0] = dydt[1] = 0"}
