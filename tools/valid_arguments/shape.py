"""Arguments for shape.h."""

BY_NAME = {
    "ps_shape_get_lattice.shape": "lattice",
    "*_create_periodic.a_y": "0",
    "*_create_periodic.b_x": "0",
    "*_create_periodic.[ab]_?": "5",
    "*_create_polar_formula.text": '"1 + a * cos(phi)"',
    "ps_shape_create_formula*.text": '"1 - x^2 - y^2"',
    "ps_shape_*formula*.count": "1",
    "ps_shape_*formula*.names": '(const char *[]){{"a"}}',
    "ps_shape_*formula*.values": "REPEATED(0.25)",
    "*_parametric.from": "0",
    "*_parametric.to": "6.283185307179586",
    "*_spline.count": "3",
    "*_spline.points": "REPEATED(0, 0, 1, 0, 0, 1)",
    "*_bezier_path.controls": "REPEATED(0.3, -0.2, 0.6, -0.2, 1, 0, 0, 1, 0, 1, 0, 0)",
    "*_bezier_path.turns": "REPEATED(0)",
    "*_with_barrier.count": "2",
    "*_with_interface.inner": "obstacle",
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

OPTIONAL_POINTERS = ["*_detailed.gradient", "*_bezier_path.turns"]

STUB_RESULTS = {
    "ps_boundary_fn": "1 - x * x - y * y",
    "ps_curve_fn": "point[0] = cos(t), point[1] = sin(t), 0",
    "ps_gradient_fn": "gradient[0] = -2 * x, gradient[1] = -2 * y, 0",
}
