"""The peer: DuckDB's FULL JOIN, with its best settings."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .tables import Counts, Pair
from .timing import BenchError, Contender, expect_differences, shell

NAME = "DuckDB"


@dataclass(frozen=True)
class Input:
    path: Path | str
    dialect: str = "header = true, delim = ',', quote = '\"', escape = '\"'"
    reversed: bool = False

    def scan(self, columns: Mapping[str, str]) -> str:
        described = [f"'{name}': '{kind}'" for name, kind in columns.items()]
        listed = ", ".join(described[::-1] if self.reversed else described)
        path = str(self.path).replace("'", "''")
        return f"read_csv('{path}', auto_detect = false, {self.dialect}, columns = {{{listed}}})"


@dataclass(frozen=True)
class Job:
    a: Input
    b: Input
    pair: Pair
    truth: Counts
    keyed: bool = True
    same_spelling: bool = True  # equal values are equal text, so it may read without types
    memory: str = ""
    before: str = ""  # shell commands that are timed with it


@cache
def find(home: Path) -> Path:
    """From DUCKDB, on PATH, or else installed into `home`."""
    installed = home / "bin/duckdb"
    if found := os.environ.get("DUCKDB") or shutil.which("duckdb"):
        return Path(shutil.which(found) or found).absolute()
    if not installed.exists():
        if not shutil.which("micromamba"):
            raise BenchError("put duckdb on PATH or in DUCKDB, install micromamba, or pass --no-peer")
        print(f"Installing duckdb-cli from conda-forge into {home}")
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", "duckdb-cli"], check=True
        )
    return installed


def version(program: Path) -> str:
    return subprocess.check_output([program, "--version"], text=True).split()[0]


def _join(job: Job, columns: Mapping[str, str]) -> str:
    key = job.pair.key
    values = [name for name in columns if name not in key]
    only_a, only_b = f"b.{key[0]} is null", f"a.{key[0]} is null"
    shown = [f"coalesce(a.{name}, b.{name}) as {name}" for name in key]
    shown += [f"{side}.{name} as {name}_{side}" for name in values for side in "ab"]
    differ = [only_a, only_b, *(f"a.{name} is distinct from b.{name}" for name in values)]
    return (
        f"select case when {only_a} then 'only_a' when {only_b} then 'only_b' else 'changed' end as diff, "
        f"{', '.join(shown)} from {job.a.scan(columns)} a full join {job.b.scan(columns)} b "
        f"on {' and '.join(f'a.{name} = b.{name}' for name in key)} where {' or '.join(differ)}"
    )


def _count_rows(job: Job, columns: Mapping[str, str]) -> str:
    """Reads each side once, where EXCEPT ALL in both directions would read it twice."""
    names = ", ".join(columns)
    return (
        f"select if(sum(side) > 0, 'only_a', 'only_b') as diff, {names}, abs(sum(side)) as copies from "
        f"(select *, 1 as side from {job.a.scan(columns)} union all select *, -1 from {job.b.scan(columns)}) "
        f"group by {names} having sum(side) <> 0"
    )


def ways(program: Path, job: Job) -> list[Contender]:
    query = _join if job.keyed else _count_rows
    typed = job.pair.columns
    text = dict.fromkeys(typed, "varchar")
    queries = {"typed": query(job, typed)}
    queries["typed, in key order"] = f"{queries['typed']} order by {', '.join(job.pair.key)}"
    if job.same_spelling:
        queries["all text"] = query(job, text)
        queries["text with a typed key"] = query(job, text | {name: typed[name] for name in job.pair.key})
    setup = "set preserve_insertion_order = false; set temp_directory = 'spill'; "
    if job.memory:
        setup += f"set memory_limit = '{job.memory}iB'; "
    return [
        Contender(
            job.before + shell(program, "-init", "/dev/null", "-c", f"{setup}copy ({sql}) to 'out.csv'"),
            lambda folder: expect_differences(folder / "out.csv", job.truth),
            settings,
        )
        for settings, sql in queries.items()
    ]
