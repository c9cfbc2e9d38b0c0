"""A number whose value is not known yet, and that writes down what is done with it."""

import math
import numbers
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ._tape import Tape

_NUMBERS = (float, int, np.floating, np.integer, np.bool_)

BRANCH = (
    "it branches on a value that changes during the run; write np.where(condition, a, b), "
    "np.maximum or np.minimum in place of the branch, and & or | in place of `and` or `or`"
)
_CONVERSION = (
    "it needs the value of a number that changes during the run; use numpy's or math's elementary "
    "functions on it, and store it only in arrays that the function itself makes"
)


def literal(number: Any) -> str:
    value = float(number)
    if value >= 0 and value != math.inf:
        return repr(value)
    if math.isfinite(value):
        return f"({value!r})"
    return "(0/0)" if math.isnan(value) else "(1/0)" if value > 0 else "(-1/0)"


def operand(tape: Tape, value: Any) -> str | None:
    """The text for a symbol or a real number, or None for anything else."""
    if type(value) in SYMBOLS:
        if value.tape is not tape:
            tape.refuse("it uses a value that it has kept from an earlier call")
        return value.name  # type: ignore[no-any-return]
    return literal(value) if isinstance(value, _NUMBERS) else None


def _binary(template: str, gives_condition: bool = False) -> Callable[["Symbol", Any], Any]:
    """An operator, where {0} is the symbol and {1} the other operand."""
    fill = template.format

    def method(self: "Symbol", other: Any) -> Any:
        tape = self.tape
        text: str | None
        if type(other) is Symbol and other.tape is tape:
            text = other.name
        elif type(other) is float and 0 < other < math.inf:  # as `operand` would, in less time
            text = repr(other)
        elif (text := operand(tape, other)) is None:
            return NotImplemented
        kind = Condition if gives_condition else Symbol
        return kind(tape, tape.define(fill(self.name, text)))

    return method


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def method(self: "Symbol", *_: Any) -> NoReturn:
        self.tape.refuse(reason, self.name)

    return method


class Symbol:
    """`_array` adds numpy's protocols to this class."""

    __slots__ = ("name", "tape")
    shape, ndim, size, imag = (), 0, 1, 0.0

    def __init__(self, tape: Tape, name: str) -> None:
        self.tape, self.name = tape, name

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # so that isinstance() answers as it will for the real numbers
        return float

    __add__, __radd__ = _binary("{0}+{1}"), _binary("{1}+{0}")
    __sub__, __rsub__ = _binary("{0}-{1}"), _binary("{1}-{0}")
    __mul__, __rmul__ = _binary("{0}*{1}"), _binary("{1}*{0}")
    __truediv__, __rtruediv__ = _binary("{0}/{1}"), _binary("{1}/{0}")
    __pow__, __rpow__ = _binary("{0}^{1}"), _binary("{1}^{0}")
    __floordiv__, __rfloordiv__ = _binary("floor({0}/{1})"), _binary("floor({1}/{0})")
    __mod__, __rmod__ = _binary("mod({0},{1})"), _binary("mod({1},{0})")
    __lt__, __le__ = _binary("{0}<{1}", True), _binary("{0}<={1}", True)
    __gt__, __ge__ = _binary("{0}>{1}", True), _binary("{0}>={1}", True)
    __eq__, __ne__ = _binary("{0}=={1}", True), _binary("{0}!={1}", True)

    __bool__ = _refusal(BRANCH)
    __float__ = __int__ = __index__ = __complex__ = __round__ = _refusal(_CONVERSION)
    __hash__ = __trunc__ = __floor__ = __ceil__ = _refusal(_CONVERSION)

    def __neg__(self) -> "Symbol":
        return Symbol(self.tape, self.tape.define(f"-{self.name}"))

    def __abs__(self) -> "Symbol":
        return Symbol(self.tape, self.tape.define(f"abs({self.name})"))

    def __pos__(self, *_: Any) -> "Symbol":
        return self

    __copy__ = __deepcopy__ = conjugate = copy = item = __pos__
    real = property(__pos__)

    def astype(self, dtype: Any) -> "Symbol":
        if np.dtype(dtype) != float and not (type(self) is Condition and np.dtype(dtype) == int):
            self.tape.refuse(_CONVERSION, self.name)
        return Symbol(self.tape, self.name)

    def __repr__(self) -> str:
        return f"<traced {self.name}>"


class Condition(Symbol):
    """The result of a comparison, which counts as 1 or 0."""

    __slots__ = ()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return np.bool_

    __and__ = __rand__ = _binary("{0}*{1}", True)
    __or__ = __ror__ = _binary("max({0},{1})", True)
    __xor__ = __rxor__ = _binary("{0}!={1}", True)

    def __invert__(self) -> "Condition":
        return Condition(self.tape, self.tape.define(f"1-{self.name}"))

    def _add(self, other: Any) -> Any:
        if isinstance(other, bool | np.bool_):  # Python's True + True is 2, and numpy's is True
            self.tape.refuse("it adds two comparisons; write a | b, or 1.0 * a + 1.0 * b")
        return Symbol.__add__(self, other)

    def _multiply(self, other: Any) -> Any:
        both = isinstance(other, bool | np.bool_)
        return self & other if both else Symbol.__mul__(self, other)

    __add__ = __radd__ = _add
    __mul__ = __rmul__ = _multiply


SYMBOLS = frozenset({Symbol, Condition})
numbers.Real.register(Symbol)
