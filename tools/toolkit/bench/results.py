"""Results as JSON and as a Markdown table."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from .targets import Measured
from .timing import OURS, Timing
from .workloads import WORKLOADS, Workload


@dataclass(frozen=True)
class Result:
    rows: int
    measured: Measured
    setting: Mapping[str, str]  # the machine, the versions and the day


def load(path: Path) -> dict[str, Result]:
    saved = json.loads(path.read_text()) if path.exists() else {}
    results = {}
    for name, entry in saved.items():
        timings = {who: Timing(**timing) for who, timing in entry["measured"]["timings"].items()}
        measured = Measured(timings, entry["measured"]["sizes"], entry["measured"].get("counts", {}))
        results[name] = Result(entry["rows"], measured, entry["setting"])
    return results


def in_order(results: Mapping[str, Result]) -> list[tuple[Workload, Result]]:
    return [(workload, results[workload.name]) for workload in WORKLOADS if workload.name in results]


def save(path: Path, newer: Mapping[str, Result]) -> None:
    """Keeps what the file holds of other workloads."""
    merged = {workload.name: asdict(result) for workload, result in in_order({**load(path), **newer})}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(merged, indent=1) + "\n")


def seconds(value: float) -> str:
    return f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f} s"


def _figures(timing: Timing) -> str:
    return f"{seconds(timing.wall)}, {seconds(timing.cpu)}, {timing.rss:,.0f} MB"


def _row(workload: Workload, result: Result) -> Iterable[str]:
    ours = result.measured.timings[OURS]
    rivals = {name: timing for name, timing in result.measured.timings.items() if name != OURS}
    facts = [f"{name} {size / 2**20:,.1f} MB" for name, size in result.measured.sizes.items()]
    facts += [f"{count:,} {name}" for name, count in result.measured.counts.items()]
    yield workload.title + (f" ({', '.join(facts)})" if facts else "")
    yield f"{result.rows:,}"
    yield _figures(ours)
    yield "<br>".join(f"{name}: {_figures(timing)}" for name, timing in rivals.items())
    yield "<br>".join(f"{timing.wall / ours.wall:.2f}x" for timing in rivals.values())
    yield "<br>".join(target.verdict(result.measured) for target in workload.targets)


def table(results: Mapping[str, Result]) -> str:
    lines = [
        "| Workload | Rows | rowdiff: wall, CPU, peak RSS | Against | Speed | Target |",
        "|---|--:|---|---|--:|---|",
    ]
    return "\n".join(lines + [f"| {' | '.join(_row(*each))} |" for each in in_order(results)])
