"""Arguments for billiard.h."""

BY_NAME = {
    "*_add_hole.y": "-1",
    "ps_billiard_*.wall": "0",
    "*_to_birkhoff.particles": "REPEATED(0, -1, 0.6, 0.8)",
    "*_tangent_maps.particles": "REPEATED(0, -1, 0.6, 0.8)",
}

BY_TYPE = {}

OPTIONAL_POINTERS = ["*_get_fates.times", "*_trace.flags", "*_trace*.start"]

STUB_RESULTS = {}
