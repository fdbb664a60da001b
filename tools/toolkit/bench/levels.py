"""A job of three levels, on tables that the servers generate."""

import json
from pathlib import Path

from ..servers import MariaDB, PostgreSQL
from .contests import Arena
from .timing import BenchError, Contender, Contest, shell


def _job(source_a: str, source_b: str) -> str:
    lines = ["[checks.items]", f"a = {json.dumps(source_a)}", f"b = {json.dumps(source_b)}"]
    for above, own in ((None, -4), (-4, -2), (-2, None)):
        lines += ["[[checks.items.levels]]", 'key = ["code"]']
        for side, table, code, price in (
            ("a", "items", "item_code", "price"),
            ("b", "articles", "art_code", "cost"),
        ):
            where = f" where {{{{match round({code}, {above})}}}}" if above else ""
            groups = f"round({code}, {own}) as code, count(*) as n, sum({price}) as total"
            query = (
                f"select {groups} from {table}{where} group by 1"
                if own
                else f"select {code} as code, {price} from {table}{where}"
            )
            lines.append(f'query-{side} = "{query}"')
    return "\n".join(lines) + "\n"


def three_levels(arena: Arena, rows: int) -> Contest:
    """The tables have no index and no log, since every level scans them."""
    changed, only_a, only_b = rows // 7, rows // 2, rows + 1
    postgresql, mariadb = arena.databases.server(PostgreSQL), arena.databases.server(MariaDB)
    postgresql.execute(
        "create unlogged table items as select item_code, item_code % 997 as price "
        f"from (select generate_series(1, {rows}) as item_code) codes; vacuum analyze items"
    )
    mariadb.execute(
        "create table articles (art_code int not null, cost int not null) engine = MyISAM; "
        f"insert into articles select seq, seq % 997 + (seq = {changed}) from seq_1_to_{only_b} "
        f"where seq <> {only_a}"
    )
    job = arena.scratch / "levels.toml"
    job.write_text(_job(postgresql.source(), mariadb.source()))
    planted = [["changed", "price", str(changed)], ["only_a", "", str(only_a)], ["only_b", "", str(only_b)]]

    def check(folder: Path) -> None:
        found = [line.split(",")[:3] for line in (folder / "out/items.csv").read_text().splitlines()[1:]]
        if found != planted:
            raise BenchError(f"wrong answer: {found[:10]} where the truth is {planted}")

    return Contest(Contender(shell(arena.program, "run", job, "-o", "out"), check, status=1))
