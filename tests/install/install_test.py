"""usage: install_test.py BUILD [TEST...]

Installs into a scratch folder, packs the Debian package, and uses both from outside the checkout.
"""

import os
import platform
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from program_help import commands_of, options_of

BUILD = Path(sys.argv.pop(1)).resolve()
SOURCE = Path(__file__).resolve().parents[2]


def output_of(*command, **settings):
    return subprocess.check_output(command, text=True, **settings)


def main_job(programs, *options):
    servers = [os.environ["ROWDIFF_TEST_POSTGRESQL"], os.environ["ROWDIFF_TEST_MARIADB"]]
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    return output_of(SOURCE / "tests/install/main_job", *servers, *options, env=environment)


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.folder / "prefix"
        output_of(SOURCE / "tools/stage", BUILD, cls.prefix)
        cls.program = cls.prefix / "bin/rowdiff"

    def test_the_program_does_the_main_job(self):
        self.assertIn(f"{self.program} --odbc did", main_job(self.program.parent, "--odbc"))

    def test_a_shell_finds_the_launcher_for_spark(self):
        found = output_of("/bin/sh", "-c", "command -v rowdiff-spark.py", env={"PATH": self.program.parent})
        self.assertEqual(found, f"{self.program}-spark.py\n")

    def manual(self, name):
        environment = os.environ | {"MANPATH": str(self.prefix / "share/man"), "MANWIDTH": "200"}
        done = subprocess.run(["man", "--warnings", name], env=environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_each_command_has_a_page_with_the_options_of_its_help(self):
        commands = commands_of(self.program)
        self.assertIn("dump", commands)
        for command in ["", *commands]:
            with self.subTest(command):
                page = self.manual("-".join(["rowdiff", *command.split()[:1]]))
                listed = set(re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)", page, re.MULTILINE))
                wanted = {name for name in options_of(self.program, command) if not re.search("-[ab]$", name)}
                self.assertEqual(wanted - listed - {"--help", "--version"}, set())
                self.assertIn(f"rowdiff {command}", page)
                self.assertIn(f"rowdiff {command}", self.manual("rowdiff"))

    def test_the_example_of_the_library_compiles_and_compares(self):
        page = (self.prefix / "share/doc/rowdiff/docs/library.md").read_text()
        blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
        (self.folder / "count.cpp").write_text(blocks["cpp"])
        (self.folder / "old.csv").write_text("id,city\n1,Cork\n2,Lyon\n3,York\n")
        (self.folder / "new.csv").write_text("id,city\n3,York\n2,Porto\n")
        (description,) = self.prefix.glob("lib*/**/rowdiff.pc")
        description.write_text(re.sub("^prefix=.*", f"prefix={self.prefix}", description.read_text()))
        lines = blocks["console"].splitlines(keepends=True)
        script = "".join(line[2:] for line in lines if line.startswith("$ "))
        shown = "".join(line for line in lines if not line.startswith("$ "))
        environment = os.environ | {"PKG_CONFIG_PATH": str(description.parent)}
        script = script.replace("g++", os.environ["CXX"])
        self.assertEqual(output_of("bash", "-ec", script, cwd=self.folder, env=environment), shown)
        if platform.machine() == "x86_64":
            emulated = ["qemu-x86_64", "-cpu", "qemu64", "count", "old.csv", "new.csv"]
            self.assertEqual(output_of(*emulated, cwd=self.folder), shown)


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.package = output_of(SOURCE / "tools/package", BUILD).strip()
        output_of("dpkg-deb", "--extract", cls.package, cls.root)

    def test_the_program_does_the_main_job(self):
        self.assertIn(f"{self.root}/usr/bin/rowdiff", main_job(self.root / "usr/bin"))

    def test_it_depends_on_its_libraries_and_the_time_zones(self):
        depends = output_of("dpkg-deb", "--field", self.package, "Depends")
        names = {entry.split()[0] for entry in depends.split(",")}
        self.assertLessEqual({"libc6", "libodbc2", "libzstd1", "tzdata"}, names)
        self.assertEqual([name for name in names if name.endswith("-dev")], [])

    def test_files_lie_where_debian_looks(self):
        for path in [
            "man/man1/rowdiff.1.gz",
            "bash-completion/completions/rowdiff",
            "zsh/vendor-completions/_rowdiff",
            "fish/vendor_completions.d/rowdiff.fish",
        ]:
            self.assertTrue((self.root / "usr/share" / path).is_file(), path)


if __name__ == "__main__":
    unittest.main()
