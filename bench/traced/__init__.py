"""Python functions that are traced into formulas."""
