"""The system runs out of room, descriptors or memory, or a standard stream is of no use."""

import json
import os
import resource
import signal
import unittest

from scenarios import CAT, COMPARE, DUMP_ALL, JOB, SPILL, Scenarios
from toolkit.servers import MariaDB
from workshop import shared_server

MEGABYTE = 1 << 20


class Limits(Scenarios):
    def setUp(self):
        super().setUp()
        rows = (f"{key},{os.urandom(25_000).hex()}\n" for key in range(260, 5, -1))
        self.write("wide.csv", "id,name\n" + "".join(rows))

    def under(self, limit, value):
        self.restore(self.before)
        return self.rowdiff(*self.words, preexec_fn=lambda: resource.setrlimit(limit, (value, value)))

    def rise_until_it_works(self, command, limit, values, cause):
        self.prepare(command)
        for failures, value in enumerate(values):
            with self.subTest(command=command, limit=value):
                if not self.judge_failure(self.under(limit, value), cause):
                    self.assertGreater(failures, 0)
                    return
        self.fail(f"{command} never worked")

    def test_outputs_find_no_room(self):
        for command in (COMPARE, DUMP_ALL, JOB):
            sizes = [0, 100, 4000, 100_000]
            self.rise_until_it_works(command, resource.RLIMIT_FSIZE, sizes, "out/.*too large")

    def test_temporary_files_find_no_room(self):
        sizes = [1000, 100_000, 30 * MEGABYTE]
        self.rise_until_it_works(SPILL, resource.RLIMIT_FSIZE, sizes, "--temp-dir.*too large")

    def test_few_descriptors(self):
        for command in (COMPARE, SPILL, DUMP_ALL, JOB):
            self.rise_until_it_works(command, resource.RLIMIT_NOFILE, range(4, 20), "open")

    def test_a_memory_cap(self):
        def starts(cap):
            self.words = ["--version"]
            return self.under(resource.RLIMIT_AS, cap).status == 0

        self.before = {}
        least = next(cap for cap in range(32 * MEGABYTE, 512 * MEGABYTE, 8 * MEGABYTE) if starts(cap))
        caps = range(least, least + 512 * MEGABYTE, 4 * MEGABYTE)
        for command in (COMPARE, SPILL):
            self.rise_until_it_works(f"{command} --threads 2", resource.RLIMIT_AS, caps, "memory")

    def test_the_default_memory_keeps_within_a_cap(self):
        self.write("wide.csv", "id,name\n" + "".join(f"{key},{'x' * 50_000}\n" for key in range(900, 5, -1)))
        self.prepare(SPILL.replace("--memory 16M", "--threads 1"))
        self.assertEqual(json.loads(self.right.files["out/summary.json"])["spilled_bytes"], 0)
        outcome = self.under(resource.RLIMIT_DATA, 100 * MEGABYTE)
        self.assert_right(outcome)
        self.assertGreater(json.loads(outcome.files["out/summary.json"])["spilled_bytes"], 0)


class Streams(Scenarios):
    def with_streams(self, command, **streams):
        self.prepare(command)
        self.restore(self.before)
        return self.rowdiff(*self.words, **streams)

    def closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        return writing

    def test_standard_output_is_full(self):
        with open("/dev/full", "wb") as full:
            for command in (COMPARE, CAT, "inspect a.csv", "dump a.csv -o -", "run job.toml"):
                self.judge_failure(self.with_streams(command, stdout=full), "standard output.*No space")

    def test_a_closed_pipe(self):
        # MariaDB's library has the signal ignored.
        server = f"a.csv {shared_server(MariaDB).source()} --query 'select 1 as id' -o out/all.csv -f csv"
        for command in (COMPARE, server, CAT, "dump a.csv -o -", JOB, "sqlite:b.db sqlite:b.db"):
            outcome = self.with_streams(command, stdout=self.closed_pipe())
            self.assertEqual(outcome.status, -signal.SIGPIPE, command)
            self.assertNotIn("cannot write", outcome.stderr)
            self.assert_untouched(outcome, self.before)

    def test_a_closed_pipe_whose_signal_is_ignored(self):
        outcome = self.with_streams(COMPARE, stdout=self.closed_pipe(), restore_signals=False)
        self.assertTrue(self.judge_failure(outcome, "standard output"))

    def test_no_file_takes_the_place_of_a_closed_stream(self):
        outcome = self.with_streams(COMPARE, preexec_fn=lambda: os.close(1))
        self.assertTrue(self.judge_failure(outcome, "standard output"))
        self.assert_right(self.with_streams(f"{COMPARE} --verbose", preexec_fn=lambda: os.close(2)))
        outcome = self.rowdiff("a.csv", "-", "-k", "id", preexec_fn=lambda: os.close(0))
        self.assert_trouble(outcome, "standard input")


class Mistakes(Scenarios):
    def test_the_summary_tells_of_them(self):
        for mistake in (["--kye", "id"], ["third.csv"], ["--key"]):
            self.prepare("a.csv a.csv --summary out/summary.json")
            outcome = self.rowdiff(*self.words, *mistake)
            self.assert_trouble(outcome)
            self.assertEqual(json.loads(outcome.files["out/summary.json"])["result"], "error")

    def test_the_summary_replaces_no_source(self):
        self.prepare(COMPARE)
        source = (self.folder / "b.csv").read_bytes()
        for words in ("a.csv --summary b.csv", "a.csv --kye id --summary b.csv"):
            self.assert_trouble(self.rowdiff(*words.split()))
            self.assertEqual((self.folder / "b.csv").read_bytes(), source)


if __name__ == "__main__":
    unittest.main()
