"""Sweeps the Lorenz system with heyoka, in the peers' own environment.

For each line of JSON that it reads, it prints the final states of a sample of the members.
"""

import json
import math
import sys
from functools import cache

import heyoka
import numpy as np


@cache
def _integrator(batch: int, order: int) -> object:
    """The tolerance only sets the order, to ceil(1 - log(tolerance) / 2)."""
    x, y, z = heyoka.make_vars("x", "y", "z")
    system = [(x, 10 * (y - x)), (y, x * (heyoka.par[0] - z) - y), (z, x * y - 8 / 3 * z)]
    tolerance = math.exp(3 - 2 * order)
    return heyoka.taylor_adaptive_batch(system, np.zeros((3, batch)), tol=tolerance, fast_math=True)


def main() -> None:
    for line in sys.stdin:
        batch, tolerance, start, end, span, members, sample, repeats = json.loads(line)
        integrator = _integrator(batch, math.ceil(1 - math.log(tolerance) / 2))
        state, parameter, column = integrator.state, integrator.pars[0], np.array(start)[:, None]
        parameters = np.linspace(*span, members, endpoint=False)
        parameters = np.resize(parameters, (math.ceil(members / batch), batch))
        results = np.empty((len(parameters), batch, 3))
        for _ in range(repeats):
            for row, result in zip(parameters, results, strict=True):
                state[:], parameter[:] = column, row
                integrator.set_time(0.0)
                integrator.propagate_until(float(end))
                result[:] = state.T
        print(
            json.dumps(results.reshape(-1, 3)[: members : members // sample].tolist()), flush=True
        )


if __name__ == "__main__":
    main()
