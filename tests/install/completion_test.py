"""usage: completion_test.py BUILD [TEST...]

Presses Tab in bash, zsh and fish on a terminal, and looks at the command that then runs.
"""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from program_help import commands_of, options_of

BUILD = Path(sys.argv.pop(1)).resolve()
PROGRAM = BUILD / "rowdiff"
COMPLETIONS = BUILD / "tools/reference"
PATIENCE_SECONDS = 30


class Completes:
    """`_` stands for the Tab key."""

    @classmethod
    def setUpClass(cls):
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (home / "work/stock").mkdir(parents=True)
        for name in ["orders.csv", "shop.db", "stock.csv", "two words.csv"]:
            (home / "work" / name).touch()
        (home / "rowdiff").write_text("#!/bin/sh\nIFS='|'\necho \"<<$*>>\"\n")
        (home / "rowdiff").chmod(0o755)
        environment = {"HOME": str(home), "PATH": f"{home}:{os.environ['PATH']}", "TERM": "vt100"}
        command = cls.prepare(home)
        cls.child, cls.terminal = pty.fork()
        if cls.child == 0:
            os.chdir(home / "work")
            os.execvpe(command[0], command, environment | {"LANG": "C.UTF-8", "PS1": "ready:"})
        cls.read_until(b"ready:")

    @classmethod
    def tearDownClass(cls):
        os.close(cls.terminal)
        os.waitpid(cls.child, 0)

    @classmethod
    def read_until(cls, pattern):
        seen = b""
        while not (found := re.search(pattern, seen, re.DOTALL)):
            if not select.select([cls.terminal], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError(seen)
            seen += os.read(cls.terminal, 65536)
        return found

    def completed(self, typed):
        """The words that the program gets, joined by `|`."""
        os.write(self.terminal, f"rowdiff {typed}\r".replace("_", "\t").encode())
        return self.read_until(b"<<(.*)>>.*ready:")[1].decode().replace("=", "|").rstrip("/")

    def test_commands(self):
        for command in commands_of(PROGRAM):
            typed = "".join(f"{word[:-1]}_" for word in command.split())
            self.assertEqual(self.completed(typed + "x"), "|".join([*command.split(), "x"]))

    def test_every_option_that_a_start_can_name(self):
        for command in ["", *commands_of(PROGRAM)]:
            options = options_of(PROGRAM, command)
            self.assertIn("--version", options)
            for option in sorted(options):
                if [other for other in options if other.startswith(option[:-1])] == [option]:
                    words = self.completed(f"{command} {option[:-1]}_").rstrip("|")
                    self.assertEqual(words, "|".join([*command.split(), option]))

    def test_options_are_those_of_the_command(self):
        self.assertEqual(self.completed("run job.toml --dry_"), "run|job.toml|--dry-run")
        self.assertEqual(self.completed("dump --dry_"), "dump|--dry")
        self.assertEqual(self.completed("a.csv dump --aggr_"), "a.csv|dump|--aggregates")
        self.assertEqual(self.completed("a b --no-header-b --verba_"), "a|b|--no-header-b|--verbatim")

    def test_choices(self):
        self.assertEqual(self.completed("a b --format js_"), "a|b|--format|jsonl")
        self.assertEqual(self.completed("a b --format=js_"), "a|b|--format|jsonl")
        self.assertEqual(self.completed("a b -f ht_"), "a|b|-f|html")
        self.assertEqual(self.completed("dump a --sort lo_"), "dump|a|--sort|local")

    def test_files(self):
        self.assertEqual(self.completed("ord_two_"), "orders.csv|two words.csv")
        self.assertEqual(self.completed("inspect sqlite:sho_"), "inspect|sqlite:shop.db")
        self.assertEqual(self.completed("a b -o ord_"), "a|b|-o|orders.csv")
        self.assertEqual(self.completed("a b --temp-dir sto_"), "a|b|--temp-dir|stock")

    def test_no_file_or_command_where_none_belongs(self):
        self.assertEqual(self.completed("a b --table ord_"), "a|b|--table|ord")
        self.assertEqual(self.completed("ui ord_"), "ui|ord")
        self.assertEqual(self.completed("a insp_"), "a|insp")


class Bash(Completes, unittest.TestCase):
    @staticmethod
    def prepare(home):
        (home / ".bashrc").write_text(f"PS1=ready:\n. '{COMPLETIONS}/rowdiff'\n")
        return ["bash", "-i"]


class Zsh(Completes, unittest.TestCase):
    @staticmethod
    def prepare(home):
        shutil.copy(COMPLETIONS / "_rowdiff", home)
        (home / ".zshrc").write_text("fpath+=~\nautoload compinit\ncompinit -u\n")
        return ["zsh", "--no-globalrcs", "-i"]


class Fish(Completes, unittest.TestCase):
    @staticmethod
    def prepare(home):
        shutil.copy(COMPLETIONS / "rowdiff.fish", home)
        settings = "set fish_complete_path ~; set fish_autosuggestion_enabled 0"
        return ["fish", "--no-config", "-C", f"{settings}; function fish_prompt; echo ready:; end"]


class Choices(unittest.TestCase):
    def test_the_program_takes_each_word_that_is_offered(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a.csv").write_text("id\n1\n")
        subprocess.run(["sqlite3", folder / "b.db", "create table t as select 1 as id"], check=True)
        rules = (COMPLETIONS / "rowdiff.fish").read_text()
        offers = re.findall(r"within ' -l (\S+).* -xa '([\w ]+)'", rules)
        self.assertIn("format", dict(offers))
        for option, words in offers:
            for word in words.split():
                command = [PROGRAM, "a.csv", "sqlite:b.db", "-t", "t", "-k", "id", f"--{option}", word]
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
