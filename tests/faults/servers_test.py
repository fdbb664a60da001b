"""A server or the way to it fails, or a signal comes while it works. The servers are this test's own."""

import itertools
import json
import os
import signal
import threading
import time
import unittest
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from faulty_link import FaultyLink
from toolkit.servers import MariaDB, PostgreSQL, Virtuoso, running
from workshop import HANG_SECONDS, Workshop, shared_server, until

ROWS = 60_000
BEFORE = {"out/all.csv": b"yesterday", "out/all.rdump": b"yesterday"}
WAYS = ([], ["--odbc"])
POSTGRESQL, MARIADB = SERVERS = PostgreSQL(), MariaDB()
SERIES = {POSTGRESQL: f"generate_series(1, {ROWS}) as seq", MARIADB: f"seq_1_to_{ROWS}"}
SLEEP = {POSTGRESQL: "select 1 as id from pg_sleep(600)", MARIADB: "select sleep(600) as id"}
SLEEPERS = {
    POSTGRESQL: "select count(*) from pg_stat_activity where wait_event = 'PgSleep'",
    MARIADB: "select count(*) from information_schema.processlist where state = 'User sleep'",
}
KILL_OTHERS = {
    POSTGRESQL: "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'rowdiff'",
    MARIADB: "kill user root",
}


def setUpModule():
    unittest.enterModuleContext(running(SERVERS))
    for server in SERVERS:
        server.execute(
            "create table t (id int primary key, v varchar(300));"
            f"insert into t select seq, repeat('x', 300) from {SERIES[server]};"
            + ("analyze t" if server is POSTGRESQL else "")
        )


class ServerTest(Workshop):
    def setUp(self):
        super().setUp()
        self.restore(BEFORE)
        # A fetch that is taken to have ended early would equal this.
        self.write("none.csv", "id,v\n")

    def through(self, server, after, fault):
        link = self.enterContext(FaultyLink(server.port, after, fault))
        return link, server.source().replace(f":{server.port}", f":{link.port}")

    def compare(self, source, *options):
        return self.start("none.csv", source, "-t", "t", "-o", "out/all.csv", *options)

    def assert_failed(self, process, link, cause):
        outcome = self.finish(process)
        self.assertTrue(link.failed.is_set(), outcome.stderr)
        self.assert_trouble(outcome, cause)
        self.assert_untouched(outcome, BEFORE)


class Lost(ServerTest):
    def test_the_connection_breaks(self):
        for server, way, after in itertools.product(SERVERS, WAYS, (0, 300, 900, 20_000, 3_000_000)):
            with self.subTest(server=server.name, way=way, after=after):
                link, source = self.through(server, after, FaultyLink.hang_up)
                self.assert_failed(self.compare(source, *way), link, "side B: .*SQLSTATE")

    def test_the_server_ends_the_session(self):
        for server, way in itertools.product(SERVERS, WAYS):
            with self.subTest(server=server.name, way=way):
                link, source = self.through(server, 100_000, lambda _: server.execute(KILL_OTHERS[server]))
                self.assert_failed(self.compare(source, *way), link, "side B: .*SQLSTATE")


class Silent(ServerTest):
    """The runs of a test wait side by side."""

    def test_a_time_out_needs_no_answer(self):
        runs = []
        for server, way, threads in itertools.product(SERVERS, WAYS, ("1", "3")):
            link, source = self.through(server, 100_000, FaultyLink.fall_silent)
            runs.append((self.compare(source, "--timeout", "3s", "--threads", threads, *way), link))
        for server in SERVERS:
            link, source = self.through(server, 100_000, FaultyLink.fall_silent)
            dump = self.start("dump", source, "-t", "t", "-o", "out/all.rdump", "--timeout", "3s")
            runs.append((dump, link))
        virtuoso = shared_server(Virtuoso)
        link, source = self.through(virtuoso, 20_000, FaultyLink.fall_silent)
        query = "select a.\"COLUMN\" as id from DB.DBA.SYS_COLS a, DB.DBA.SYS_COLS b"
        runs.append((self.start("none.csv", source, "--query", query, "--timeout", "3s"), link))

        link, source = self.through(POSTGRESQL, 100_000, FaultyLink.fall_silent)
        # It outlasts the cut of the other connection to its server.
        slowly = "id = 1 and (select true from pg_sleep(6))"
        self.write(
            "job.toml",
            f'defaults = {{ a = "none.csv", table = "t", odbc = true }}\n'
            f'checks.silent = {{ b = "{source}", timeout = "3s" }}\n'
            f'checks.slow = {{ b = "{POSTGRESQL.source()}", where-b = "{slowly}" }}\n',
        )
        job = self.start("run", "job.toml", "--jobs", "2", "--summary", "-")
        for process, link in runs:
            with self.subTest(command=process.args):
                self.assert_failed(process, link, "timed out after 3s")
        checks = json.loads(self.finish(job).stdout)["checks"]
        self.assertEqual(checks["silent"]["error"], "timed out after 3s")
        self.assertEqual(checks["slow"]["only_b"], 1)

    def test_a_signal_needs_no_answer(self):
        for server, way in zip(SERVERS, WAYS):
            link, source = self.through(server, 100_000, FaultyLink.fall_silent)
            process = self.start("dump", source, "-o", "out/dumps", *way)
            until(link.failed.is_set)
            process.terminate()
            outcome = self.finish(process)
            self.assertEqual(outcome.status, -signal.SIGTERM)
            self.assert_untouched(outcome, BEFORE)


class Signals(ServerTest):
    def interrupt(self, server, process, number):
        until(lambda: int(server.execute(SLEEPERS[server])) > 0 or self.assertIsNone(process.poll()))
        start = time.monotonic()
        # As `timeout` does, to the program and then to its group.
        process.send_signal(number)
        process.send_signal(number)
        outcome = self.finish(process)
        print(f"{server.name} {process.args[1]}: ended after {time.monotonic() - start:.3f} s")
        self.assertEqual((outcome.status, outcome.stdout), (-number, b""), outcome.stderr)
        self.assert_untouched(outcome, BEFORE)
        self.assertEqual(int(server.execute(SLEEPERS[server])), 0)

    def test_the_statement_is_cancelled(self):
        numbers = itertools.cycle((signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
        for server, way in itertools.product(SERVERS, WAYS):
            side = [server.source(), "--query", SLEEP[server], "-k", "id", *way]
            self.write(
                "job.toml",
                f'[checks.one]\na = "none.csv"\nb = "{server.source()}"\nquery = "{SLEEP[server]}"\n'
                f"odbc = {'true' if way else 'false'}\n",
            )
            for words in (
                ["none.csv", *side, "-o", "out/all.csv", "--summary", "out/summary.json"],
                ["none.csv", *side, "--aggregates"],
                ["dump", *side, "-o", "out/all.rdump"],
                ["run", "job.toml", "-o", "out/reports"],
            ):
                with self.subTest(server=server.name, words=words):
                    self.interrupt(server, self.start(*words, preexec_fn=heed_signals), next(numbers))

    def test_a_shard_cancels_its_statement(self):
        POSTGRESQL.execute("create table pause as select 0 as seconds")
        query = "select 1 as id from pause, pg_sleep(seconds)"
        plan = ["shard", "plan", "none.csv", POSTGRESQL.source(), "--query", query, "--key=id", "--shards=2"]
        self.assertEqual(self.rowdiff(*plan, "-o", "plan.json").status, 0)
        POSTGRESQL.execute("update pause set seconds = 600")
        for words in (plan, ["shard", "run", "plan.json", "0"]):
            self.interrupt(POSTGRESQL, self.start(*words, "-o", "out/all.rdump"), signal.SIGTERM)

    def test_the_page_cancels_its_statement(self):
        page = self.start("ui", preexec_fn=heed_signals)
        address = page.stdout.readline().decode().strip()
        check = {"name": "t", "sources": ["none.csv", POSTGRESQL.source()]}
        body = {"passwords": ["", ""], "checks": [check | {"options": [["query", SLEEP[POSTGRESQL]]]}]}
        with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
            connection.request("POST", urlsplit(address).path + "api/run", json.dumps(body))
            self.assertEqual(connection.getresponse().status, 200)
            self.interrupt(POSTGRESQL, page, signal.SIGINT)

    def test_waiting_for_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        for command in ("none.csv pipe", "dump pipe -o out/all.rdump", "cat pipe", "inspect pipe"):
            process = self.start(*command.split())
            with open(self.folder / "pipe", "wb"):
                process.terminate()
                outcome = self.finish(process)
            self.assertEqual(outcome.status, -signal.SIGTERM)
            self.assert_untouched(outcome, BEFORE)

    def test_waiting_for_a_reader(self):
        process = self.compare(POSTGRESQL.source(), "-f", "csv", "--sorted")
        process.stdout.read(1)
        process.terminate()
        self.assertEqual(process.wait(HANG_SECONDS), -signal.SIGTERM)
        self.assert_untouched(self.finish(process), BEFORE)


class Stopped(ServerTest):
    """It runs last, by its name, and leaves no server."""

    def test_the_server_stops(self):
        for server in SERVERS:
            both_fetch = threading.Barrier(len(WAYS), server.stop, HANG_SECONDS)
            links = [self.through(server, 100_000, lambda _: both_fetch.wait()) for _ in WAYS]
            runs = [self.compare(source, *way) for (_, source), way in zip(links, WAYS)]
            for process, (link, _) in zip(runs, links):
                self.assert_failed(process, link, "side B: .*SQLSTATE")


def heed_signals():
    """A shell has its background jobs ignore SIGINT, and nohup SIGHUP."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


if __name__ == "__main__":
    unittest.main()
