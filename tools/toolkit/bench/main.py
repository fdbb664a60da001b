"""Times rowdiff beside its peers on generated tables, and checks every answer against the truth.

Prints a Markdown table. A failure or a wrong answer is exit status 2; a missed target is only shown.
"""

import argparse
import datetime
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ..servers import ServerError, exit_on_signals
from . import chart, duckdb, results
from .contests import EXPORT_AND_JOIN, Arena
from .databases import Databases
from .results import Result
from .tables import Store
from .targets import Measured
from .timing import BenchError, time_contest
from .workloads import FULL_ROWS, WORKLOADS, Workload

ROOT = Path(__file__).resolve().parents[3]
GENERATOR = "tools/generate/generate"
LEAST_ROWS = 1000


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description=__doc__,
        epilog="workloads:\n"
        + "\n".join(f"  {each.name:20}{each.rows:>12,}  {each.title}" for each in WORKLOADS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "names",
        nargs="*",
        default=["*"],
        metavar="WORKLOAD",
        help="names or patterns such as 'shape-*' (all)",
    )
    add(
        "--rows",
        type=int,
        default=FULL_ROWS,
        help="in place of 10 million; other sizes keep their proportion",
    )
    add("--runs", type=int, default=5, help="of each tool, in turn (5)")
    add("--data", type=Path, metavar="DIR", help="keep the generated files here, and use them again")
    add("--no-peer", action="store_true", help="time rowdiff alone, and save nothing")
    add(
        "--results",
        type=Path,
        default=ROOT / "build/bench/results.json",
        metavar="FILE",
        help="JSON to merge the results into; the chart goes beside it, as .svg (build/bench/results.json)",
    )
    add(
        "--same-ways",
        action="store_true",
        help="give each rival the way that the saved results found fastest",
    )
    add("--report", action="store_true", help="time nothing: print and draw the saved results")
    add("--built", type=Path, metavar="DIR", help="build nothing: take the programs from this build folder")
    add("-v", "--verbose", action="store_true", help="print the commands that are timed")
    options = parser.parse_args()
    for name in options.names:
        if not any(fnmatchcase(workload.name, name) for workload in WORKLOADS):
            parser.error(f"there is no workload {name}; --help lists them")
    if options.runs < 1:
        parser.error("--runs is at least 1")
    return options


def _prepare_arena(options: argparse.Namespace, cleanup: ExitStack) -> Arena:
    built = (options.built or ROOT / "build").resolve()
    if not options.built:
        subprocess.run([ROOT / "tools/setup", "build", "test"], stdout=sys.stderr, check=True)
        subprocess.run([ROOT / "tools/build", "rowdiff", GENERATOR], stdout=sys.stderr, check=True)
    parent = (options.data or Path(os.environ.get("TMPDIR", "/var/tmp"))).resolve()
    parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="rowdiff-bench-", dir=parent)))
    inputs = parent if options.data else scratch / "inputs"
    inputs.mkdir(exist_ok=True)
    store = Store(built / GENERATOR, inputs, keep=bool(options.data))
    return Arena(built / "rowdiff", ROOT / "build/duckdb", store, Databases(cleanup), scratch)


def _setting(arena: Arena, with_duckdb: bool) -> dict[str, str]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = len(os.sched_getaffinity(0))
    setting = {
        "day": datetime.date.today().isoformat(),
        "machine": f"{cores} cores of {processor[1] if processor else os.uname().machine}, "
        f"{memory / 2**30:.0f} GB",
        "rowdiff": subprocess.check_output([arena.program, "--version"], text=True).split()[-1],
    }
    return setting | ({"duckdb": duckdb.version(duckdb.find(arena.duckdb_home))} if with_duckdb else {})


def _measure(workload: Workload, arena: Arena, options: argparse.Namespace) -> Result:
    rows = max(workload.rows * options.rows // FULL_ROWS, LEAST_ROWS)
    print(f"{workload.name}: {rows:,} rows", file=sys.stderr)
    contest = workload.setup(arena, rows)
    arena.store.settle()
    if options.no_peer:
        contest = replace(contest, rivals={})
    saved = results.load(options.results).get(workload.name) if options.same_ways else None
    earlier = saved.measured.timings if saved else {}
    timings = time_contest(contest, options.runs, arena.scratch, options.verbose, earlier)
    with_duckdb = duckdb.NAME in timings or EXPORT_AND_JOIN in timings
    return Result(rows, Measured(timings, contest.sizes, contest.counts), _setting(arena, with_duckdb))


def _run(options: argparse.Namespace) -> tuple[dict[str, Result], list[str]]:
    """Gives the results and the names of the workloads that failed."""
    measured, failed = {}, []
    with ExitStack() as cleanup:
        arena = _prepare_arena(options, cleanup)
        for workload in WORKLOADS:
            if not any(fnmatchcase(workload.name, name) for name in options.names):
                continue
            try:
                measured[workload.name] = _measure(workload, arena, options)
            except (BenchError, ServerError, subprocess.CalledProcessError) as error:
                print(f"{workload.name} failed: {error}", file=sys.stderr)
                failed.append(workload.name)
            if not options.no_peer:
                results.save(options.results, measured)
    return measured, failed


def main() -> int:
    options = _parse_arguments()
    exit_on_signals()
    try:
        measured, failed = (results.load(options.results), []) if options.report else _run(options)
        print(results.table(measured))
        if not options.no_peer:
            drawing = options.results.with_suffix(".svg")
            drawing.write_text(chart.svg(results.load(options.results)))
            print(f"\nThe results are in {options.results} and {drawing}", file=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"tools/bench: {error}", file=sys.stderr)
        return 2
    if failed:
        print(f"tools/bench: these failed: {', '.join(failed)}", file=sys.stderr)
    return 2 if failed else 0
