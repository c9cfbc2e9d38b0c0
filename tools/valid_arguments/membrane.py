"""Arguments for membrane.h."""

BY_NAME = {
    "*_rate.rate": "100",
    "*_time_step.step": "0.01",
    "*_set_field.count": "nodes",
    "*_with_rim.count": "1",
    "*_with_rim.rims": "(ps_rim_t[]){{PS_RIM_ABSORBING}}",
    "*_add_mallet.exponent": "1.5",
    "*_decay_times.high_frequency": "100",
    "ps_membrane_*_at.time": "0",
    "*_throw_mallet.id": "mallet",
    "ps_membrane_*.id": "rod",
    "*put_ids": "(uint64_t[]){{rod, rod}}",
}

BY_TYPE = {}

OPTIONAL_POINTERS = ["ps_membrane_add_*.id", "*.relief", "*_add_pressure.profile"]

STUB_RESULTS = {}
