"""The Nth read, write, opening, start of a thread or ODBC call fails, or a signal or a writer meets it."""

import json
import os
import signal
import sqlite3
import unittest
from contextlib import closing

from scenarios import CAT, COMPARE, DUMP, DUMP_ALL, JOB, REPAIR, SHARDS, SPILL, Scenarios
from toolkit.servers import MariaDB, PostgreSQL, Virtuoso
from workshop import shared_server

FILE_CALLS = "rwo"


class Failures(Scenarios):
    def fail_each(self, command, kinds=("r", "w", "o", "t"), most=200, **settings):
        self.prepare(command, **settings)
        for kind in kinds:
            self.for_each_call(kind, most, self.judge_failure)

    def test_several_outputs(self):
        self.fail_each(COMPARE)

    def test_a_repair_script(self):
        self.fail_each(REPAIR)

    def test_dump_and_cat(self):
        self.fail_each(DUMP)
        self.fail_each(DUMP_ALL)
        self.fail_each(CAT, kinds="rwo")

    def test_a_job(self):
        self.fail_each(JOB)
        self.fail_each(JOB, kinds="w", first_run=True)

    def test_shards(self):
        for command in SHARDS:
            self.fail_each(command)

    def test_a_spill(self):
        self.write("wide.csv", "id,name\n" + "".join(f"{key},{'x' * 50_000}\n" for key in range(260, 0, -1)))
        self.fail_each(SPILL, kinds="rwo", most=20)
        self.assertGreater(json.loads(self.right.files["out/summary.json"])["spilled_bytes"], 0)


class Odbc(Scenarios):
    """The values are those that a wrong dialect or type would spoil."""

    def fail_each(self, source, table, most):
        self.write("typed.csv", "id,big,flag,note\n1,18446744073709551615,1,\U0001f600\n2,0.50,0,other\n")
        for choice in (f"--table {table}", f"--query 'select * from {table}' -k id"):
            self.prepare(f"typed.csv '{source}' {choice} --odbc --threads 1 -o out/all.csv", first_run=True)
            self.for_each_call("d", most, lambda outcome: self.judge_failure(outcome, "side B: "))

    def on_server(self, kind, columns, most=25):
        server, table = shared_server(kind), f"faults_{os.getpid()}"
        server.execute(f"create table {table} (id int primary key, {columns}, note varchar(9));\n")
        self.addCleanup(server.execute, f"drop table {table};\n")
        for row in ("1, 18446744073709551615, '1', 'x'", "2, 0, '0', 'y'"):
            server.execute(f"insert into {table} values ({row});\n")
        self.fail_each(server.source(), table, most)

    def test_sqlite(self):
        with closing(sqlite3.connect(self.folder / "typed.db")) as database:
            database.executescript(
                "create table t (id integer primary key, big, flag boolean, note text);"
                "insert into t values (1, x'00ff', 1, char(128512)), (2, 0.1 + 0.2, 0, null)"
            )
        self.fail_each("sqlite:typed.db", "t", 300)
        self.fail_each(f"odbc:Driver=SQLite3;Database={self.folder}/typed.db", "t", 60)

    def test_postgresql(self):
        self.on_server(PostgreSQL, "big numeric, flag boolean")

    def test_mariadb(self):
        self.on_server(MariaDB, "big bigint unsigned, flag tinyint")

    def test_an_engine_without_a_dialect(self):
        self.on_server(Virtuoso, "big decimal(30), flag smallint")


class Signals(Scenarios):
    def judge_signal(self, outcome):
        self.assertEqual(outcome.status, -signal.SIGTERM, outcome.stderr)
        if not self.are_new(outcome.files):
            self.assert_untouched(outcome, self.before)
        return True

    def test_sigterm_leaves_the_old_or_the_new(self):
        for command in (COMPARE, DUMP, DUMP_ALL, JOB, *SHARDS):
            self.prepare(command)
            self.for_each_call(FILE_CALLS, 60, self.judge_signal, raised=signal.SIGTERM)

    def judge_kill(self, outcome):
        """Every file that can be seen is whole."""
        self.assertEqual(outcome.status, -signal.SIGKILL)
        old, new = self.comparable(self.before), self.comparable(self.right.files)
        for name, content in self.comparable(outcome.files).items():
            if "/.rowdiff-" not in name:
                self.assertIn(content, (old.get(name, "absent"), new.get(name, "absent")), name)
        return True

    def test_sigkill_leaves_whole_files(self):
        for command in (COMPARE, DUMP, *SHARDS):
            self.prepare(command)
            self.for_each_call("w", 100, self.judge_kill, raised=signal.SIGKILL)

    def test_no_comparison_reads_dumps_of_two_runs(self):
        def judge(outcome):
            self.judge_kill(outcome)
            seen = {name: content for name, content in outcome.files.items() if "/.rowdiff-" not in name}
            mixed = seen != self.before and not self.are_new(seen)
            if mixed:
                self.assert_trouble(self.rowdiff("out/dumps", "sqlite:b.db"), "only some of its files")
                self.assert_right(self.rowdiff(*self.words))
                self.left = None
            return mixed

        self.prepare(DUMP_ALL)
        self.for_each_call("w", 100, judge, raised=signal.SIGKILL)

    def test_the_next_job_follows_one_whole_history(self):
        def trend(outcome):
            self.assertEqual((outcome.status, sorted(outcome.files)), (1, sorted(self.right.files)))
            checks = json.loads(outcome.files["out/reports/summary.json"])["checks"]
            return [(check["new"], check["persisting"], check["resolved"]) for check in checks.values()]

        def judge(outcome):
            self.judge_kill(outcome)
            self.assertIn(trend(self.rowdiff(*self.words)), ([(1, 2, 1)] * 2, [(0, 3, 0)] * 2))
            self.left = None
            return True

        self.prepare(JOB)
        self.for_each_call("w", 100, judge, raised=signal.SIGKILL)


class ChangingInputs(Scenarios):
    """The answer is that of the file as it was, or as it became before it was opened, or there is none."""

    def change_during(self, command, name, change):
        self.prepare(command)
        path = self.folder / name
        original = path.read_bytes()

        def reset():
            path.write_bytes(original)
            os.utime(path, (0, 0))

        def rewrite():
            with path.open("r+b") as file:
                file.write(change(original))
                file.truncate()

        rewrite()
        self.restore(self.before)
        afterwards = self.rowdiff(*self.words)
        self.left = None
        reset()

        def judge(outcome):
            reset()
            if (outcome.status, self.comparable(outcome.files)) != (
                afterwards.status,
                self.comparable(afterwards.files),
            ) or outcome.status == 2:
                self.judge_failure(outcome, name)
            return "while it was read" in outcome.stderr

        self.for_each_call("ro", 60, judge, raised=signal.SIGSTOP, meanwhile=rewrite)

    def test_it_shrinks_grows_or_changes(self):
        for change in (
            lambda text: b"",
            lambda text: text[: text.index(b"2,")],
            lambda text: text + b"8,last\n",
            lambda text: text.replace(b"name 5", b"nome 5"),
        ):
            self.change_during("a.csv b.csv -k id -o out/all.csv", "a.csv", change)
        self.change_during(DUMP, "a.csv", lambda text: text[: text.index(b"2,")])
        self.change_during("a.csv b.rdump -o out/all.csv", "b.rdump", lambda dump: dump[:-20])


if __name__ == "__main__":
    unittest.main()
