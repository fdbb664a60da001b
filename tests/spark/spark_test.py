"""usage: spark_test.py SPARK_SUBMIT PROGRAM [TEST...]

Submits tools/rowdiff-spark.py to a real Spark with two executors, on tables in PostgreSQL.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SPARK_SUBMIT = Path(sys.argv.pop(1)).resolve()
PROGRAM = Path(sys.argv.pop(1)).resolve()
SCRIPT = Path(__file__).resolve().parents[2] / "tools/rowdiff-spark.py"
ADMINISTRATOR = os.environ["ROWDIFF_TEST_POSTGRESQL"]
PASSWORD = "tr0ub4dor-and-3"

# While the gate has a row, reading order 50,000 waits, so the shard that holds it is caught midway.
TABLES = f"""
create role sparky login password '{PASSWORD}';
create schema authorization sparky;
set role sparky;
create table gate (closed boolean);
create table orders (id bigint primary key, amount int);
insert into orders select n, n % 977 from generate_series(1, 60000) n;
create function held(id bigint, amount int) returns int language plpgsql stable as $$
begin
  if id = 50000 and exists (select from gate) then perform pg_sleep(600); end if;
  return amount + (id % 7001 = 0)::int;
end $$;
create view copied as select id, held(id, amount) as amount from orders where id % 9001 > 0;
analyze orders;
"""

# Stands in for rowdiff. It notes each shard's executor, and kills the first task of the last shard, with its
# Python, once that is in the middle of its rows.
KILLER = """#!/bin/bash
if [[ $2 == run ]]; then
  echo "$4 $PWD" >>{folder}/tasks
  if [[ $4 == 3 ]] && mkdir {folder}/killed 2>/dev/null; then
    {psql} -c 'insert into sparky.gate values (true)'
    (
      until {psql} -c "select pid from pg_stat_activity where wait_event = 'PgSleep'" | grep -q .; do
        sleep 0.2
      done
      {psql} -c 'delete from sparky.gate'
      kill -KILL $PPID $$
    ) </dev/null >/dev/null 2>&1 &
  fi
fi
exec {program} "$@"
"""


def psql(sql):
    command = ["psql", "-XqAt", "--set=ON_ERROR_STOP=1", ADMINISTRATOR]
    return subprocess.run(command, input=sql, text=True, check=True, stdout=subprocess.PIPE).stdout


def without_costs(path):
    summary = json.loads(path.read_text())
    return {name: value for name, value in summary.items() if name not in ("seconds", "spilled_bytes")}


class SparkTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {"ROWDIFF_PASSWORD": PASSWORD, "TMPDIR": str(self.folder)}

    def run_here(self, *command):
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=300
        )

    def submit(self, master, *arguments):
        (self.folder / "events").mkdir(exist_ok=True)
        # A cluster on one machine keeps its executors' logs under Spark's home, so that gets a stand-in.
        home = self.folder / "spark"
        if not home.exists():
            home.mkdir()
            for part in next(SPARK_SUBMIT.parents[1].glob("lib/python3*/site-packages/pyspark")).iterdir():
                if part.name != "work":
                    (home / part.name).symlink_to(part)
        self.environment |= {
            "SPARK_HOME": str(home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": str(self.folder),
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": str(SPARK_SUBMIT.with_name("python")),
            "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        }
        settings = {
            "spark.ui.enabled": "false",
            "spark.logConf": "true",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.compress": "false",
            "spark.eventLog.dir": self.folder / "events",
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "200s",
            "spark.cores.max": 2,
        }
        options = [f"--conf={name}={value}" for name, value in settings.items()]
        return self.run_here(SPARK_SUBMIT, f"--master={master}", *options, SCRIPT, *arguments)

    def test_a_killed_task_is_retried_and_no_password_is_left(self):
        psql(TABLES)
        self.addCleanup(
            psql, "select pg_terminate_backend(pid) from pg_stat_activity where usename = 'sparky'"
        )
        killer = self.folder / "rowdiff"
        killer.write_text(
            KILLER.format(
                folder=shlex.quote(str(self.folder)),
                psql=f"psql -Xqt {ADMINISTRATOR}",
                program=shlex.quote(str(PROGRAM)),
            )
        )
        killer.chmod(0o755)
        source = ADMINISTRATOR.replace("//postgres@", "//sparky@")
        sides = [source, source.replace("@", f":{PASSWORD}@"), "--table-a", "orders", "--table-b=copied"]

        whole = self.run_here(PROGRAM, *sides, "--summary=whole.json")
        sharded = self.submit(
            "local-cluster[2,1,1024]", *sides, "--shards=4", "--rowdiff", killer, "--summary=sharded.json"
        )

        self.assertEqual((sharded.returncode, sharded.stdout), (1, whole.stdout), sharded.stderr[-3000:])
        self.assertEqual(whole.stdout.count("\n"), 1 + 8 + 6)
        self.assertEqual(
            without_costs(self.folder / "sharded.json"), without_costs(self.folder / "whole.json")
        )
        shards, executors = zip(
            *(line.split(" ", 1) for line in (self.folder / "tasks").read_text().splitlines())
        )
        self.assertEqual(sorted(shards), ["0", "1", "2", "3", "3"])
        self.assertEqual(len(set(executors)), 2)
        self.assertIn("Lost task 3.0", sharded.stderr)
        self.assertEqual(list(self.folder.glob("rowdiff-*")), [])

        logs = [*(self.folder / "events").rglob("events_*"), *(self.folder / "spark/work").rglob("stderr")]
        self.assertEqual(len(logs), 3)
        for text in [sharded.stderr, *(log.read_text() for log in logs)]:
            self.assertNotIn(PASSWORD, text)

    def test_a_shard_that_keeps_failing_is_trouble_and_resuming_runs_only_that(self):
        (self.folder / "a.csv").write_text("id,v\n" + "".join(f"{n},{n}\n" for n in range(100)))
        (self.folder / "b.csv").write_text("id,v\n" + "".join(f"{n},{n + (n == 7)}\n" for n in range(100)))
        failing = self.folder / "rowdiff"
        failing.write_text(
            f"#!/bin/bash\n[[ $2 == run ]] && echo $4 >>{self.folder}/tasks\n"
            f"[[ $2 == run && $4 == 2 && ! -e {self.folder}/mended ]] && echo no luck >&2 && exit 2\n"
            f'exec {PROGRAM} "$@"\n'
        )
        failing.chmod(0o755)
        outputs = ["--rowdiff", failing, "-o", "out.csv", "--summary", "s.json"]

        failed = self.submit(
            "local[1,2]", "a.csv", "b.csv", "-k", "id", "--shards=3", "--parts=parts", *outputs
        )
        self.assertEqual(failed.returncode, 2, failed.stderr[-3000:])
        self.assertIn("no luck", failed.stderr)
        self.assertIn("--resume", failed.stderr)
        self.assertIn("missing: shard 2", without_costs(self.folder / "s.json")["error"])
        self.assertFalse((self.folder / "out.csv").exists())

        (self.folder / "mended").touch()
        resumed = self.submit("local[1,2]", "--resume=parts", *outputs)
        self.assertEqual(resumed.returncode, 1, resumed.stderr[-3000:])
        self.assertEqual(
            (self.folder / "out.csv").read_text(), "diff,diff_columns,id,v_a,v_b\nchanged,v,7,7,8\n"
        )
        self.assertEqual((self.folder / "tasks").read_text().split(), ["0", "1", "2", "2", "2"])


if __name__ == "__main__":
    unittest.main()
