"""Wherever a password is given, and whether or not it is right, nothing that rowdiff writes holds it."""

import itertools
import os
import unittest
from pathlib import Path
from urllib.parse import quote

from mail_server import mail_server
from toolkit.servers import HOST, MariaDB, PostgreSQL
from workshop import Workshop, shared_server

# Each word is looked for alone, so no way of escaping the rest hides it.
WORDS = ("sesame", "barley")
PASSWORD = "sesame;}'%/@ barley"
USER = f"faults{os.getpid()}"
POSTGRESQL, MARIADB = SERVERS = shared_server(PostgreSQL), shared_server(MariaDB)


def setUpModule():
    literal = PASSWORD.replace("'", "''")
    POSTGRESQL.execute(f"create role {USER} login password '{literal}'")
    unittest.addModuleCleanup(POSTGRESQL.execute, f"drop role {USER}")
    MARIADB.execute(f"create user {USER}@localhost identified by '{literal}'")
    unittest.addModuleCleanup(MARIADB.execute, f"drop user {USER}@localhost")
    MARIADB.execute(f"grant select on rowdiff.* to {USER}@localhost")


def sources(server, password):
    """Each with the options that it needs. The last two leave the password to the environment."""
    database = server.source().rsplit("/", 1)[1]
    url = f"{server.name}://{USER}{{}}@{HOST}:{server.port}/{database}"
    driver = "PostgreSQL Unicode" if server is POSTGRESQL else "MariaDB Unicode"
    string = f"odbc:Driver={driver};Server={HOST};Port={server.port};Database={database};UID={USER}"
    encoded = quote(password, safe="")
    return [
        (url.format(":" + encoded), []),
        (url.format("") + "?password=" + encoded, ["--odbc"]),
        (string + ";PWD={" + password.replace("}", "}}") + "};CommLog=1", []),
        (url.format(""), []),
        (string, []),
    ]


class Passwords(Workshop):
    def setUp(self):
        super().setUp()
        self.write("a.csv", "id\n2\n")

    def assert_silent(self, *texts):
        for text, word in itertools.product(texts, WORDS):
            self.assertNotIn(word.encode(), text or b"")

    def expect(self, status, *words):
        self.restore({})
        began = (self.folder / "out").stat().st_mtime
        process = self.start(*words, "--verbose")
        outcome = self.finish(process)
        with self.subTest(words=words):
            self.assertEqual(outcome.status, status, outcome.stderr)
            self.assert_silent(outcome.stdout, outcome.stderr.encode(), *outcome.files.values())
            # Where psqlodbc writes its logs. An earlier process may have had the same number.
            logs = Path("/tmp").glob(f"*_rowdiff_*[!0-9]{process.pid}.log")
            self.assertEqual([log for log in logs if log.stat().st_mtime >= began], [])

    def test_commands(self):
        outputs = "-o out/page.html -o out/all.txt --summary out/s.json --write-job out/job.toml".split()
        for server, password in itertools.product(SERVERS, (PASSWORD, PASSWORD + "!")):
            self.environment["ROWDIFF_PASSWORD"] = password
            right = password == PASSWORD
            for source, way in sources(server, password):
                side = [source, "--query", "select 1 as id", *way]
                self.expect(1 if right else 2, "a.csv", *side, *outputs)
                self.expect(0 if right else 2, "dump", *side, "-o", "out/one.rdump")
                if right:
                    self.expect(0, "inspect", *side)
                    self.expect(2, source, source, "--tables", "absent", *way, "-o", "out/reports")

    def test_shards(self):
        self.environment["ROWDIFF_PASSWORD"] = PASSWORD
        for source, way in sources(POSTGRESQL, PASSWORD)[:3]:
            side = [source, "--query", "select 1 as id", "-k", "id", *way]
            for status, words, kept in (
                (0, ["plan", "a.csv", *side, "--shards", "1"], "plan.json"),
                (0, ["run", "plan.json", "0"], "0.rpart"),
                (1, ["combine", "plan.json", "0.rpart"], "page.html"),
            ):
                self.expect(status, "shard", *words, "-o", f"out/{kept}")
                (self.folder / "out" / kept).rename(self.folder / kept)
            self.expect(2, "shard", "run", source, "0", "-o", "out/0.rpart")
        self.environment["ROWDIFF_PASSWORD"] = PASSWORD + "!"
        self.expect(2, "shard", "run", "plan.json", "0", "-o", "out/0.rpart")

    def test_a_source_in_the_wrong_place(self):
        for source, _ in sources(POSTGRESQL, PASSWORD)[:3]:
            for words in (["cat", source], ["run", source], ["a.csv", "a.csv", source], ["ui", source]):
                self.expect(2, *words)
            self.expect(2, "a.csv", "a.csv", "--keys-from", source)

    def test_a_source_that_passes_for_a_file(self):
        for source in (
            f"postgresql:/me:sesame@{HOST}/shop",
            f"postgresql//me:sesame@{HOST}/shop",
            f"host={HOST} user=me password=sesame",
            "me/sesame@shop",
        ):
            self.write("job.toml", f'checks.one = {{ a = "a.csv", b = "{source}" }}')
            self.expect(0, "run", "job.toml", "--dry-run")
            self.expect(2, "a.csv", source, "--write-job", "out/job.toml")

    def test_jobs_their_history_and_mail(self):
        inbox = self.enterContext(mail_server())
        self.environment |= {"RIGHT": PASSWORD, "WRONG": PASSWORD + "!"}
        lines = ['defaults = { a = "a.csv", query = "select 1 as id" }']
        for server, name in itertools.product(SERVERS, ("RIGHT", "WRONG")):
            for source, _ in sources(server, self.environment[name]):
                number = len(lines)
                lines.append(f'sources.s{number} = {{ url = "{source}", password-env = "{name}" }}')
                lines.append(f'checks.c{number} = {{ b = "s{number}" }}')
        lines += ["[mail]", f'server = "{inbox.url}"', 'from = "a@example.org"', 'to = "b@example.org"']
        job = "\n".join(lines) + "\nattach = true\n"
        self.write("job.toml", job)
        self.expect(0, "run", "job.toml", "--dry-run")
        self.expect(2, "run", "job.toml", "-o", "out/reports")
        self.assertIn("10 of 20 checks did not finish", inbox.mails[0].part("plain"))
        for mistake in (("sql://", "sql:/"), ("odbc:", ""), ("url =", "uri ="), ("sql:", ":"), (";P", " P")):
            self.write("job.toml", job.replace(*mistake))
            self.expect(2, "run", "job.toml", "c1", "c5", "-o", "out/reports", "--summary", "out/s.json")
        self.assertEqual(len(inbox.mails), 6)
        for mail in inbox.mails:
            self.assert_silent(mail.raw, *(part.get_payload(decode=True) for part in mail.message.walk()))


if __name__ == "__main__":
    unittest.main()
