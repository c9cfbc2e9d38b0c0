"""The command line."""

import argparse
import os
import sys

# Threads are asked for where a row wants them, and an idle BLAS must not spin beside them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import physsim

from . import report, results, timing
from .catalogue import ROWS, rows_under
from .comparison import Comparison, WrongAnswerError


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m bench", description="Time libphyssim and its peers."
    )
    parser.add_argument(
        "names", nargs="*", help="rows or groups, such as ode or ode/stiff/hires (default: all)"
    )
    modes = parser.add_mutually_exclusive_group()
    for option, meaning in {
        "--list": "print the names of the rows",
        "--prepare": "compile, find tolerances and check answers, but time nothing",
        "--profile": "run only libphyssim, for two seconds a line",
        "--tiny": "run everything at a tiny size, to test the benchmark itself",
        "--show": "print the latest measurements",
        "--write": "put the latest measurements into docs/performance.md, with plots",
    }.items():
        modes.add_argument(option, action="store_true", help=meaning)
    options = parser.parse_args()
    for name in options.names:
        if not rows_under(name):
            parser.error(f"no row is named {name}: see --list")
    return options


def _measure(comparison: Comparison, tiny: bool) -> Comparison:
    effort = timing.ONCE if tiny else timing.effort_for(comparison)
    timing.alternate(comparison.contenders, effort)
    if comparison.has_target:  # a plot shows every setting
        comparison.contenders = timing.best_settings(comparison.contenders)
    return results.figures_only(comparison)


def _run(row: str, options: argparse.Namespace) -> list[Comparison]:
    if options.prepare or options.profile:
        for comparison in ROWS[row](False):
            if options.profile:
                timing.keep_busy(comparison.contenders[0], seconds=2)
        return []
    if options.tiny:
        return [_measure(comparison, tiny=True) for comparison in ROWS[row](True)]
    results.forget(row)  # so that a failure leaves no stale figures
    measured = [_measure(comparison, tiny=False) for comparison in ROWS[row](False)]
    results.save(row, measured)
    return measured


def _run_all(rows: list[str], options: argparse.Namespace) -> int:
    measured, failures = {}, 0
    for row in rows:
        if sys.stderr.isatty():
            print(row, file=sys.stderr)
        try:
            measured[row] = _run(row, options)
        except (WrongAnswerError, physsim.Error) as error:
            print(f"{row} FAILED: {error}", file=sys.stderr)
            failures += 1
    tables = report.tables(measured)
    if options.tiny:
        print(f"{len(measured)} of {len(rows)} rows gave right answers at a tiny size.")
    elif tables:
        print(tables)
    return 1 if failures else 0


def main() -> int:
    options = _parse()
    rows = list(dict.fromkeys(row for name in options.names for row in rows_under(name)) or ROWS)
    if options.list:
        print(*rows, sep="\n")
    elif options.show:
        print(report.tables({row: results.load(row) for row in rows}))
    elif options.write:
        return report.write_manual()
    else:
        return _run_all(rows, options)
    return 0


if __name__ == "__main__":
    sys.exit(main())
