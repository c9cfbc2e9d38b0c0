"""What is compared with what, and the targets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..comparison import Comparison, Row
from ..ode import compiled_solvers
from ..ode.calibration import at_digits
from ..ode.cases import PLEIADES, STIFF, Case
from . import gradients, solves, sweeps

_CALLBACKS, _FIRST_CALL = "C callbacks", "first call"
_TINY_DIGITS = 2


def _text(case: Case, tiny: bool) -> Iterator[Comparison]:
    digits, rung = (_TINY_DIGITS, case.tiny_rung) if tiny else (7, None)
    callbacks = replace(compiled_solvers.ours()[0], name=_CALLBACKS)
    lines = {
        "": ([solves.ours(), callbacks, solves.ours(_FIRST_CALL, afresh=True)], 1.15),
        ", interpreted": ([solves.ours(jit=False), callbacks], 4 if case is PLEIADES else 1.6),
    }
    for way, (solvers, target) in lines.items():
        contenders = [at_digits(solver, case, digits, rung) for solver in solvers]
        work = f"{case.name}, {digits} digits{way}"
        yield Comparison(work, contenders, beside=(_CALLBACKS,), at_most=target)


def _sweep(sweep: sweeps.Sweep, tiny: bool) -> Iterator[Comparison]:
    sweep = sweep.sample() if tiny else sweep
    for digits, target in [(4, 5)] if tiny else [(4, 5), (7, 4)]:
        solvers = sweeps.LANES, sweeps.CALLBACKS
        contenders = [sweeps.at_digits(solver, sweep, digits) for solver in solvers]
        work = f"{sweep.name}, {digits} digits"
        yield Comparison(work, contenders, beside=(_CALLBACKS,), at_least=target)


def _beside_heyoka(tiny: bool) -> Iterator[Comparison]:
    sweep, digits = (sweeps.LORENZ.sample(), _TINY_DIGITS) if tiny else (sweeps.LORENZ, 8)
    solvers = [sweeps.LANES, *sweeps.heyoka()[: 1 if tiny else None]]
    contenders = [sweeps.at_digits(solver, sweep, digits) for solver in solvers]
    yield Comparison(f"lorenz, {digits} digits", contenders, beside=("heyoka",), at_least=2)


def _gradients(case: Case, tiny: bool) -> Iterator[Comparison]:
    digits, rung = (_TINY_DIGITS, case.tiny_rung) if tiny else (5, None)
    first_call = solves.ours(_FIRST_CALL, afresh=True, gradients=True)
    solvers = [solves.ours(gradients=True), *gradients.cvodes(), first_call]
    contenders = [at_digits(solver, case, digits, rung) for solver in solvers]
    yield Comparison(f"{case.name}, {digits} digits", contenders, beside=("CVODES",), at_least=3)


ROWS: dict[str, Row] = {
    **{f"models/text/{case.name}": partial(_text, case) for case in [*STIFF, PLEIADES]},
    **{f"models/sweeps/{sweep.name}": partial(_sweep, sweep) for sweep in sweeps.SWEEPS},
    "models/sweeps/heyoka": _beside_heyoka,
    **{f"models/gradients/{case.name}": partial(_gradients, case) for case in gradients.CASES},
}

TABLES = {
    "models/text": "Models as text, from C",
    "models/sweeps": "Sweeps of 10,000 members, on one core",
    "models/gradients": "Derivatives by all rate constants",
}
