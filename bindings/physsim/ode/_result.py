"""What `solve_ivp` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .._arrays import FloatArray


class ODEResult(dict[str, Any]):
    """The result of `solve_ivp`: a dict with scipy's fields, which are attributes too.

    Attributes:
        t: The output times.
        y: A row for each component, and a column for each time.
        sol: The `DenseOutput`, or None if it was not asked for.
        t_events: For each event, the times at which it occurred. None if there are no events.
        y_events: For each event, a row of the state for each of those times.
        nfev: The number of evaluations of `fun`.
        njev: The number of evaluations of the Jacobian.
        nlu: The number of LU factorisations.
        status: 0 at the end of the span, 1 at a terminal event, and -1 after a failure.
        message: Why the integration ended.
        success: Whether `status` is 0 or 1.
        dy_dargs: With `sensitivities`, the derivatives as [component, number in args, time], or
            None.
        dy_dy0: With `sensitivities`, the derivatives as [component, component of y0, time], or
            None.
        step_times: The start and the end of every step, even with `t_eval`. It is not a key of the
            dict.
    """

    __slots__ = ("step_times",)

    t: FloatArray
    y: NDArray[Any]
    sol: Any
    t_events: Any
    y_events: Any
    nfev: int
    njev: int
    nlu: int
    status: int
    message: str
    success: bool
    dy_dargs: Any
    dy_dy0: Any
    step_times: FloatArray

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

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
