"""usage: ui_test.py PROGRAM [TEST...]

Goes through the steps of `rowdiff ui` in a real browser, beside the servers of tools/servers.
With ROWDIFF_SCREENSHOTS set to a folder, it saves a wide and a narrow picture of each step there.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from chromium import ENTER, TAB, Browser, chromium
from ui_program import rowdiff_ui, until

PROGRAM = Path(sys.argv.pop(1)).resolve()
SERVERS = {
    "a": urlsplit(os.environ["ROWDIFF_TEST_POSTGRESQL"]),
    "b": urlsplit(os.environ["ROWDIFF_TEST_MARIADB"]),
}
NAME = f"shop{os.getpid()}"  # of the database and of its user
PASSWORD = "sesame; @pen"

OLD_SHOP = """
create table orders (order_id int primary key, customer text, total numeric(9, 2), loaded_at date);
insert into orders select i, 'customer ' || i, i * 1.25, '2024-01-01' from generate_series(1, 400) i;
create table customers (id int primary key, name text);
insert into customers values (1, 'Ada'), (2, 'Grace');
create table articles (id int primary key);
create schema audit;
create table audit.log (line text);
analyze orders, customers;
"""
NEW_SHOP = """
create table orders (OrderId int primary key, customer text, amount decimal(9, 2), loaded_at date);
insert into orders select seq, concat('customer ', seq, if(seq <= 250, ' ', '')), seq * 1.25 + (seq = 300),
  '2024-02-02' from seq_1_to_399;
create table customers (id int primary key, name text);
insert into customers values (1, 'Ada'), (2, 'Grace');
create table items (id int primary key);
"""
COUNTS = ".counts dd b"
KEYS = ".differences tbody .row span"
RANGE = ".filters .pager span"


def sql(side: str, script: str, database: str = NAME) -> str:
    server = SERVERS[side]
    if side == "a":
        client = ["psql", "-XqAt", "--set=ON_ERROR_STOP=1", server._replace(path=f"/{database}").geturl()]
    else:
        client = [
            "mariadb",
            "--no-defaults",
            "-BN",
            "-uroot",
            f"-h{server.hostname}",
            f"-P{server.port}",
            database,
        ]
    return subprocess.run(client, input=script, text=True, stdout=subprocess.PIPE, check=True).stdout.strip()


def named(name: str) -> str:
    return f"[name={json.dumps(name)}]"


class PageTest(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())
        sql(
            "a",
            f"create role {NAME} login password '{PASSWORD}'; create database {NAME} owner {NAME}",
            "postgres",
        )
        sql("a", f"set role {NAME}; {OLD_SHOP}")
        user = f"{NAME}@localhost identified by '{PASSWORD}'"
        sql("b", f"create database {NAME}; grant all on {NAME}.* to {user}; use {NAME}; {NEW_SHOP}", "mysql")

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.downloads = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / ".odbc.ini").write_text(
            f"[ledger]\nDriver=SQLite3\nDatabase={self.folder}/ledger.db\n"
        )
        address = self.enterContext(rowdiff_ui(PROGRAM, self.folder, ODBCINI=f"{self.folder}/.odbc.ini"))
        self.browser.download_to(str(self.downloads))
        self.browser.open(address)

    def tearDown(self) -> None:
        self.assertEqual([line for line in self.browser.complaints() if "status of 400" not in line], [])

    def expect(self, selector: str, *texts: str) -> None:
        until(lambda: self.browser.texts(selector) == list(texts))
        self.assertEqual(self.browser.texts(selector), list(texts), self.browser.texts("main"))

    def expect_words(self, selector: str, words: str) -> None:
        until(lambda: words in " ".join(self.browser.texts(selector)))
        self.assertIn(words, " ".join(self.browser.texts(selector)), self.browser.texts("main"))

    def ready(self, selector: str) -> str:
        present = until(lambda: self.browser.texts(selector) and not self.browser.texts("[aria-busy=true]"))
        self.assertTrue(present, f"{selector} in {self.browser.texts('main')}")
        return selector

    def click(self, selector: str) -> None:
        self.browser.click(self.ready(selector))

    def type(self, selector: str, text: str) -> None:
        self.browser.type(self.ready(selector), text)

    def choose(self, selector: str, text: str) -> None:
        self.browser.evaluate(f"document.querySelector({json.dumps(self.ready(selector))}).focus()")
        options = self.browser.evaluate("[...document.activeElement.options].map(option => option.text)")
        self.browser.click(f"{selector} option:nth-child({options.index(text) + 1})")

    def proceed(self, step: str) -> None:
        self.click(named("next"))
        self.ready(f"#step-{step}")

    def download(self, selector: str, name: str) -> Path:
        self.click(selector)
        self.assertTrue(until((self.downloads / name).exists), name)
        return self.downloads / name

    def look(self, name: str) -> None:
        """Nothing may stick out sideways, in a narrow window or a wide one."""
        for width in (390, 1280):
            self.browser.resize(width, 900)
            self.assertEqual(
                self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), True, name
            )
            if folder := os.environ.get("ROWDIFF_SCREENSHOTS"):
                self.browser.resize(
                    width, min(self.browser.evaluate("document.documentElement.scrollHeight"), 1800)
                )
                (Path(folder) / f"{name}-{width}.png").write_bytes(self.browser.screenshot())
        self.browser.resize(1280, 900)

    def fill_in_servers(self) -> None:
        self.choose(f"#side-b {named('engine')}", "MariaDB or MySQL")
        for side, server in SERVERS.items():
            fields = {"host": server.hostname, "port": server.port, "database": NAME, "user": NAME}
            for name, value in (fields | {"password": PASSWORD}).items():
                self.type(f"#side-{side} {named(name)}", str(value))

    def test_postgresql_against_mariadb(self) -> None:
        self.ready("#side-a")
        self.look("0-start")
        self.fill_in_servers()
        for side in "ab":
            self.type(f"#side-{side} {named('password')}", "wrong")
        self.click(named("next"))
        self.expect(".outcome .bad", *["The server refused the user name or the password."] * 2)
        self.look("1-wrong-password")
        for side in "ab":
            self.type(f"#side-{side} {named('password')}", PASSWORD)
            self.click(f"#side-{side} {named('test')}")
        self.expect(".outcome .good", "Connected. It has 4 tables.", "Connected. It has 3 tables.")
        self.proceed("tables")

        self.expect(".tables tbody th", "audit.log", "public.articles", "public.customers", "public.orders")
        self.choose(named("schema-a"), "A: public")
        self.expect(".tables tbody th", "public.articles", "public.customers", "public.orders")
        self.expect(".rest", "Without a partner in A: items.")
        self.type(named("search"), "ord")
        self.expect(".tables tbody td:nth-child(2)", "about 400 rows")
        self.click(named("table:public.orders"))
        self.type(named("search"), "public")
        self.look("2-tables")
        self.proceed("columns")

        self.expect(".key", "Rows are paired by order_id.")
        self.expect(
            ".pairing tr:nth-child(2) .only_a .samples span", "customer 1", "customer 2", "customer 3"
        )
        self.expect(".pairing .only_a .type", "integer", "text", "numeric(9,2)", "date")
        self.look("3-columns")
        self.choose(named("partner:total"), "amount")
        self.expect(".alone")
        self.click(named("compare:loaded_at"))
        self.expect(".ignored .only_a b", "loaded_at")
        self.proceed("report")

        self.expect(COUNTS, "148", "251", "1", "0")
        self.expect(RANGE, "1–100 of 252")
        self.look("5-report")
        self.click(named("last-page"))
        self.expect(RANGE, "201–252 of 252")
        self.assertEqual(self.browser.texts(KEYS)[-2:], ["order_id 300", "order_id 400"])
        self.choose(named("column"), "total")
        self.expect(KEYS, "order_id 300")
        differences = self.download("#download-csv", "public.orders-differences.csv")
        self.assertEqual(len(differences.read_text().splitlines()), 253)

        self.browser.reload()
        self.expect(COUNTS, "148", "251", "1", "0")
        self.assertNotIn("sesame", self.browser.evaluate("JSON.stringify([sessionStorage, localStorage])"))
        self.click(named("apply"))
        for place in (1, 2):
            self.type(f"dialog .beside:nth-child({place}) input", PASSWORD)
        self.look("5-passwords")
        self.browser.click(named("unlock"))
        self.expect(COUNTS, "398", "1", "1", "0")

        self.click(named("repair"))
        self.ready("#download-sql")
        self.browser.reload()
        self.ready("#download-sql")
        self.look("5-repair")
        script = self.download("#download-sql", "public.orders-repair.sql").read_text()
        self.proceed("repeat")
        self.ready("#command")
        self.look("6-repeat")
        (command,) = self.browser.texts("#command")
        job = self.download("#save-job", "job.toml")
        self.assertNotIn("sesame", command + job.read_text())
        commands = [command, f"rowdiff run {job}"]
        self.assertEqual([self.run_in_shell(each) for each in commands], [1, 1])
        sql("b", script)
        self.assertEqual([self.run_in_shell(each) for each in commands], [0, 0])

    def run_in_shell(self, command: str) -> int:
        variables = os.environ | {
            "ROWDIFF_PASSWORD": PASSWORD,
            "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        }
        return subprocess.run(
            command, shell=True, cwd=self.folder, env=variables, capture_output=True
        ).returncode

    def test_many_tables(self) -> None:
        self.fill_in_servers()
        self.proceed("tables")
        self.click(named("table:public.customers"))
        self.choose(named("partner:public.articles"), "items")
        self.click(named("table:public.orders"))
        self.expect(".actions output", "3 tables chosen")
        self.proceed("columns")
        self.choose(named("pair"), "public.orders")
        self.click(named("compare:loaded_at"))
        self.expect(".ignored .only_a b", "loaded_at")
        self.proceed("report")
        self.expect(".checks .kind", "Different", "Equal", "Equal")
        self.look("5-many")
        self.click(".checks .link")
        self.expect(".scope dd p:first-child", "loaded_at left out")
        self.click(named("repair"))
        self.expect_words(".failure", "B has no column for A's total")
        self.proceed("repeat")
        job = self.download("#save-job", "job.toml")
        self.assertEqual(self.run_in_shell(f"rowdiff run {job} public.customers public.articles"), 0)
        self.assertEqual(self.run_in_shell(f"rowdiff run {job}"), 1)

    def test_cancel_stops_the_database(self) -> None:
        def sleepers() -> str:
            return sql(
                "a",
                f"select count(*) from pg_stat_activity where usename = '{NAME}' and wait_event = 'PgSleep'",
            )

        self.fill_in_servers()
        self.proceed("tables")
        self.click(named("queries"))
        self.type(named("query-a"), "select id, name from customers, pg_sleep(600)")
        self.type(named("query-b"), "select id, name from customers")
        self.look("2-queries")
        self.proceed("columns")
        self.expect_words(".notice", "There are no sample rows")
        self.assertTrue(until(lambda: sleepers() == "0"))
        self.proceed("run")
        self.assertTrue(until(lambda: sleepers() == "1"))
        self.browser.reload()
        self.expect_words(".figures", " s")
        self.look("4-run")
        self.click(named("cancel"))
        self.expect_words(".notice", "The comparison was cancelled")
        self.assertTrue(until(lambda: sleepers() == "0"))

    def test_two_files(self) -> None:
        rows = [f"{i},Town {i % 7},{i}.50" for i in range(1, 301)]
        (self.folder / "exports").mkdir()
        (self.folder / "exports/old.csv").write_text(
            "\n".join(["id,city,price", *rows, "301,<img src=x>,1\n"])
        )
        (self.folder / "new.csv").write_text(
            "\n".join(["id,city,price", *(row.upper() + "1" for row in rows)])
        )
        for side in "ab":
            self.choose(f"#side-{side} {named('engine')}", "CSV file, dump or folder")
        self.click(f"#side-a {named('browse')}")
        self.click(named("exports"))
        self.ready(named("old.csv"))
        self.look("1-browse")
        self.click(named("old.csv"))
        self.type(f"#side-b {named('path')}", "missing.csv" + ENTER)
        self.expect(".outcome .bad", "There is no such file.")
        self.look("1-files")
        self.type(f"#side-b {named('path')}", "new.csv")
        self.proceed("columns")

        self.expect_words(".key", "Rows are paired by id, a guess from the first rows.")
        self.choose(named("rule:price"), "Numbers within…")
        self.type(named("tolerance:price"), "0.002" + TAB)
        self.click(".options details:nth-child(2) summary")
        self.look("3-rules")
        self.browser.reload()
        self.expect(".chip", "Numbers within×")
        self.proceed("report")
        self.expect(COUNTS, "0", "300", "1", "0")
        self.expect(".scope code", "--tolerance price=0.002")
        self.type(named("search"), "<IMG")
        self.expect(KEYS, "id 301")
        self.expect_words(".differences td", "<img src=x>")
        self.click(named("apply"))
        self.expect(COUNTS, "300", "0", "1", "0")
        self.assertIn("--ignore-case city", self.download("#download-html", "old-report.html").read_text())
        self.proceed("repeat")
        self.expect_words("#command", "/new.csv --key id --tolerance price=0.002 --ignore-case city --output")

    def test_two_folders_whose_keys_do_not_pair(self) -> None:
        for side, spell in (("a", str.lower), ("b", str.upper)):
            (self.folder / side).mkdir()
            (self.folder / side / "parts.csv").write_text(
                "code,n\n" + "".join(spell(f"p{i},1\n") for i in range(50))
            )
            (self.folder / side / "sizes.csv").write_text("id,n\n1,2\n")
            self.choose(f"#side-{side} {named('engine')}", "CSV file, dump or folder")
            self.type(f"#side-{side} {named('path')}", side)
        self.proceed("tables")
        self.click(named("all"))
        self.proceed("columns")
        self.expect_words(".key", "Rows are paired by code")
        self.proceed("report")
        self.click(".checks .link")
        self.click(f".warning {named('apply')}")
        self.expect(COUNTS, "50", "0", "0", "0")
        self.click(named("back"))
        self.expect(".checks .kind", "Equal", "Equal")
        self.proceed("repeat")
        self.expect_words("#command", "/b/sizes.csv --key id --output sizes.html")
        self.assertEqual(self.run_in_shell(f"rowdiff run {self.download('#save-job', 'job.toml')}"), 0)

    def test_a_file_against_a_data_source(self) -> None:
        script = "create table accounts as select 1 as id; create table other (id)"
        subprocess.run(["sqlite3", self.folder / "ledger.db", script], check=True)
        (self.folder / "Accounts.csv").write_text("id\n1\n")
        self.choose(f"#side-a {named('engine')}", "CSV file, dump or folder")
        self.type(f"#side-a {named('path')}", "Accounts.csv")
        self.choose(f"#side-b {named('engine')}", "Installed ODBC data source (DSN)")
        self.choose(named("dsn"), "ledger")
        self.proceed("tables")
        self.click(named("all"))
        self.expect(".actions output", "1 table chosen")
        self.proceed("columns")
        self.proceed("report")
        self.expect(".verdict b", "Equal")

    def test_a_password_inside_an_address_is_not_stored(self) -> None:
        self.choose(f"#side-a {named('engine')}", "URL or ODBC connection string")
        self.type(named("address"), "postgresql://me:sesame@db/shop" + TAB)
        self.assertTrue(
            until(lambda: "me@db/shop" in self.browser.evaluate("JSON.stringify(sessionStorage)"))
        )
        self.assertNotIn("sesame", self.browser.evaluate("JSON.stringify(sessionStorage)"))


if __name__ == "__main__":
    unittest.main()
