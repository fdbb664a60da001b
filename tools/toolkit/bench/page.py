"""A comparison from `rowdiff ui`, against the same one from the command line."""

import json
import sys
from pathlib import Path

from .contests import Arena
from .timing import Contender, Contest, expect_counts, shell

COMMAND_LINE = "the command line"
# The server holds each answer for 200 ms while the comparison runs.
SLOWEST = "ms between two progress reports"


def contest(arena: Arena, rows: int) -> Contest:
    """Both write the report and the CSV."""
    pair = arena.store.pair(rows, {})
    key = ",".join(pair.key)
    counts = {SLOWEST: 0}

    def check(folder: Path) -> None:
        summary = json.loads((folder / "summary.json").read_text())
        expect_counts({name: summary[name] for name in pair.truth}, pair.truth)
        counts[SLOWEST] = max(counts[SLOWEST], int((folder / "slowest.txt").read_text()))

    client = Path(__file__).with_name("page_client.py")
    ours = Contender(shell(sys.executable, "-IS", client, arena.program, pair.a, pair.b, key), check)
    typed = arena.ours([pair.a, pair.b, "--key", key, "-o", "report.html"], pair.truth)
    return Contest(ours, {COMMAND_LINE: lambda: [typed]}, counts=counts)
