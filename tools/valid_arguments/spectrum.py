"""Arguments for spectrum.h."""

BY_NAME = {}

BY_TYPE = {}

OPTIONAL_POINTERS = []

STUB_RESULTS = {}
