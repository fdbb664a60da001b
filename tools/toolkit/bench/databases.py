"""Generated tables on real servers, and their export by the engines' own clients."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..relay import Link, relay
from ..servers import MariaDB, PostgreSQL, Server, running
from . import duckdb
from .tables import Pair
from .timing import shell

CACHE_MEGABYTES = 2048


@dataclass(frozen=True)
class Table:
    server: Server
    name: str

    def export(self, file: str) -> str:
        """A shell command."""
        if isinstance(self.server, PostgreSQL):
            how = ["-c", f"copy {self.name} to stdout (format csv)"]
        else:
            how = ["--quick", "-e", f"select * from {self.name}"]
        return f"{shell(*self.server.client(), *how)} >{file}"

    def exported(self, file: str) -> duckdb.Input:
        if isinstance(self.server, PostgreSQL):
            return duckdb.Input(file, "header = false, delim = ',', quote = '\"', escape = '\"'")
        return duckdb.Input(file, "header = false, delim = '\t', quote = '', escape = '', nullstr = 'NULL'")


def _load_postgresql(name: str, csv: Path, pair: Pair) -> str:
    columns = ", ".join(f"{column} {kind}" for column, kind in pair.columns.items())
    return (
        f"begin; create table {name} ({columns});\n"
        f"\\copy {name} from '{csv}' (format csv, header, freeze)\n"
        f"alter table {name} add primary key ({', '.join(pair.key)}); commit; "
        f"vacuum analyze {name}; checkpoint"
    )


def _load_mariadb(name: str, csv: Path, pair: Pair) -> str:
    columns = ", ".join(
        f"{column} {kind.replace('timestamp', 'datetime')}" for column, kind in pair.columns.items()
    )
    fields = ", ".join(f"@{column}" for column in pair.columns)
    values = ", ".join(
        f"{column} = (@{column} = 'true')" if kind == "boolean" else f"{column} = nullif(@{column}, '')"
        for column, kind in pair.columns.items()
    )
    return (
        f"create table {name} ({columns}, primary key ({', '.join(pair.key)})); "
        "set unique_checks = 0, foreign_key_checks = 0; "
        f"load data local infile '{csv}' into table {name} "
        "fields terminated by ',' optionally enclosed by '\"' "
        f"escaped by '' ignore 1 lines ({fields}) set {values}; analyze table {name}"
    )


class Databases:
    """Starts a server when it is first needed, and loads each file once."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._servers: dict[type[Server], Server] = {}
        self._loaded: set[Table] = set()

    def server(self, engine: type[Server]) -> Server:
        if engine not in self._servers:
            self._servers[engine] = engine(CACHE_MEGABYTES)
            self._cleanup.enter_context(running([self._servers[engine]]))
        return self._servers[engine]

    def beyond(self, link: Link, server: Server) -> str:
        """The server's source, by way of a new link."""
        port = self._cleanup.enter_context(relay(server.port, link))
        return server.source().replace(f":{server.port}/", f":{port}/")

    def table(self, engine: type[Server], csv: Path, pair: Pair) -> Table:
        table = Table(self.server(engine), "orders_" + hashlib.sha256(bytes(csv)).hexdigest()[:8])
        if table not in self._loaded:
            load = _load_mariadb if engine is MariaDB else _load_postgresql
            table.server.execute(load(table.name, csv, pair))
            self._loaded.add(table)
        return table
