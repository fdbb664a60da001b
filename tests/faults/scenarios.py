"""Small runs of every command, in which one call after another goes wrong.

A long run has a seeded sample of its calls tried. ROWDIFF_EVERY_CALL=1 tries them all.
"""

import gzip
import json
import os
import random
import shlex
import signal
import sqlite3
import subprocess
from contextlib import closing

from workshop import CLOCK, Outcome, Workshop

COMPARE = "a.csv b.csv.gz -k id -o out/all.csv.gz -o out/page.html -o out/new.jsonl -f cells"
COMPARE += " --summary out/summary.json"
REPAIR = "a.csv sqlite:b.db --table t -o out/fix.sql"
SPILL = "wide.csv b.csv -k id --memory 16M --only changed -o out/all.csv --summary out/summary.json"
DUMP = "dump a.csv -k id -o out/a.rdump"
DUMP_ALL = "dump sqlite:b.db -o out/dumps"
CAT = "cat b.rdump"
JOB = "run job.toml -o out/reports"
PLAN = "shard plan a.csv b.csv -k id --shards 2 -o out/plan.json"
SHARDS = (
    PLAN,
    "shard run plan.json 1 -o out/1.rpart",
    "shard combine plan.json 0.rpart 1.rpart -o out/all.csv --summary out/summary.json",
)

CHECKS = """
defaults = { key = "id", a = "a.csv" }
checks.plain = { b = "b.csv" }
checks.packed = { b = "b.csv.gz" }
"""


def blocks_of(content):
    """The records of a dump or part that hold rows. The others hold times, so only their types count."""
    records, rest = [], content[12:]
    while rest:
        size = 32 + int.from_bytes(rest[8:16], "little")
        records.append(rest[32:size] if rest.startswith(b"B") else rest[:1])
        rest = rest[size:]
    return records


class Scenarios(Workshop):
    """Each scenario runs on the inputs of one day, over the outputs of the day before."""

    def write_inputs(self, day):
        a = [(key, f"name {key}") for key in (5, 3, 1, 2, 4, 6)]
        b = [(key, f"name {key}") for key in (1, 2, 3, 4)] + [(5, f"day {day}"), (7 + day, "last")]
        for name, rows in (("a.csv", a), ("b.csv", b)):
            self.write(name, "id,name\n" + "".join(f"{key},{text}\n" for key, text in rows))
        (self.folder / "b.csv.gz").write_bytes(gzip.compress((self.folder / "b.csv").read_bytes()))
        self.write("job.toml", CHECKS + ('checks.retired = { b = "b.csv" }' if day == 0 else ""))
        (self.folder / "b.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(self.folder / "b.db", isolation_level=None)) as database:
            database.execute("pragma synchronous = off")
            for table in ("t", "u", f"day{day}"):
                database.execute(f"create table {table} (id integer primary key, name text)")
                database.executemany(f"insert into {table} values (?, ?)", b)
        if "b.rdump" in self.words:
            self.assertEqual(self.rowdiff("dump", "b.csv", "-k", "id", "-o", "b.rdump").status, 0)
        if self.words[0] == "shard":
            self.assertEqual(self.rowdiff(*PLAN.replace("out/", "").split()).status, 0)
            for shard in "01":
                done = self.rowdiff("shard", "run", "plan.json", shard, "-o", f"{shard}.rpart")
                self.assertEqual(done.status, 0)

    def prepare(self, command, first_run=False):
        """Sets `before` to the earlier outputs and `right` to the outcome without a fault."""
        self.restore({})
        self.words = shlex.split(command)
        if not first_run:
            self.write_inputs(0)
            self.assertLess(self.rowdiff(*self.words).status, 2)
            (self.folder / "out/new.jsonl").unlink(missing_ok=True)
        self.before = self.files()
        self.write_inputs(1)
        self.right = self.rowdiff(*self.words)
        self.assertLess(self.right.status, 2, self.right.stderr)
        preloaded = self.environment | {"LD_PRELOAD": os.environ["ROWDIFF_FAULTY_CALLS"]}
        self.server = self.start(*self.words, env=preloaded, stdin=subprocess.PIPE, text=True, bufsize=1)
        self.left = self.right.files

    def attempt(self, kinds, number, raised=0, meanwhile=None):
        """Gives the outcome and the number of calls. `meanwhile` runs while SIGSTOP holds the program."""
        if self.left != self.before:
            self.restore(self.before)
        print(kinds, number, int(raised), file=self.server.stdin)
        status, calls = self.server.stdout.readline().split()
        if status == "stopped":
            meanwhile()
            os.kill(int(calls), signal.SIGCONT)
            status, calls = self.server.stdout.readline().split()
        self.left = self.files()
        stdout, stderr = ((self.folder / name).read_bytes() for name in ("stdout", "stderr"))
        return Outcome(int(status), stdout, stderr.decode(), self.left), int(calls)

    def for_each_call(self, kinds, most, judge, **fault):
        """`judge` says whether the fault had an effect, as some must."""
        outcome, calls = self.attempt(kinds, 0)
        self.assert_right(outcome)
        numbers = range(1, calls + 1)
        if calls > most and not os.environ.get("ROWDIFF_EVERY_CALL"):
            numbers = sorted(random.Random(calls).sample(numbers, most))
        effects = 0
        for number in numbers:
            with self.subTest(command=" ".join(self.words), kinds=kinds, call=number):
                outcome, made = self.attempt(kinds, number, **fault)
                # Threads make the count vary a little.
                effects += judge(outcome) if made >= number else bool(self.assert_right(outcome))
        print(f"{' '.join(self.words)}: {kinds}: tried {len(numbers)} of {calls}, {effects} with effect")
        self.assertGreater(effects, 0, f"no call of the kinds {kinds} made a difference")

    def are_new(self, files):
        return self.comparable(files) == self.comparable(self.right.files)

    def comparable(self, files):
        blocks = {name: blocks_of(files[name]) for name in files if name.endswith((".rdump", ".rpart"))}
        return {name: content and CLOCK.sub(b"", content) for name, content in files.items()} | blocks

    def assert_right(self, outcome):
        self.assertEqual(outcome.status, self.right.status, outcome.stderr)
        self.assertEqual(CLOCK.sub(b"", outcome.stdout), CLOCK.sub(b"", self.right.stdout))
        self.assertEqual(self.comparable(outcome.files), self.comparable(self.right.files), outcome.stderr)

    def judge_failure(self, outcome, cause=""):
        """The right answer, or trouble that changed nothing."""
        if outcome.status == self.right.status and "every difference counts as new" in outcome.stderr:
            self.assert_reports(outcome)
            return True
        if outcome.status == self.right.status:
            self.assert_right(outcome)
            return False
        self.assert_trouble(outcome, cause)
        if self.words[0] == "run" and outcome.files != self.before:
            self.assertIn("error", self.assert_reports(outcome))
            return True
        self.assert_untouched(outcome, self.before)
        self.assertTrue(self.right.stdout.startswith(outcome.stdout) or self.words[0] == "run")
        return True

    def assert_reports(self, outcome):
        """Each check of a job is right or in error. Gives their results."""
        summary = json.loads(outcome.files["out/reports/summary.json"])
        results = {name: check["result"] for name, check in summary["checks"].items()}
        self.assertEqual(list(results), ["plain", "packed"])
        self.assertLessEqual(set(outcome.files), set(self.right.files))
        for name, result in results.items():
            rows = f"out/reports/{name}.csv"
            self.assertIn(result, ("different", "error"))
            self.assertEqual(outcome.files.get(rows), None if result == "error" else self.right.files[rows])
        return results.values()
