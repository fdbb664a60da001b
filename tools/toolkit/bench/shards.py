"""Sixteen shards, one after another with their plan and combining, against one run."""

import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..servers import PostgreSQL
from .contests import Arena, Setup, dumped, keyed
from .tables import Counts, Settings
from .timing import Contest, shell

SHARDS = 16
ONE_RUN = "one run"
LARGEST = "per cent of the mean in the largest shard"


def _contest(
    arena: Arena, sides: Sequence[object], truth: Counts, server_cpu: Callable[[], float] = float
) -> Contest:
    steps = [shell(arena.program, "shard", "plan", *sides, f"--shards={SHARDS}", "-o", "plan.json")]
    parts = [f"{shard}.rpart" for shard in range(SHARDS)]
    for shard, part in enumerate(parts):
        steps.append(shell(arena.program, "shard", "run", "plan.json", shard, "-o", part) + " 2>>said")
    combining = arena.ours(["shard", "combine", "plan.json", *parts], truth)
    counts = {LARGEST: 0}

    def check(folder: Path) -> None:
        combining.check(folder)
        said = (folder / "said").read_text().replace(",", "")
        rows = [int(a) + int(b) for a, b in re.findall(r"(\d+) rows? of A and (\d+) of B", said)]
        counts[LARGEST] = max(counts[LARGEST], round(100 * max(rows) / statistics.mean(rows)))

    script = "; ".join([*steps, combining.script])
    ours = replace(combining, script=script, check=check, server_cpu=server_cpu)
    whole = replace(arena.ours(sides, truth), server_cpu=server_cpu)
    return Contest(ours, {ONE_RUN: lambda: [whole]}, counts=counts)


def of_files(arena: Arena, rows: int) -> Contest:
    pair = arena.store.pair(rows, {})
    return _contest(arena, keyed(pair), pair.truth)


def of_dumps(settings: Settings) -> Setup:
    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, settings)
        return _contest(arena, dumped(arena, pair), pair.truth)

    return setup


def of_tables(settings: Settings) -> Setup:
    def setup(arena: Arena, rows: int) -> Contest:
        pair = arena.store.pair(rows, settings)
        a, b = (arena.databases.table(PostgreSQL, csv, pair) for csv in (pair.a, pair.b))
        sides = [a.server.source(), b.server.source(), f"--table-a={a.name}", f"--table-b={b.name}"]
        return _contest(arena, sides, pair.truth, a.server.cpu_seconds)

    return setup
