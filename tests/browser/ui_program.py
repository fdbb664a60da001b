"""Runs `rowdiff ui` for a test."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def rowdiff_ui(program: Path, folder: Path, **environment: str) -> Iterator[str]:
    """Gives the page's address. The program works in `folder`, and sees no desktop unless told to."""
    variables = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "TMPDIR": str(folder)} | environment
    with subprocess.Popen(
        [program, "ui"],
        cwd=folder,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def until(condition: Callable[[], object]) -> bool:
    """Whether it comes to hold. The limit only catches a hang."""
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
