"""Arguments for ode_model.h."""

_MODEL_CALLS = ["*_parameters", "*_name", "*_formula_event", "*_evaluate"]

BY_NAME = {
    **{f"ps_ode{name}.ode": "model" for name in _MODEL_CALLS},
    "ps_ode_create_formula.text": "\"param a = 1, b = 2; x' = -a*x; y' = -b*y\"",
    "ps_ode_add_formula_event.text": '"x - a"',
    "ps_ode_*_name.index": "1",
    "ps_ode_create_sensitivity.chosen": "(size_t[]){{1, 0}}",
}

BY_TYPE = {}

OPTIONAL_POINTERS = [
    "*_create_batch.jacobian",
    "*_sweep_parameters.parameters",
    "*_sensitivity.chosen",
]

STUB_RESULTS = {}
