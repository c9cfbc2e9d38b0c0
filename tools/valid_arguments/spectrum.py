"""Arguments for spectrum.h."""

BY_NAME = {
    "ps_spectrum_add_mirror.angle": "0",
    "ps_spectrum_find_between.high": "9",
    "ps_spectrum_find_lowest.count": "1",
    "ps_spectrum_get_eigenfunction.index": "0",
}

BY_TYPE = {"ps_spectrum_t *": "spectrum"}

OPTIONAL_POINTERS = ["ps_spectrum_get_levels.errors"]

STUB_RESULTS = {}
