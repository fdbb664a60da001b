"""A folder in which the real program runs, and what a run leaves there."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

PROGRAM = os.environ["ROWDIFF"]
HANG_SECONDS = 60

# What differs between two runs that are both right.
CLOCK = re.compile(
    rb'"seconds":[\d.e-]+|time(stamp)?="[^"]*"|time = \d+|[\d.]+ m?s\b|\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?'
    rb'|"spilled_bytes":\d+|"id": "[0-9a-f]+"'
)


@dataclass
class Outcome:
    status: int  # negative for a signal
    stdout: bytes
    stderr: str
    files: dict  # all in `out` and `tmp`; None for a folder


def shared_server(kind):
    """One of those that tools/servers runs."""
    server = kind()
    server.port = int(re.search(r"\.1:(\d+)", os.environ[f"ROWDIFF_TEST_{kind.name.upper()}"])[1])
    return server


def until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.01)


class Workshop(unittest.TestCase):
    """Inputs lie in the folder itself, outputs in `out` and temporary files in `tmp`."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {"TMPDIR": "tmp", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
        self.restore({})

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def files(self):
        found = {}
        for top in ("out", "tmp"):
            for parent, folders, names in os.walk(self.folder / top):
                prefix = parent[len(str(self.folder)) + 1 :]
                found |= {f"{prefix}/{name}": None for name in folders}
                found |= {f"{prefix}/{name}": Path(parent, name).read_bytes() for name in names}
        return found

    def restore(self, files):
        for top in ("out", "tmp"):
            shutil.rmtree(self.folder / top, ignore_errors=True)
            (self.folder / top).mkdir()
        for name, content in sorted(files.items()):
            (self.folder / name).mkdir() if content is None else (self.folder / name).write_bytes(content)

    def start(self, *words, **settings):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [PROGRAM, *words], cwd=self.folder, **({"env": self.environment} | pipes | settings)
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=HANG_SECONDS)
        return Outcome(process.returncode, stdout or b"", (stderr or b"").decode(), self.files())

    def rowdiff(self, *words, **settings):
        return self.finish(self.start(*words, **settings))

    def assert_trouble(self, outcome, cause=""):
        self.assertEqual(outcome.status, 2, outcome.stderr)
        self.assertRegex(outcome.stderr, f"(?m)^rowdiff: .*({cause})")
        self.assertNotRegex(outcome.stderr, r"(?m)^Equal|std::|terminate called|^rowdiff: (cancelled)?$")

    def assert_untouched(self, outcome, before):
        """All is as before, but that a summary may tell of the failure."""
        files = dict(outcome.files)
        if files.get("out/summary.json", b"").startswith(b'{"result":"error"'):
            del files["out/summary.json"]
            before = {name: content for name, content in before.items() if name != "out/summary.json"}
        self.assertEqual(sorted(files), sorted(before), outcome.stderr)
        self.assertEqual([name for name in files if files[name] != before[name]], [], outcome.stderr)
