"""Arguments for shape.h."""

BY_NAME = {
    "ps_shape_get_lattice.shape": "lattice",
    "*_lorentz_gas.a_y": "0",
    "*_lorentz_gas.[ab]_?": "2",
    "*.[xy]min": "-1",
    "*.[xy]max": "1",
    "*.side": "2",
    "*.sides": "5",
    "*_polygon.count": "3",
    "*_path.count": "3",
    "*.vertices": "REPEATED(0, 0, 1, 0, 0, 1)",
    "*.hessian_bound": "2",
    "ps_shape_*.first": "shape",
    "*.second": "obstacle",
    "*.obstacles": "(const ps_shape_t *[]){{obstacle, obstacle}}",
    "*_outline.tolerance": "0.01",
}

BY_TYPE = {}

OPTIONAL_POINTERS = ["*_detailed.gradient"]

STUB_RESULTS = {
    "ps_boundary_fn": "1 - x * x - y * y",
    "ps_gradient_fn": "gradient[0] = -2 * x, gradient[1] = -2 * y, 0",
}
