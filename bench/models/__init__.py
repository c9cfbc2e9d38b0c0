"""ODE models as formulas, from C."""
