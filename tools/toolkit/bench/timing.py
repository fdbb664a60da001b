"""Runs contenders in turn, checks their answers and takes medians."""

import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .tables import KINDS, Counts

OURS = "rowdiff"


class BenchError(Exception):
    """A contender failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Contender:
    """One way to do a job. It runs in an empty folder, which `check` then inspects."""

    script: str  # for bash
    check: Callable[[Path], None]
    settings: str = ""  # what tells it from the same tool's other ways
    status: int = 0
    server_cpu: Callable[[], float] = float  # seconds so far, where a server's count as its own


@dataclass(frozen=True)
class Contest:
    ours: Contender
    # Each rival competes in the fastest of its ways, which are only made if it does compete.
    rivals: Mapping[str, Callable[[], Sequence[Contender]]] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)  # in bytes
    counts: Mapping[str, int] = field(default_factory=dict)  # which the runs fill in


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float  # without that of database servers, unless the contender counts it
    rss: float  # of the largest process, in MiB
    walls: list[float]
    settings: str = ""
    tried: dict[str, float] = field(default_factory=dict)  # seconds of one run in each way


def expect_counts(found: Counts, truth: Counts) -> None:
    if any(count != truth[name] for name, count in found.items()):
        raise BenchError(f"wrong answer: {dict(found)} where the truth is {dict(truth)}")


def count_lines(path: Path, pattern: str) -> int:
    found = subprocess.run(["grep", "-ac", pattern, path], capture_output=True, text=True, check=False)
    if found.returncode > 1:
        raise BenchError(found.stderr)
    return int(found.stdout)


def expect_differences(csv: Path, truth: Counts) -> None:
    expect_counts({kind: count_lines(csv, f"^{kind},") for kind in KINDS}, truth)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run_once(contender: Contender, scratch: Path) -> Timing:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        # A child's own peak would start from this interpreter's, so a small program stands between.
        command = ["/usr/bin/time", "--format=%M", "--output=rss", "bash", "-ec", contender.script]
        cpu, start = _children_cpu() + contender.server_cpu(), time.perf_counter()
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        wall, cpu = time.perf_counter() - start, _children_cpu() + contender.server_cpu() - cpu
        try:
            if done.returncode != contender.status:
                raise BenchError(f"status {done.returncode}: {done.stderr.decode(errors='replace')}")
            contender.check(folder)
        except BenchError as error:
            raise BenchError(f"{error}\nfrom: {contender.script}") from error
        return Timing(wall, cpu, int((folder / "rss").read_text().split()[-1]) / 1024, [wall])


def _fastest(
    ways: Sequence[Contender], scratch: Path, earlier: Timing | None
) -> tuple[Contender, dict[str, float]]:
    for way in ways:
        if earlier and way.settings == earlier.settings:
            return way, earlier.tried
    if len(ways) == 1:
        return ways[0], {}
    tried = {}
    for way in ways:
        try:
            tried[way.settings] = _run_once(way, scratch).wall
        except BenchError as error:
            print(f"  left out, {way.settings}: {str(error).splitlines()[0]}", file=sys.stderr)
    return min(ways, key=lambda way: tried.get(way.settings, float("inf"))), tried


def time_contest(
    contest: Contest, runs: int, scratch: Path, verbose: bool, earlier: Mapping[str, Timing]
) -> dict[str, Timing]:
    chosen: dict[str, tuple[Contender, dict[str, float]]] = {OURS: (contest.ours, {})}
    chosen |= {name: _fastest(ways(), scratch, earlier.get(name)) for name, ways in contest.rivals.items()}
    if verbose:
        print(*(f"  {name}: {way.script}" for name, (way, _) in chosen.items()), sep="\n", file=sys.stderr)
    rounds = [{name: _run_once(way, scratch) for name, (way, _) in chosen.items()} for _ in range(runs)]
    return {
        name: Timing(
            wall=round(statistics.median(each[name].wall for each in rounds), 4),
            cpu=round(statistics.median(each[name].cpu for each in rounds), 4),
            rss=round(max(each[name].rss for each in rounds), 1),
            walls=[round(each[name].wall, 4) for each in rounds],
            settings=way.settings,
            tried={settings: round(wall, 4) for settings, wall in tried.items()},
        )
        for name, (way, tried) in chosen.items()
    }


def shell(*words: object) -> str:
    return shlex.join(map(str, words))
