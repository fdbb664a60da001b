"""The table of workloads."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..servers import MariaDB, PostgreSQL, Server
from . import checksums, contests, page, shards
from .contests import CSV, DUMP, EXPORT_AND_JOIN, EXPORTS, TENTH, ZSTD, Setup, databases, files
from .duckdb import NAME as DUCKDB
from .levels import three_levels
from .targets import (
    Target,
    at_most,
    cpu_within,
    either,
    faster,
    no_larger,
    no_slower,
    rss_under,
    same_rss,
    within,
)

FULL_ROWS = 10_000_000
SKEWED = {"shape": "skewed", "order": "sorted"}


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    setup: Setup
    targets: list[Target]
    rows: int = FULL_ROWS  # at full size


def _shape(name: str, title: str, setup: Setup, rows: int = FULL_ROWS) -> Workload:
    return Workload(f"shape-{name}", title, setup, [faster(2, DUCKDB)], rows)


def _formats() -> Iterator[Workload]:
    for name, extension in {
        "cells": ".cells.csv",
        "jsonl": ".jsonl",
        "text": ".txt",
        "html": ".html",
    }.items():
        setup = contests.output_format(extension)
        yield Workload(
            f"format-{name}", f"every row different, as {name}", setup, [within(2, CSV)], 2_000_000
        )
    setup = contests.output_format(".csv.gz")
    yield Workload("format-gzip", "every row different, as csv.gz", setup, [within(3, CSV)], 2_000_000)
    for name, title, setup in [
        ("format-sql", "every row different, as sql", contests.repair_script(changed=1)),
        ("format-sql-new", "every row missing, as sql", contests.repair_script(only_a=1)),
    ]:
        yield Workload(name, title, setup, [within(2, CSV)], 2_000_000)


def _databases() -> Iterator[Workload]:
    pairs: list[tuple[str, str, type[Server] | None, type[Server]]] = [
        ("postgresql", "PostgreSQL pair", PostgreSQL, PostgreSQL),
        ("mixed", "PostgreSQL and MariaDB", PostgreSQL, MariaDB),
        ("file", "file and PostgreSQL", None, PostgreSQL),
    ]
    through_odbc = [no_slower(EXPORT_AND_JOIN), rss_under(150)]
    through_lanes = [either(faster(2, EXPORT_AND_JOIN), within(1.15, EXPORTS)), rss_under(150)]
    for name, title, a, b in pairs:
        yield Workload(
            f"db-{name}-odbc", f"{title}, ODBC", databases(a, b, odbc=True), through_odbc, 2_000_000
        )
        yield Workload(
            f"db-{name}-lane", f"{title}, lanes", databases(a, b, odbc=False), through_lanes, 2_000_000
        )
    large = databases(PostgreSQL, MariaDB, odbc=True, rivals=False)
    yield Workload("db-large", "PostgreSQL and MariaDB, ODBC, large", large, [rss_under(150)])


def _checksums() -> Iterator[Workload]:
    pairs: list[tuple[str, str, type[Server]]] = [
        ("postgresql", "checksums, PostgreSQL pair", PostgreSQL),
        ("mixed", "checksums, PostgreSQL and MariaDB", MariaDB),
    ]
    for name, title, b in pairs:
        near, far = checksums.near(PostgreSQL, b), checksums.far(PostgreSQL, b)
        yield Workload(f"checksum-{name}", title, near, [within(1.3, checksums.ONE_SCAN)], 2_000_000)
        title += ", 100 Mbit/s and 20 ms away"
        yield Workload(f"checksum-{name}-far", title, far, [faster(3, checksums.MERGE)], 2_000_000)
    few_rows = [at_most(1000, checksums.FETCHED)]
    yield Workload("checksum-100M", "checksums, one row changed", checksums.one_row, few_rows, 100_000_000)


def _shards(name: str, title: str, setup: Setup, ranges: bool = True) -> Workload:
    targets = [cpu_within(1.2, shards.ONE_RUN)] * ranges + [at_most(130, shards.LARGEST)]
    return Workload(f"shards-{name}", f"{shards.SHARDS} shards of {title}", setup, targets)


# Those that share their inputs stand together.
WORKLOADS = [
    Workload("sorted", "files, sorted", files(order="sorted"), [faster(10, DUCKDB), rss_under(100)]),
    Workload("shuffled", "files, shuffled", files(), [faster(4, DUCKDB)]),
    Workload("256M", "files, shuffled, in 256 MB", files(memory="256M"), [faster(2, DUCKDB), rss_under(320)]),
    Workload(
        "page",
        "files, shuffled, from the browser page",
        page.contest,
        [within(1.1, page.COMMAND_LINE), at_most(400, page.SLOWEST)],
    ),
    Workload("dumps", "two dumps", contests.dumps, [faster(4, DUCKDB), no_larger(DUMP, ZSTD)]),
    _shards("dumps", "two dumps", shards.of_dumps({})),
    _shards("files", "two files, by hash", shards.of_files, ranges=False),
    _shape("no-key", "no key", contests.without_key),
    _shape("pipes", "pipes", contests.pipes),
    _shape("dialects", "different dialects", contests.other_dialect),
    _shape("column-order", "different column order", contests.other_column_order),
    _shape("uuid", "uuid key", files(shape="uuid")),
    _shape("prefix", "composite text key, long shared prefix", files(shape="prefix")),
    _shape("wide", "100 columns", files(shape="wide"), 1_000_000),
    _shape("narrow", "3 columns", files(shape="narrow")),
    _shape("text", "long quoted text", files(shape="text"), 1_000_000),
    _shape("half-changed", "half the rows changed", files(changed=0.5)),
    _shape("disjoint", "no key in common", files(only_a=0.5, only_b=0.5), 2 * FULL_ROWS),
    _shape("lopsided", "B a hundredth of A", files(only_a=0.99)),
    _shape("gzip", "gzip", files(gzip=True)),
    _shape("tiny", "small files", files(changed=0.01), 1000),
    Workload(
        "100M",
        "ten times the rows, in 256 MB",
        contests.growth,
        [within(13, TENTH), same_rss(TENTH), rss_under(320)],
        100_000_000,
    ),
    *_formats(),
    *_databases(),
    _shards("tables", "a PostgreSQL pair", shards.of_tables(contests.SORTED)),
    _shards("skewed-dumps", "two dumps, skewed key", shards.of_dumps(SKEWED)),
    _shards("skewed-tables", "a PostgreSQL pair, skewed key", shards.of_tables(SKEWED)),
    *_checksums(),
    Workload("levels", "PostgreSQL and MariaDB, three levels", three_levels, [rss_under(150)], 100_000_000),
]
