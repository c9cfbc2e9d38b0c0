"""Arguments for ode_model.h."""

BY_NAME = {}

BY_TYPE = {}

OPTIONAL_POINTERS = []

STUB_RESULTS = {}
