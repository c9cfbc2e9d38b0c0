"""Arguments for any header."""

BY_NAME = {
    "*_restore.size": "saved_{part}.size",
    "*_restore.buffer": "saved_{part}.bytes",
    "*_save.capacity": "ROOM",
    "*capacity": "1000",
    "*.user": "NULL",
    "ps_has_feature.name": '"klu"',
    "*.bounds": "REPEATED(-1, -1, 1, 1)",
    "ps_*.first": "0",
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

OPTIONAL_POINTERS = ["*_destroy.*", "*.user", "*.progress", "*.walls", "*done"]

STUB_RESULTS = {}
