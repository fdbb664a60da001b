"""usage: docs_test.py PROGRAM [TEST...]

Follows the manual as a reader would: runs its examples, follows its links and looks up its options.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from mail_server import mail_server, make_certificate
from program_help import commands_of, help_of, options_of
from toolkit.servers import MariaDB, PostgreSQL, running

PROGRAM = Path(sys.argv.pop(1)).resolve()
SOURCE = Path(__file__).resolve().parents[2]
SAMPLES = SOURCE / "testdata/examples"
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)

# The examples find no other program, so none of them can install anything or leave this machine.
PROGRAMS = "cat date git gzip head sed sqlite3 basename dirname uname expr grep tr".split()
PRELUDE = """
trap '(($? < 2)) || { echo "failed: $BASH_COMMAND" >&2; exit 2; }' ERR
set -o pipefail
ssh() { "${@:2}"; }
sbatch() { SLURM_ARRAY_TASK_ID=0 /bin/sh -c "${@: -1}"; }
JOB_COMPLETION_INDEX=0
rowdiff() {
  [[ $1 == ui ]] || { command rowdiff "$@"; return; }
  { read -r address && kill $! && [[ $address == http://127.0.0.1:* ]] || return 2; } < <(exec rowdiff "$@")
}
"""


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def commands_in(language, text):
    """The script of a block, or nothing if it does not run rowdiff."""
    if language == "console":
        text = "\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", text, re.MULTILINE))
    elif language == "crontab":
        text = text.split(maxsplit=5)[5].replace("\\%", "%")
    elif language == "yaml":
        text = "".join(re.search(r"script: (.*)|command: \[sh, -c, '(.*)'\]", text).groups(""))
    elif language != "sh":
        return ""
    return text if re.search(r"^([^#\n]*[ '])?rowdiff ", text, re.MULTILINE) else ""


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        certificate = make_certificate(cls.home / "mail.pem", "127.0.0.1")
        cls.inbox = cls.enterClassContext(mail_server("implicit", certificate))
        postgresql, mariadb = PostgreSQL(), MariaDB()
        cls.enterClassContext(running([postgresql, mariadb]))
        mariadb.execute((SAMPLES / "mariadb.sql").read_text())
        urls = {}
        for name in ["shop", "warehouse"]:
            postgresql.execute(f"create database {name};\n\\c {name}\n\\i '{SAMPLES}/{name}.sql'\n")
            urls[name] = postgresql.source().removesuffix("postgres") + name
        cls.stand_ins = {
            r"postgresql://\w+@(new|db2)/\w+": urls["warehouse"],
            r"postgresql://\w+@(?!127\.0\.0\.1:)[\w.:]+/\w+": urls["shop"],
            r"mariadb://[\w@.:]+/\w+": mariadb.source(),
            r"smtps://[\w.]+": cls.inbox.url,
            r" /(etc|srv)/": r" ./\1/",
            r" /work/": " ./",
            r"\$\(mktemp [^)]*\)|\$work\b": ".",
            r"--recheck \w+": "--recheck 0s",
        }
        source = f"Driver=PostgreSQL ANSI\nServername=127.0.0.1\nPort={postgresql.port}\nDatabase=warehouse\n"
        (cls.home / ".odbc.ini").write_text(f"[dwh]\n{source}[warehouse]\n{source}Username=postgres\n")
        (cls.home / "rowdiff").symlink_to(PROGRAM)
        for name in PROGRAMS:
            (cls.home / name).symlink_to(shutil.which(name))
        cls.environment = {
            **dict.fromkeys(["HOME", "PATH", "TMPDIR"], str(cls.home)),
            **dict.fromkeys(["SHOP", "PRIMARY"], urls["shop"]),
            **dict.fromkeys(["WAREHOUSE", "REPLICA"], urls["warehouse"]),
            "ODBCINI": str(cls.home / ".odbc.ini"),
            "DWH_PASSWORD": "for the examples",
            "SSL_CERT_FILE": str(certificate),
        }

    def prepare(self, page):
        self.folder = Path(tempfile.mkdtemp(dir=self.home))
        environment = {"PATH": f"{self.home}:/usr/bin:/bin", "HOME": str(self.home)}
        subprocess.run([SAMPLES / "prepare.sh", page], cwd=self.folder, env=environment, check=True)

    def on_loopback(self, text):
        for pattern, stand_in in self.stand_ins.items():
            text = re.sub(pattern, stand_in, text)
        self.assertNotRegex(text, r"://(?!(\w+@)?127\.0\.0\.1:)", "a host has no stand-in")
        return text

    def run_script(self, script):
        command = ["/bin/bash", "--norc", "-c", PRELUDE + self.on_loopback(script) + "\nexit 0"]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def check_transcript(self, text, done):
        """It shows all of standard output, and may show lines of standard error."""
        shown = re.sub(r"^\$ (.*\\\n)*.*\n", "", text, flags=re.MULTILINE).splitlines()
        told = done.stderr.splitlines()
        self.assertEqual(done.stdout.splitlines(), [line for line in shown if line not in told], done.stderr)

    def check_job(self, text):
        """It becomes the page's nightly.toml. A part of a job gets its sides here."""
        if not re.search(r"^a = ", text, re.MULTILINE):
            text = '[defaults]\na = "postgresql://me@old/shop"\nb = "odbc:DSN=warehouse"\n' + text
        (self.folder / "nightly.toml").write_text(self.on_loopback(text))
        values = " --set cutoff=2027-01-01" if "{{cutoff}}" in text else ""
        self.run_script("rowdiff run nightly.toml --no-mail" + values)

    def test_pages(self):
        self.maxDiff = None
        ran = 0
        for page in PAGES:
            self.prepare(page.name)
            for language, text in BLOCK.findall(page.read_text()):
                with self.subTest(page=page.name, block=text[:60]):
                    if language == "toml" and "[checks." in text:
                        self.check_job(text)
                    elif script := commands_in(language, text):
                        done = self.run_script(script)
                        ran += 1
                        if language == "console":
                            self.check_transcript(text, done)
        self.assertGreaterEqual(ran, 18)
        self.assertTrue(self.inbox.mails)

    def test_manual_page(self):
        self.prepare("rowdiff.1")
        examples = re.findall(r"^\.EX\n(.*?)^\.EE", (SOURCE / "man/rowdiff.1").read_text(), re.M | re.DOTALL)
        self.assertTrue(examples)
        self.run_script("".join(examples).replace("\\-", "-").replace("\\e", "\\"))

    def test_help(self):
        self.prepare("help")
        self.run_script(help_of(PROGRAM).split("Examples:\n")[1].split("\n\n")[0])


class Words(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                        anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                        self.assertIn(anchor, anchors)

    def test_tools_exist(self):
        for page in PAGES:
            for path in re.findall(r"\btools/[\w/.-]*\w", page.read_text()):
                self.assertTrue((SOURCE / path).exists(), f"{page.name}: {path}")

    def test_options_exist(self):
        known = set().union(*(options_of(PROGRAM, command) for command in ["", *commands_of(PROGRAM)]))
        known |= set(re.findall(r'"(--[a-z-]+)"', (SOURCE / "tools/rowdiff-spark.py").read_text()))
        of_other_programs = {"--force", "--trust-exit-code"}
        for page in PAGES:
            if page.name not in ("development.md", "performance.md"):
                spans = re.findall(r"`([^`]*)`", prose_of(page))
                ours = " ".join(span for span in spans if span.startswith(("-", "rowdiff ")))
                named = set(re.findall(r"--[a-z][a-z-]*", ours))
                self.assertEqual(named - known - of_other_programs, set(), page.name)


if __name__ == "__main__":
    unittest.main()
