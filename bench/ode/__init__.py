"""The ODE rows."""
