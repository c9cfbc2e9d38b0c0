"""Arguments for billiard.h."""

BY_NAME = {
    "*_add_hole.y": "-1",
    "ps_billiard_*.wall": "0",
    "*_to_birkhoff.particles": "REPEATED(0, -1, 0.6, 0.8)",
    "*_tangent_maps.particles": "REPEATED(0, -1, 0.6, 0.8)",
    "*_periodic_orbit.guess": "REPEATED(0, 0, 0, 1)",
    "*_periodic_orbit.period": "2",
    "*_set_dielectric.index": "1.5",
}

BY_TYPE = {"ps_polarization_t": "PS_POLARIZATION_TM"}

OPTIONAL_POINTERS = ["*_get_fates.times", "*_trace*.flags", "*_trace*.start", "*_trace*.normals"]

STUB_RESULTS = {}
