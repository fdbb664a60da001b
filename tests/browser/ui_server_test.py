"""usage: ui_server_test.py PROGRAM [TEST...]

What the server of `rowdiff ui` refuses, and what it gives for awkward names and values.
"""

import html
import json
import re
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from ui_program import rowdiff_ui, until

PROGRAM = Path(sys.argv.pop(1)).resolve()


def request(a: str, b: str, *options: tuple[str, str], password: str = "") -> dict[str, object]:
    return {"passwords": [password] * 2, "checks": [{"name": "t", "sources": [a, b], "options": options}]}


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.address = urlsplit(self.enterContext(rowdiff_ui(PROGRAM, self.folder)))

    def send(
        self, method: str, path: str, body: str | None = None, **headers: str
    ) -> tuple[HTTPResponse, str]:
        with closing(HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request(method, path, body, {name.replace("_", "-"): v for name, v in headers.items()})
            response = connection.getresponse()
            return response, response.read().decode()

    def status(self, method: str, path: str, **headers: str) -> int:
        return self.send(method, path, None, **headers)[0].status

    def ask(self, name: str, body: object = None, **parameters: object) -> Any:
        path = f"{self.address.path}api/{name}?{urlencode(parameters)}"
        return json.loads(self.send("POST", path, json.dumps(body))[1])

    def compare(self, a: str, b: str, *options: tuple[str, str]) -> dict[str, int]:
        (self.folder / "a.csv").write_text(a)
        (self.folder / "it's b.csv").write_text(b)
        run = self.ask("run", request("a.csv", "it's b.csv", *options))["run"]
        self.assertTrue(until(lambda: self.ask("status")["state"] == "done"))
        return {"run": run, "check": 0}

    def test_it_listens_on_loopback_alone(self) -> None:
        sockets = [line.split() for name in ("tcp", "tcp6") for line in self.socket_table(name)]
        own = [s[1] for s in sockets if s[3] == "0A" and s[1].endswith(f":{self.address.port:04X}")]
        self.assertEqual(own, [f"0100007F:{self.address.port:04X}"])

    @staticmethod
    def socket_table(name: str) -> list[str]:
        table = Path("/proc/net") / name
        return table.read_text().splitlines()[1:] if table.exists() else []

    def test_every_request_needs_the_token(self) -> None:
        self.assertRegex(self.address.path, "^/[0-9a-f]{32}/$")
        for method, path in (("GET", ""), ("GET", "main.js"), ("GET", "style.css"), ("POST", "api/setup")):
            self.assertEqual(self.status(method, self.address.path + path), 200)
            for root in ("/", f"/{'0' * 32}/", self.address.path[:-2] + "/"):
                self.assertEqual(self.status(method, root + path), 403)

    def test_other_origins_and_hosts_are_refused(self) -> None:
        path = self.address.path + "api/setup"
        self.assertEqual(self.status("POST", path, Origin=f"http://{self.address.netloc}"), 200)
        self.assertEqual(self.status("POST", path, Host=f"localhost:{self.address.port}"), 200)
        for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
            self.assertEqual(self.status("POST", path, Origin=origin), 403)
        host = f"example.org:{self.address.port}"
        self.assertEqual(self.status("POST", path, Host=host, Origin=f"http://{host}"), 403)
        self.assertEqual(self.status("GET", self.address.path, Host=host), 403)

    def test_sizes_are_capped(self) -> None:
        path = self.address.path + "api/setup"
        self.assertEqual(self.status("POST", path, Content_Length="3000000"), 413)
        self.assertEqual(self.status("POST", path, Transfer_Encoding="chunked"), 411)
        self.assertEqual(self.status("POST", path, Content_Encoding="gzip"), 411)
        try:
            self.assertEqual(self.status("POST", path, **{f"X{i}": "x" * 5000 for i in range(500)}), 400)
        except ConnectionError:
            self.assertEqual(self.status("POST", path), 200)

    def test_the_page_has_a_strict_policy(self) -> None:
        policy = self.send("GET", self.address.path)[0].headers["Content-Security-Policy"]
        self.assertRegex(policy, "^default-src 'none'; script-src 'self';.*frame-ancestors 'none'")
        self.assertNotIn("unsafe", policy)

    def test_the_page_writes_no_file_and_reads_no_pipe(self) -> None:
        for option in ("output", "summary", "write-job", "format"):
            refusal = self.ask("run", request("a.csv", "b.csv", (option, "x.csv")))
            self.assertEqual(refusal["error"], f"--{option} is not an option of the page")
        self.assertEqual(self.ask("run", request("-", "b.csv"))["error"], "-: is a pipe or a device")
        self.assertEqual(self.ask("run", [])["error"], "the request is malformed")

    def test_no_password_comes_back(self) -> None:
        sources = ("postgresql://me:hunter2@db/shop?sslmode=require", "odbc:DSN=dwh;PWD=hunter2")
        body = request(*sources, ("table", "t"), password="hunter2")
        self.assertEqual(
            self.ask("source", body), {"safe": sources[0].replace(":hunter2", ""), "changed": True}
        )
        equivalent = self.ask("equivalent", body)
        self.assertIn("odbc:DSN=dwh", equivalent["commands"])
        self.assertNotIn("hunter2", json.dumps(equivalent))

    def test_pages_hold_the_rows_of_the_report(self) -> None:
        header = 'id,x|y,x,"it\'s, so"\n'
        a = header + '1,=1+1,,<b>\n2,\'q,"",a\n3,"two\nlines",-1,a\n4,a,a,a\n'
        b = header + '1,=1+2,"",<i>\n2,q,"",a\n3,"two\nlines",-2,a\n5,b,b,b\n'
        cases: dict[int, list[tuple[str, str]]] = {5: [("key", "id")], 8: []}
        for differences, options in cases.items():
            result = self.compare(a, b, *options)
            report = self.send("GET", f"{self.address.path}download?format=html&{urlencode(result)}")[1]
            rows = self.ask("rows", first=0, size=100, **result)["markup"]
            self.assertEqual(rows.count("<tbody"), differences)
            self.assertIn(rows, report)

    def test_pages_of_any_filter_come_in_any_order(self) -> None:
        rows = 30_000
        note = '"Say ""Hi""\nto all of them"'
        a = "id,x,y\n" + "".join(f"{i},{note if i % 3 else 'no'},{i % 2}\n" for i in range(rows))
        b = "id,x,y\n" + "".join(f"{i},other,0\n" for i in range(rows) if i % 5)
        result = self.compare(a, b, ("key", "id"))
        cases: list[tuple[dict[str, object], list[int]]] = [
            ({}, list(range(rows))),
            ({"kind": "only_a"}, list(range(0, rows, 5))),
            ({"column": 1}, [i for i in range(rows) if i % 5 and i % 2]),
            ({"search": 'y "hI"'}, [i for i in range(rows) if i % 3]),
            ({"search": "changed"}, []),
        ]

        def check(filters: dict[str, object], wanted: list[int]) -> None:
            for first in (len(wanted) // 2, max(len(wanted) - 7, 0), 0, len(wanted) // 3):
                page = self.ask("rows", first=first, size=10, count="true", **filters, **result)
                found = [int(number) for number in re.findall(r'id="r(\d+)"', page["markup"])]
                self.assertEqual((found, page["matches"]), (wanted[first:][:10], len(wanted)))

        for filters, wanted in cases:
            check(filters, wanted)
        check(*cases[0])
        again = request("a.csv", "it's b.csv", ("key", "id"), ("ignore", "x"), ("ignore", "y"))
        self.assertEqual(self.ask("again", again, **result), {})
        self.assertTrue(until(lambda: self.ask("status")["state"] == "done"))
        check({}, list(range(rows // 5)))

    def test_a_remedy_and_the_command_keep_awkward_names(self) -> None:
        result = self.compare('id,"it\'s $x",n\n1,a ,1\n', 'id,"it\'s $x",n\n1,a,1\n', ("key", "id"))
        remedy = self.ask("result", **result)["columns"][0]["remedy"]
        self.assertEqual(remedy, [["trim", "it's $x"]])
        command = self.ask("equivalent", request("a.csv", "it's b.csv", ("key", "id"), *remedy))["commands"]
        elsewhere = self.enterContext(tempfile.TemporaryDirectory())
        done = subprocess.run(
            ["sh", "-c", f'rowdiff() {{ "$0" "$@"; }}; {command} -q', PROGRAM], cwd=elsewhere
        )
        self.assertEqual(done.returncode, 0)

    def test_other_ways_to_compare_give_a_result(self) -> None:
        for option, listed in ((("aggregates", ""), 0), (("recheck", "1ms"), 2), (("only", "only_a"), 1)):
            result = self.compare("id,n\n1,1\n2,2\n", "id,n\n1,3\n", ("key", "id"), option)
            self.assertEqual(self.ask("result", **result)["differences"], listed, option)

    def test_a_new_run_ends_the_results_of_the_last(self) -> None:
        first = self.compare("id\n1\n", "id\n2\n")
        self.compare("id\n1\n", "id\n1\n")
        self.assertEqual(self.ask("result", **first)["error"], "these results are gone")

    def test_the_browser_gets_the_address_in_private_and_nothing_is_left(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        opener = self.folder / "xdg-open"
        opener.write_text(f'#!/bin/sh\necho "$@" >{self.folder}/opened\n')
        opener.chmod(0o755)
        opened = self.folder / "opened"
        with rowdiff_ui(PROGRAM, folder, DISPLAY="none", PATH=str(self.folder)) as address:
            self.assertTrue(until(lambda: opened.exists() and opened.read_text()))
            signpost = Path(opened.read_text().strip())
            self.assertEqual(signpost.parent.stat().st_mode & 0o777, 0o700)
            self.assertEqual(re.findall('url=(.*)"', html.unescape(signpost.read_text())), [address])
        self.assertEqual(list(folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
