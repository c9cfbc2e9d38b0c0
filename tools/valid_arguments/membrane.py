"""Arguments for membrane.h."""

BY_NAME = {
    "*_rate.rate": "100",
    "*_time_step.step": "0.01",
    "*_set_field.count": "nodes",
    "ps_membrane_*.id": "rod",
    "*put_ids": "(uint64_t[]){{rod, rod}}",
}

BY_TYPE = {}

OPTIONAL_POINTERS = ["ps_membrane_add_*.id", "*.relief", "*_add_pressure.profile"]

STUB_RESULTS = {}
