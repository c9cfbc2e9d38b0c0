"""numpy's and math's functions of single numbers, for operands that may be symbols."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ._symbol import SYMBOLS, Condition, Symbol, operand

_SAME_NAME = "sin cos tan sinh cosh tanh exp expm1 log log1p log2 log10 sqrt cbrt floor ceil sign"

# By numpy's names, and math's or scipy.special's where numpy has none.
_FORMULAS = {
    **{name: name + "({0})" for name in [*_SAME_NAME.split(), "erf", "erfc"]},
    **{f"arc{name}": f"a{name}({{0}})" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **dict.fromkeys(["absolute", "fabs"], "abs({0})"),
    **dict.fromkeys(["maximum", "fmax"], "max({0},{1})"),
    **dict.fromkeys(["minimum", "fmin"], "min({0},{1})"),
    **dict.fromkeys(["power", "float_power"], "{0}^{1}"),
    **dict.fromkeys(["deg2rad", "radians"], "{0}*(pi/180)"),
    **dict.fromkeys(["rad2deg", "degrees"], "{0}*(180/pi)"),
    "arctan2": "atan2({0},{1})",
    "hypot": "hypot({0},{1})",
    "square": "{0}*{0}",
    "reciprocal": "1/{0}",
    "exp2": "2^{0}",
    "trunc": "sign({0})*floor(abs({0}))",
    "fmod": "{0}-{1}*sign({0}/{1})*floor(abs({0}/{1}))",
    "copysign": "where({1}<0,-abs({0}),abs({0}))",
    "heaviside": "heaviside({0},{1})",
    "logaddexp": "max({0},{1})+log1p(exp(-abs({0}-{1})))",
    "expit": "1/(1+exp(min(-{0},700)))",
    "clip": "clip({0},{1},{2})",
    "where": "where({0},{1},{2})",
}

_CONDITIONS = {
    "logical_and": "({0}!=0)*({1}!=0)",
    "logical_or": "max({0}!=0,{1}!=0)",
    "logical_xor": "({0}!=0)!=({1}!=0)",
    "logical_not": "{0}==0",
}

_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "negative": operator.neg,
    "positive": operator.pos,
    "conjugate": operator.pos,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "invert": operator.invert,
}


def _from_formula(template: str, kind: type[Symbol], numeric: Any) -> Callable[..., Any]:
    def function(*values: Any) -> Any:
        tape = next((value.tape for value in values if type(value) in SYMBOLS), None)
        if tape is None:
            return np.asarray(numeric(*values))[()]
        texts = [operand(tape, value) for value in values]
        if None in texts or f"{{{len(texts) - 1}}}" not in template:
            raise TypeError(f"{numeric.__name__} cannot take these operands")
        return kind(tape, tape.define(template.format(*texts)))

    return function


def _from_operator(apply: Callable[..., Any], numeric: Any) -> Callable[..., Any]:
    def function(*values: Any) -> Any:
        if SYMBOLS.isdisjoint(map(type, values)):
            return numeric(*values)
        # One of numpy's numbers on the left would call the ufunc again.
        return apply(*[v.item() if issubclass(type(v), np.generic) else v for v in values])

    return function


def elementary(name: str, numeric: Any) -> Callable[..., Any] | None:
    """The function of this name, if there is one. It leaves plain numbers to `numeric`."""
    if name in _OPERATORS:
        return _from_operator(_OPERATORS[name], numeric)
    if name in _CONDITIONS:
        return _from_formula(_CONDITIONS[name], Condition, numeric)
    return _from_formula(_FORMULAS[name], Symbol, numeric) if name in _FORMULAS else None
