"""Sets up the contests of the checksum method."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

from ..relay import Link
from ..servers import PostgreSQL, Server
from .contests import SORTED, Arena, Setup, at_once
from .databases import Table
from .tables import KINDS, Counts
from .timing import BenchError, Contender, Contest, count_lines, shell

ONE_SCAN = "one checksum scan"
MERGE = "the merge method"
FETCHED = "rows fetched a side"

FAR = Link(bits_per_second=100e6, round_trip=0.020)
# Of each kind, on average. With the generator's seed that is 10 in all at the full size.
DIFFERENCES = 2.4


def _orders(arena: Arena, rows: int, a: type[Server], b: type[Server]) -> tuple[dict[str, Table], Counts]:
    pair = arena.store.pair(rows, {**SORTED, **{kind: DIFFERENCES / rows for kind in KINDS}})
    tables = {"a": arena.databases.table(a, pair.a, pair), "b": arena.databases.table(b, pair.b, pair)}
    return tables, pair.truth


def _arguments(sources: list[str], tables: dict[str, Table]) -> list[str]:
    return [*sources, *(f"--table-{side}={table.name}" for side, table in tables.items())]


def _by_checksums(arena: Arena, arguments: list[str], truth: Counts) -> Contest:
    ours = arena.ours([*arguments, "--method=checksum"], truth)
    counts = {FETCHED: 0}

    def check(folder: Path) -> None:
        ours.check(folder)
        summary = json.loads((folder / "summary.json").read_text())
        if summary["method"] != "checksum":
            raise BenchError("the merge method took over")
        counts[FETCHED] = max(counts[FETCHED], summary["fetched_a"], summary["fetched_b"])

    return Contest(replace(ours, check=check), counts=counts)


def _one_scan(arena: Arena, arguments: list[str], tables: dict[str, Table]) -> Contender:
    """The engines' own clients run the first checksum statement of each side, both at once."""
    command = [str(arena.program), *arguments, "--method=checksum", "--verbose"]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr.splitlines()
    scans = {}
    for side, table in tables.items():
        line = next(line for line in log if "GROUP BY" in line and table.name in line)
        settings = "set jit = off; " if isinstance(table.server, PostgreSQL) else ""
        statement = settings + "SELECT" + line.split("SELECT", 1)[1]
        scans[side] = f"{shell(*table.server.client())} <<<{shell(statement)} >{side}"

    def check(folder: Path) -> None:
        if any(count_lines(folder / side, "") == 0 for side in scans):
            raise BenchError("a scan gave no checksums")

    return Contender(at_once(scans), check)


def near(a: type[Server], b: type[Server]) -> Setup:
    def setup(arena: Arena, rows: int) -> Contest:
        tables, truth = _orders(arena, rows, a, b)
        arguments = _arguments([table.server.source() for table in tables.values()], tables)
        rivals = {ONE_SCAN: lambda: [_one_scan(arena, arguments, tables)]}
        return replace(_by_checksums(arena, arguments, truth), rivals=rivals)

    return setup


def far(a: type[Server], b: type[Server]) -> Setup:
    """Each side has a link to itself."""

    def setup(arena: Arena, rows: int) -> Contest:
        tables, truth = _orders(arena, rows, a, b)
        arguments = _arguments(
            [arena.databases.beyond(FAR, table.server) for table in tables.values()], tables
        )
        rivals = {MERGE: lambda: [arena.ours(arguments, truth)]}
        return replace(_by_checksums(arena, arguments, truth), rivals=rivals)

    return setup


def one_row(arena: Arena, rows: int) -> Contest:
    """To halve the load, the sides are two columns of one table. Each side still hashes all of its rows."""
    server = arena.databases.server(PostgreSQL)
    server.execute(
        "create unlogged table narrow as "
        f"select id, id % 1000 as a, id % 1000 + (id = {rows * 5 // 7})::int as b "
        f"from (select generate_series(1, {rows}) as id) ids; "
        "set maintenance_work_mem = '512MB'; alter table narrow add primary key (id); analyze narrow"
    )
    arguments = [server.source(), server.source(), "--table=narrow", "--map=a=b,b=a", "--columns=id,a"]
    return _by_checksums(arena, arguments, {"only_a": 0, "only_b": 0, "changed": 1, "equal": rows - 1})
