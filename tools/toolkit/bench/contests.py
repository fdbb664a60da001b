"""Sets up each kind of contest: its inputs, rowdiff's command and the rivals'."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..servers import PostgreSQL, Server
from . import duckdb
from .databases import Databases, Table
from .tables import KINDS, Counts, Pair, Settings, Store
from .timing import Contender, Contest, count_lines, expect_counts, expect_differences, shell

EXPORT_AND_JOIN = "export and join"
EXPORTS = "the exports alone"
TENTH = "a tenth of the rows"
CSV = "csv output"
DUMP = "dump"
ZSTD = "zstd -1"

SORTED: Settings = {"order": "sorted"}


@dataclass(frozen=True)
class Arena:
    program: Path
    duckdb_home: Path
    store: Store
    databases: Databases
    scratch: Path

    def ours(self, arguments: Sequence[object], truth: Counts, output: str = "out.csv") -> Contender:
        def check(folder: Path) -> None:
            summary = json.loads((folder / "summary.json").read_text())
            expect_counts({name: summary[name] for name in truth}, truth)
            if output == "out.csv":
                expect_differences(folder / output, truth)

        script = shell(self.program, *arguments, "-o", output, "--summary=summary.json", "--temp-dir=.")
        return Contender(script, check, status=int(any(truth[kind] for kind in KINDS)))

    def peer(self, job: duckdb.Job) -> Callable[[], list[Contender]]:
        return lambda: duckdb.ways(duckdb.find(self.duckdb_home), job)


Setup = Callable[[Arena, int], Contest]


def keyed(pair: Pair) -> list[object]:
    return [pair.a, pair.b, "--key", ",".join(pair.key)]


def _job(pair: Pair) -> duckdb.Job:
    return duckdb.Job(duckdb.Input(pair.a), duckdb.Input(pair.b), pair, pair.truth)


def files(memory: str = "", gzip: bool = False, **settings: object) -> Setup:
    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, settings, gzip=gzip)
        ours = arena.ours(keyed(pair) + (["--memory", memory] if memory else []), pair.truth)
        return Contest(ours, {duckdb.NAME: arena.peer(replace(_job(pair), memory=memory))})

    return setup


def without_key(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {})
    truth = {**pair.truth, "changed": 0}
    for kind in ("only_a", "only_b"):
        truth[kind] += pair.truth["changed"]
    job = replace(_job(pair), truth=truth, keyed=False)
    return Contest(arena.ours([pair.a, pair.b], truth), {duckdb.NAME: arena.peer(job)})


def other_dialect(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {}, of_b={"dialect": "semicolon"})
    b = duckdb.Input(pair.b, "header = true, delim = ';', quote = '\"', escape = '\"', new_line = '\\r\\n'")
    return Contest(arena.ours(keyed(pair), pair.truth), {duckdb.NAME: arena.peer(replace(_job(pair), b=b))})


def other_column_order(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {}, of_b={"columns": "reversed"})
    job = replace(_job(pair), b=duckdb.Input(pair.b, reversed=True))
    return Contest(arena.ours(keyed(pair), pair.truth), {duckdb.NAME: arena.peer(job)})


def pipes(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {})
    opening = f"exec 3< <({shell('cat', pair.a)}) 4< <({shell('cat', pair.b)}); "
    piped = replace(pair, a=Path("/dev/fd/3"), b=Path("/dev/fd/4"))
    ours = arena.ours(keyed(piped), pair.truth)
    peer = arena.peer(replace(_job(piped), before=opening))
    return Contest(replace(ours, script=opening + ours.script), {duckdb.NAME: peer})


def dumped(arena: Arena, pair: Pair) -> list[Path]:
    paths = [arena.scratch / "a.rdump", arena.scratch / "b.rdump"]
    for csv, dump in zip((pair.a, pair.b), paths):
        subprocess.run([arena.program, "dump", csv, "--key", ",".join(pair.key), "-o", dump], check=True)
    return paths


def dumps(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {})
    a, b = dumped(arena, pair)
    sizes = {DUMP: a.stat().st_size, ZSTD: arena.store.compressed_size(rows, SORTED)}
    return Contest(arena.ours([a, b], pair.truth), {duckdb.NAME: arena.peer(_job(pair))}, sizes)


def growth(arena: Arena, rows: int) -> Contest:
    large, small = (
        arena.ours([*keyed(pair), "--memory=256M"], pair.truth)
        for pair in (arena.store.pair(rows, {}), arena.store.pair(rows // 10, {}))
    )
    return Contest(large, {TENTH: lambda: [small]})


def output_format(extension: str) -> Setup:
    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, {"only_a": 0, "only_b": 0, "changed": 1})
        ours = arena.ours(keyed(pair), pair.truth, "out" + extension)
        return Contest(ours, {CSV: lambda: [arena.ours(keyed(pair), pair.truth)]})

    return setup


def at_once(commands: dict[str, str]) -> str:
    """A script that runs each side's command, and fails if one does."""
    starts = "".join(f"{command} & {side}=$!; " for side, command in commands.items())
    return starts + "".join(f"wait ${side}; " for side in commands)


def repair_script(**shares: float) -> Setup:
    """A file against a table, so that each new value has to be converted."""

    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, {**SORTED, "only_a": 0, "only_b": 0, "changed": 0, **shares})
        table = arena.databases.table(PostgreSQL, pair.b, pair)
        arguments = [pair.a, table.server.source(), f"--table-b={table.name}"]
        ours = arena.ours(arguments, pair.truth, "out.sql")
        return Contest(ours, {CSV: lambda: [arena.ours(arguments, pair.truth)]})

    return setup


def _exports(pair: Pair, tables: dict[str, Table]) -> Contender:
    """All at once, each into a file named for its side."""

    def check(folder: Path) -> None:
        expect_counts(
            {side: count_lines(folder / side, "") for side in tables}, {s: pair.rows(s) for s in "ab"}
        )

    return Contender(at_once({side: table.export(side) for side, table in tables.items()}), check)


def databases(a: type[Server] | None, b: type[Server], odbc: bool, rivals: bool = True) -> Setup:
    """Without an engine, side A is a file in key order."""

    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, SORTED)
        tables = {"a": arena.databases.table(a, pair.a, pair)} if a else {}
        tables["b"] = arena.databases.table(b, pair.b, pair)
        arguments: list[object] = [tables["a"].server.source() if a else pair.a, tables["b"].server.source()]
        arguments += [f"--table-{side}={table.name}" for side, table in tables.items()]
        ours = arena.ours(arguments + (["--odbc"] if odbc else []), pair.truth)
        exports = _exports(pair, tables)
        job = replace(
            _job(pair),
            a=tables["a"].exported("a") if a else duckdb.Input(pair.a),
            b=tables["b"].exported("b"),
            same_spelling=a is b,
            before=exports.script,
        )
        return Contest(ours, {EXPORT_AND_JOIN: arena.peer(job), EXPORTS: lambda: [exports]} if rivals else {})

    return setup
