"""usage: nightly_test.py PROGRAM [TEST...]

Runs jobs as cron would, and reads what they leave in the folder and in the inbox.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

from mail_server import Inbox, Mail, Tls, mail_server, make_certificate

PROGRAM = Path(sys.argv.pop(1)).resolve()

FILES = '[defaults]\na = "a.csv"\nb = "b.csv"\nkey = "id"\n'
LOGIN = 'user = "robot"\npassword-env = "MAIL_SECRET"\n'


def table_rows(page: str) -> dict[str, list[str]]:
    """The texts in each row of an index, by the name of its check."""
    rows = {}
    for row in re.findall(r'<tr><td>.*scope="row".*</tr>', page):
        result, about, *figures = ElementTree.fromstring(row.replace("<br>", " "))
        rows["".join(about[0].itertext())] = ["".join(cell.itertext()) for cell in (result, about, *figures)]
    return rows


class JobTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("a.csv", "id,name\n1,Ada\n2,Grace\n")
        self.write("b.csv", "id,name\n1,Ada\n2,Hopper\n")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / "out" / name).read_text()

    def job(self, inbox: Inbox, mail: str = "", checks: str = FILES + "[checks.people]\n") -> None:
        head = f'[mail]\nserver = "{inbox.url}"\nfrom = "rowdiff@example.org"\nto = ["data@example.org"]\n'
        self.write("nightly.toml", head + mail + "\n" + checks)

    def run_job(self, status: int, *words: str, secret: str = "open sesame") -> str:
        """Returns standard error."""
        command = [str(PROGRAM), "run", "nightly.toml", "-o", "out", *words]
        environment = os.environ | {"MAIL_SECRET": secret}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn(secret, done.stdout + done.stderr)
        return done.stderr

    def only_mail(self, inbox: Inbox) -> Mail:
        self.assertEqual(len(inbox.mails), 1)
        return inbox.mails.pop()


class FortyChecks(JobTest):
    """Check `tN` compares a table of 100 rows. The table of the last one does not exist."""

    NAMES = [f"t{number}" for number in range(40)]

    def plant(self, database: str, wrong: dict[str, set[int]]) -> None:
        """An odd id is missing, an even one changed, and one beyond the table is extra."""
        (self.folder / database).unlink(missing_ok=True)
        with closing(sqlite3.connect(self.folder / database)) as connection, connection:
            connection.execute("begin")
            for name in self.NAMES[:-1]:
                ids = wrong.get(name, set())
                rows = [(i, i in ids) for i in {*range(100), *ids} if not (i in ids and i < 100 and i % 2)]
                connection.execute(f"create table {name} (id integer primary key, v)")
                connection.executemany(f"insert into {name} values (?, ?)", rows)

    def night(self, inbox: Inbox, wrong: dict[str, set[int]], before: dict[str, set[int]] | None) -> None:
        self.plant("warehouse.db", wrong)
        self.run_job(2, "--jobs", "4")
        summary = json.loads(self.read("summary.json"))
        self.assertEqual((summary["result"], list(summary["checks"])), ("error", self.NAMES))
        mail = self.only_mail(inbox)
        verdict = f"Error: 1 of 40 checks did not finish, and {len(wrong)} differ"
        self.assertEqual(mail.message["Subject"], "rowdiff nightly: " + verdict)
        index = table_rows(self.read("index.html"))
        self.assertEqual(table_rows(mail.part("html")), index)
        self.assertEqual(list(index), ["t39", *wrong, *(n for n in self.NAMES[:-1] if n not in wrong)])
        self.assertIn('there is no table or view "t39"', index["t39"][2])

        for name in self.NAMES[:-1]:
            now, earlier = wrong.get(name, set()), (before or {}).get(name, set())
            extra, missing = sum(i >= 100 for i in now), sum(i < 100 and i % 2 for i in now)
            counts = [100, 100 + extra - missing, len(now) - extra - missing, missing, extra]
            trend = [len(now - earlier), len(now & earlier), len(earlier - now)]
            members = "rows_a rows_b changed only_a only_b new persisting resolved".split()
            self.assertEqual([summary["checks"][name][member] for member in members], counts + trend, name)
            self.assertEqual(index[name][2:-1], [str(n) for n in counts + (trend if before else [])], name)
            self.assertEqual(index[name][1], f"{name} About {name}")
            word = "Different" if now else "Equal"
            self.assertTrue(index[name][0].startswith(word), name)
            self.assertRegex(mail.part("plain"), rf"(?m)^{word} +{name} ")
            self.assertEqual(self.read(f"{name}.csv").count("\n"), 1 + len(now))
        for name in self.NAMES:
            self.assertIn(f'href="{name}.html"', self.read("index.html"))
            self.assertIn("<title>", self.read(f"{name}.html"))

        (suite,) = ElementTree.fromstring(self.read("junit.xml"))
        totals = [suite.get(name) for name in ("tests", "failures", "errors")]
        self.assertEqual(totals, ["40", str(len(wrong)), "1"])
        self.assertEqual([case.get("name") for case in suite], self.NAMES)
        self.assertEqual([case.get("name") for case in suite.findall("*[failure]")], list(wrong))
        self.assertEqual([case.get("name") for case in suite.findall("*[error]")], ["t39"])

    def test_two_nights(self) -> None:
        checks = '[defaults]\na = "sqlite:shop.db"\nb = "sqlite:warehouse.db"\n'
        checks += "".join(f'[checks.{n}]\ntable = "{n}"\ndoc = "About {n}"\n' for n in self.NAMES)
        first = {f"t{n}": {*range(n + 1), 100 + n} for n in range(0, 39, 3)}
        second = {f"t{n}": {*range(n // 2, n + 5), 106} for n in range(0, 39, 2)}
        self.plant("shop.db", {})
        with mail_server() as inbox:
            self.job(inbox, checks=checks)
            self.night(inbox, first, None)
            self.night(inbox, second, first)
            self.run_job(1, "t0", "t1")
            self.run_job(0, "t1")


class Mails(JobTest):
    def test_tls_is_verified_and_carries_the_login(self) -> None:
        certificate = make_certificate(self.folder / "right.pem", "127.0.0.1")
        misnamed = make_certificate(self.folder / "misnamed.pem", "127.0.0.9")
        modes: tuple[Tls, ...] = ("implicit", "starttls")
        for tls in modes:
            with self.subTest(tls), mail_server(tls, certificate, login=True) as inbox:
                self.job(inbox, LOGIN)
                self.assertIn("certificate", self.run_job(2))
                self.assertEqual(inbox.logins, 0)
                self.job(inbox, LOGIN + 'ca-file = "right.pem"')
                self.assertIn("password-env", self.run_job(2, secret="guess"))
                self.run_job(1)
                self.assertTrue(self.only_mail(inbox).encrypted)
            with self.subTest(tls), mail_server(tls, misnamed) as inbox:
                self.job(inbox, 'ca-file = "misnamed.pem"')
                self.assertIn("certificate", self.run_job(2))
                self.assertEqual(inbox.mails, [])

    def test_no_login_in_the_clear(self) -> None:
        with mail_server() as inbox:
            for settings in (LOGIN, LOGIN + "tls = false", "tls = true"):
                self.job(inbox, settings)
                self.run_job(2)
            self.assertEqual((inbox.logins, inbox.mails), (0, []))

    def test_a_failed_mail_leaves_the_reports_and_is_made_up_for(self) -> None:
        with mail_server(login=True) as inbox:
            self.job(inbox, 'when = "changed"')
            self.assertIn("the mail was not sent", self.run_job(2))
        self.assertIn("Hopper", self.read("people.html"))
        with mail_server() as inbox:
            self.job(inbox, 'when = "changed"')
            self.run_job(1)
            self.run_job(1)
            self.only_mail(inbox)

    def test_a_job_that_cannot_start_says_so(self) -> None:
        with mail_server() as inbox:
            self.job(inbox, checks=FILES + "[checks.people]\nkye = 1\n")
            self.run_job(2, "--dry-run")
            self.run_job(2, "--no-mail")
            self.run_job(2)
            self.assertRegex(self.only_mail(inbox).part("plain"), r"nightly.toml:\d+: .*kye")
            self.job(inbox, checks=FILES + '[checks.people]\nb = "a.csv"\n')
            self.run_job(2, "nobody")
            self.assertIn("Error: 1 of 1 job did not finish", self.only_mail(inbox).message["Subject"])
            self.run_job(0)
            self.run_job(2, "--failed")
            self.assertEqual(inbox.mails, [])

    def test_when(self) -> None:
        equal, one, other = "1,Ada\n2,Grace", "1,Ada\n2,G", "1,A\n2,Grace"
        nights = [(equal, 0), (one, 1), (one, 1), (other, 1), (equal, 0), (equal, 0), ("1", 2), ("1", 2)]
        for when, expected in [("always", "11111111"), ("different", "01110011"), ("changed", "01011011")]:
            with self.subTest(when), mail_server() as inbox:
                self.job(inbox, f'when = "{when}"')
                sent = ""
                for rows, status in nights:
                    self.write("b.csv", f"id,name\n{rows}\n")
                    self.run_job(status)
                    sent += str(len(inbox.mails))
                    inbox.mails.clear()
                self.run_job(2, "--no-mail")
                self.run_job(0, "--dry-run")
                self.assertEqual((sent, inbox.mails), (expected, []))
                (self.folder / "out" / "history.toml").unlink()

    def test_recipients_and_headers(self) -> None:
        subject = "Prüfung =?x?= " * 6 + r"\r\nBcc: other@example.org"
        copies = 'cc = ["Zoë, Audit <audit@example.org>", "ops@example.org"]\nbcc = "quiet@example.org"\n'
        with mail_server() as inbox:
            self.job(inbox, f'{copies}subject = "{subject}"', FILES + '[checks."a\\r\\n.\\r\\nX-Name: b"]')
            self.run_job(1)
            mail = self.only_mail(inbox)
            self.job(inbox, r'cc = "a@example.org\r\nX-Name: b"')
            self.assertIn("nightly.toml:5", self.run_job(2))
        self.assertEqual(mail.recipients, [f"{n}@example.org" for n in ("data", "audit", "ops", "quiet")])
        self.assertNotIn(b"quiet@", mail.raw)
        self.assertEqual(mail.message["Subject"], subject + ": Different: 1 of 1 check differs")
        self.assertEqual(mail.message["Cc"], '"Zoë, Audit" <audit@example.org>, ops@example.org')
        names = "auto-submitted cc content-type date from message-id mime-version subject to".split()
        self.assertEqual(sorted(name.lower() for name in mail.message), names)
        self.assertTrue(mail.raw.isascii())
        self.assertLess(max(map(len, mail.raw.splitlines())), 100)

    def test_values_leave_only_on_request_and_within_the_limit(self) -> None:
        self.write("big.csv", "id,name\n" + "".join(f"{i},{i:040}\n" for i in range(30_000)))
        self.write("unsorted.csv", "id,name\n2,Turing\n1,Hopper\n")
        checks = FILES + '[checks.people]\n[checks.big]\nb = "big.csv"\n'
        checks += '[checks.order]\nb = "unsorted.csv"\nkey = "name"\nsorted = true\n'
        with mail_server() as inbox:
            self.job(inbox, checks=checks)
            self.assertIn("Hopper", self.run_job(2))
            mail = self.only_mail(inbox)
            self.assertEqual(mail.attachments(), {})
            self.assertNotIn("Hopper", mail.part("plain") + mail.part("html"))

            self.job(inbox, 'attach = true\nattach-limit = "2M"', checks)
            self.run_job(2)
            mail = self.only_mail(inbox)
        names = ("people.html", "big.html", "people.csv")
        self.assertEqual(mail.attachments(), {name: self.read(name).encode() for name in names})
        self.assertIn("Too large to attach: big.csv", mail.part("plain"))


if __name__ == "__main__":
    # The server warns of the unsafe settings that it is given on purpose.
    unittest.main(warnings="ignore")
