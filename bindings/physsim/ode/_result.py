"""What `solve_ivp` returns."""

from typing import Any

from .._arrays import FloatArray


class ODEResult(dict[str, Any]):
    """A dictionary with the fields of scipy's result, which are attributes too.

    t, y                The times, and a row for each component.
    sol                 The `DenseOutput`, or None.
    t_events, y_events  For each event, its times and a row of the state for each; or None.
    nfev, njev, nlu     Evaluations of `fun` and of the Jacobian, and factorisations.
    status              0 at the end of the span, 1 at a terminal event, -1 after a failure.
    message, success
    dy_dargs, dy_dy0    With `sensitivities`, the derivatives as [component, quantity, time].

    The attribute `step_times` holds the start and the end of every step, even with `t_eval`.
    """

    __slots__ = ("step_times",)
    step_times: FloatArray

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the result has no field {name!r}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__slots__:
            object.__setattr__(self, name, value)
        else:
            self[name] = value

    def __dir__(self) -> list[str]:
        return [*self, *self.__slots__]

    def __repr__(self) -> str:
        return "\n".join(
            f"{name:>8}: " + str(value).replace("\n", "\n" + " " * 10)
            for name, value in self.items()
        )
