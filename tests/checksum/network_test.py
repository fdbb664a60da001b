#!/usr/bin/env python3
"""A merge suggests checksums when it waited for the network, and not when it waited for a server.

usage: network_test.py ROWDIFF
"""

import os
import subprocess
import sys
import unittest
from urllib.parse import urlsplit

from toolkit.relay import Link, relay

ADVICE = "try --method checksum"
ROWS = {
    "POSTGRESQL": "select i as id, repeat('x', 200) as v from generate_series(1, 4000) i",
    "MARIADB": "select seq as id, repeat('x', 200) as v from seq_1_to_4000",
}
SLOW_LINK = Link(bits_per_second=4e6, round_trip=0.002)


def compare(link: Link | None, query_b: str, *options: str) -> str:
    a, b = (os.environ[f"ROWDIFF_TEST_{engine}"] for engine in ROWS)
    port = urlsplit(a).port or 0
    with relay(port, link or Link(bits_per_second=1e12, round_trip=0)) as near:
        queries = [f"--query-a={ROWS['POSTGRESQL']}", f"--query-b={query_b}"]
        command = [sys.argv[1], a.replace(f":{port}/", f":{near}/"), b, "--key=id", *queries, *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise AssertionError(done.stderr)
    return done.stderr


class Advice(unittest.TestCase):
    def test_slow_link(self) -> None:
        self.assertIn(ADVICE, compare(SLOW_LINK, ROWS["MARIADB"]))
        self.assertIn(ADVICE, compare(SLOW_LINK, ROWS["MARIADB"], "--odbc"))

    def test_busy_server(self) -> None:
        self.assertNotIn(ADVICE, compare(None, ROWS["MARIADB"] + " where seq > 1 or sleep(2) = 0"))

    def test_most_rows_differ(self) -> None:
        self.assertNotIn(ADVICE, compare(SLOW_LINK, ROWS["MARIADB"].replace("'x'", "'y'")))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
