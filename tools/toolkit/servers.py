"""Private database servers on loopback ports, which last as long as a `with` block.

Each has a collation and a time zone that differ from byte order and UTC, so nothing passes by luck.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import ClassVar

HOST = "127.0.0.1"
START_SECONDS = 120
STOP_SECONDS = 20


class ServerError(Exception):
    """A server did not start, or refused a statement."""


class Server(ABC):
    name: ClassVar[str]
    # The data is thrown away, so the quickest stop that leaves no process behind will do.
    stop_signal: ClassVar[signal.Signals] = signal.SIGKILL

    def __init__(self, cache_megabytes: int = 128) -> None:
        self.cache_megabytes = cache_megabytes
        self.port = 0
        self.folder = Path()
        self._process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def source(self) -> str:
        """The administrator's connection, as rowdiff takes it."""

    @abstractmethod
    def client(self) -> list[str]:
        """A command that runs the SQL on its standard input as the administrator."""

    @abstractmethod
    def _prepare(self) -> list[str]:
        """Fills the empty folder, and returns the command that serves it."""

    def execute(self, sql: str) -> str:
        done = subprocess.run(self.client(), input=sql, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise ServerError(f"{self.name}: {done.stderr.strip()}")
        return done.stdout

    def start(self, folder: Path, port: int) -> None:
        self.folder, self.port = folder, port
        if account := _unprivileged_account():
            os.chown(folder, account.pw_uid, account.pw_gid)
        self._log().touch()
        try:
            self._process = self._spawn(self._prepare())
            self._wait_until_ready(self._process)
        except (OSError, ServerError) as error:
            log = self._log().read_text(errors="replace")
            raise ServerError(f"{self.name} did not start: {error}\n{log}") from error

    def stop(self) -> None:
        if self._process is None:
            return
        self._process.send_signal(self.stop_signal)
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def cpu_seconds(self) -> float:
        """Of all its processes, whether or not they have ended."""
        assert self._process is not None
        first = str(self._process.pid)
        children = Path(f"/proc/{first}/task/{first}/children")

        def ticks(process: str) -> int:
            return sum(map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:15]))

        # The time of a process that ends meanwhile passes to the first, and would count twice.
        while True:
            time.sleep(0.1)
            others = children.read_text()
            with suppress(FileNotFoundError, ProcessLookupError):
                total = sum(map(ticks, [first, *others.split()]))
                if children.read_text() == others:
                    return total / os.sysconf("SC_CLK_TCK")

    def _log(self) -> Path:
        return self.folder / "server.log"

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        account = _unprivileged_account()
        with self._log().open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env={"PATH": os.environ["PATH"], "TZ": "Pacific/Auckland", "TMPDIR": str(self.folder)},
                user=account.pw_uid if account else None,
                group=account.pw_gid if account else None,
                extra_groups=[] if account else None,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _run(self, *command: str) -> None:
        if status := self._spawn(list(command)).wait():
            raise ServerError(f"{command[0]} ended with status {status}")

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None:
            try:
                socket.create_connection((HOST, self.port)).close()
                self.execute("select 1;\n")
                return
            except (ConnectionError, ServerError):
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
        raise ServerError(f"it ended with status {process.returncode}")


class PostgreSQL(Server):
    name = "postgresql"
    stop_signal = signal.SIGQUIT

    @staticmethod
    def programs() -> Path:
        """The newest installed release. Its psql starts far sooner than Debian's wrapper around it."""
        servers = list(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
        if not servers:
            raise ServerError("PostgreSQL is not installed; tools/test installs it")
        return max(servers, key=lambda server: float(server.parts[-3])).parent

    def source(self) -> str:
        return f"postgresql://postgres@{HOST}:{self.port}/postgres"

    def client(self) -> list[str]:
        return [str(self.programs() / "psql"), "-XqAt", "--set=ON_ERROR_STOP=1", self.source()]

    def _prepare(self) -> list[str]:
        self._run(
            str(self.programs() / "initdb"),
            *("--pgdata=data", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8"),
            *("--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"),
        )
        # Any role that a test adds needs its password.
        (self.folder / "data/pg_hba.conf").write_text(
            f"host all postgres {HOST}/32 trust\nhost all all {HOST}/32 scram-sha-256\n"
        )
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            "timezone": "America/Sao_Paulo",
            "shared_buffers": f"{self.cache_megabytes}MB",
            "fsync": "off",
            "full_page_writes": "off",
            "wal_level": "minimal",
            "max_wal_senders": 0,
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        return [str(self.programs() / "postgres"), "-D", "data", *options]


class MariaDB(Server):
    name = "mariadb"

    def source(self) -> str:
        return f"mariadb://root@{HOST}:{self.port}/rowdiff"

    def client(self) -> list[str]:
        return [
            *("mariadb", "--no-defaults", f"--host={HOST}", f"--port={self.port}", "--user=root"),
            *("--batch", "--skip-column-names", "--default-character-set=utf8mb4", "rowdiff"),
        ]

    def _prepare(self) -> list[str]:
        storage = [
            "--no-defaults",
            f"--datadir={self.folder}/data",
            f"--innodb-log-file-size={self.cache_megabytes // 4}M",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-doublewrite=0",
            "--debug-no-sync",
        ]
        accounts = ["--skip-test-db", "--auth-root-authentication-method=normal"]
        self._run("mariadb-install-db", *storage, *accounts)
        (self.folder / "init.sql").write_text("create database rowdiff;\n")
        (self.folder / "init.sql").chmod(0o644)
        return [
            "/usr/sbin/mariadbd",
            *storage,
            f"--bind-address={HOST}",
            f"--port={self.port}",
            "--socket=socket",
            f"--init-file={self.folder}/init.sql",
            f"--innodb-buffer-pool-size={self.cache_megabytes}M",
            "--innodb-file-per-table=0",
            "--max-allowed-packet=1G",
            "--character-set-server=utf8mb4",
            "--collation-server=utf8mb4_general_ci",
            "--default-time-zone=+05:30",
        ]


class Virtuoso(Server):
    """The engine that rowdiff has no dialect for."""

    name = "virtuoso"

    def source(self) -> str:
        driver = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/odbc/virtodbc_r.so"
        return f"odbc:Driver={driver};HOST={HOST}:{self.port};UID=dba;PWD=dba"

    def client(self) -> list[str]:
        return ["isql-vt", f"{HOST}:{self.port}", "dba", "dba"]

    def _prepare(self) -> list[str]:
        settings = self.folder / "virtuoso.ini"
        settings.write_text(
            "[Database]\nDatabaseFile = data.db\nTransactionFile = data.trx\nErrorLogFile = data.log\n"
            f"[Parameters]\nServerPort = {HOST}:{self.port}\nDisableUnixSocket = 1\nCheckpointInterval = 0\n"
            f"MaxClientConnections = 50\nNumberOfBuffers = {self.cache_megabytes * 128}\n"
        )
        settings.chmod(0o644)
        return ["virtuoso-t", "-f", "-c", str(settings)]


def _unprivileged_account() -> pwd.struct_passwd | None:
    """Who runs the servers in place of root, whom they refuse."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def _free_ports(count: int) -> list[int]:
    with ExitStack() as probes:
        ports = [probes.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]
    return ports


def exit_on_signals() -> None:
    """Turns the usual signals into SystemExit, so that `with` blocks still clean up."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))


@contextmanager
def running(servers: Sequence[Server]) -> Iterator[None]:
    """Starts the servers side by side. Afterwards stops them and removes their data."""
    with ExitStack() as cleanup:
        folders = []
        for server in servers:
            folders.append(Path(tempfile.mkdtemp(prefix=f"rowdiff-{server.name}-")))
            cleanup.callback(shutil.rmtree, folders[-1])
            cleanup.callback(server.stop)
        with ThreadPoolExecutor() as pool:
            list(pool.map(Server.start, servers, folders, _free_ports(len(servers))))
        yield
