#!/usr/bin/python3
"""usage: spark-submit [SPARK OPTIONS] rowdiff-spark.py A B [OPTIONS]

Compares A with B on a Spark cluster: it plans here, runs one task for each shard, and combines their parts
here. It takes the options of `rowdiff A B`, and ends with its exit status.
"""

import argparse
import ctypes
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkConf, SparkContext, StorageLevel

TROUBLE = 2
SHARDS_PER_CORE = 4
PR_SET_PDEATHSIG = 1
# Spark's own pattern, and the driver's command line, in which a source may have its password.
SECRET_SETTINGS = "(?i)secret|password|token|access[.]?key|sun[.]java[.]command"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """Also gives the words that it does not know, which are for the plan."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, description=__doc__, allow_abbrev=False)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    beside = shutil.which("rowdiff", path=os.path.dirname(os.path.abspath(__file__)))
    add = parser.add_argument
    add("--shards", metavar="N", help=f"default: {SHARDS_PER_CORE} for each of Spark's cores")
    add(
        "--parts",
        type=Path,
        metavar="DIR",
        help="keep the plan and parts in a folder that all machines share",
    )
    add(
        "--resume",
        type=Path,
        metavar="DIR",
        help="in place of A and B: run the shards that such a folder lacks",
    )
    add("--rowdiff", default=beside or "rowdiff", metavar="PATH", help="the program, on every machine")
    add("--memory", default="1G", metavar="SIZE", help="for each task, beside the executor's own (1G)")
    add("--threads", metavar="N", help="for each task (spark.task.cpus)")
    add("-o", "--output", action="append", default=[], metavar="FILE")
    add("-f", "--format")
    add("--summary", metavar="FILE")
    add("-q", "--quiet", action="store_true")
    options, for_plan = parser.parse_known_args()
    if options.resume and (for_plan or options.parts or options.shards):
        parser.error("--resume takes the sources and their options from the folder's plan")
    return options, for_plan


def passed_on(options: argparse.Namespace, *names: str) -> list[str]:
    words = []
    for name in names:
        value = getattr(options, name)
        for each in value if isinstance(value, list) else [value] * bool(value):
            words.append(f"--{name}" if each is True else f"--{name}={each}")
    return words


def part_in(folder: Path, shard: int) -> Path:
    return folder / f"{shard}.rpart"


def end_with_parent() -> None:
    """Spark ends a task by killing its Python, which must not leave a query running."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


@dataclass(frozen=True)
class Task:
    """All that travels to an executor. Passwords come from the environment there."""

    program: str
    plan: bytes
    resources: list[str]
    shared_folder: Path | None

    def __call__(self, shard: int) -> tuple[int, bytes]:
        """Gives the part, unless it goes to the shared folder."""
        part = part_in(self.shared_folder, shard) if self.shared_folder else "-"
        command = [self.program, "shard", "run", "-", str(shard), f"--output={part}", *self.resources]
        done = subprocess.run(command, input=self.plan, capture_output=True, preexec_fn=end_with_parent)
        said = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            raise RuntimeError(f"shard {shard} ended with status {done.returncode}: {said}")
        sys.stderr.write(said)
        return shard, done.stdout


def run_shards(spark: SparkContext, task: Task, shards: Sequence[int], folder: Path) -> None:
    parts = spark.parallelize(shards, len(shards)).map(task).persist(StorageLevel.DISK_ONLY)
    # All run at once, and then the driver takes one part at a time.
    parts.count()
    if not task.shared_folder:
        for shard, part in parts.toLocalIterator():
            arriving = folder / "arriving"
            arriving.write_bytes(part)
            arriving.rename(part_in(folder, shard))


def compare(
    spark: SparkContext,
    options: argparse.Namespace,
    for_plan: list[str],
    folder: Path,
    tell: Callable[[str], None],
) -> int:
    def step(name: str, *words: object) -> int:
        command = [options.rowdiff, "shard", name, *passed_on(options, "summary", "quiet"), *map(str, words)]
        done = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=end_with_parent)
        tell(done.stderr.decode(errors="replace"))
        return done.returncode if done.returncode in (0, 1) else TROUBLE

    plan = folder / "plan.json"
    if not options.resume:
        for stale in [plan, *folder.glob("[0-9]*.rpart")]:
            stale.unlink(missing_ok=True)
        count = options.shards or SHARDS_PER_CORE * spark.defaultParallelism
        if step("plan", f"--shards={count}", f"--output={plan}", *for_plan) != 0:
            return TROUBLE
    elif not plan.exists():
        return step("combine", plan)  # which says so, in the summary too
    parts = [part_in(folder, shard) for shard in range(json.loads(plan.read_bytes())["shards"])]
    missing = [shard for shard, part in enumerate(parts) if not part.exists()]
    threads = options.threads or spark.getConf().get("spark.task.cpus", "1")
    resources = [f"--memory={options.memory}", f"--threads={threads}"]
    shared = folder if options.parts or options.resume else None
    try:
        if missing:
            run_shards(spark, Task(options.rowdiff, plan.read_bytes(), resources, shared), missing, folder)
    except Exception as failure:  # Spark has given up; combining says which shards are missing
        reasons = [
            line for line in str(failure).splitlines() if line.startswith(("RuntimeError: ", "  hint: "))
        ]
        tell("\n".join(dict.fromkeys(reasons) if reasons else [str(failure)]) + "\n")
    present = [part for part in parts if part.exists()]
    status = step("combine", plan, *present, *passed_on(options, "output", "format"))
    if status == TROUBLE and present:
        tell(f"The parts are kept: --resume {shlex.quote(str(folder))} runs what is missing or removed.\n")
    return status


def main() -> int:
    options, for_plan = parse_arguments()
    settings = SparkConf().setAppName("rowdiff")
    own_pattern = settings.get("spark.redaction.regex", "")
    settings.set("spark.redaction.regex", "|".join(filter(None, [SECRET_SETTINGS, own_pattern])))
    with SparkContext(conf=settings) as spark:
        # spark-submit joins this program's standard error to the differences on standard output.
        tell = spark._jvm.System.err.print
        if shared := options.resume or options.parts:
            shared.mkdir(parents=True, exist_ok=True)
            return compare(spark, options, for_plan, shared.resolve(), tell)
        folder = Path(tempfile.mkdtemp(prefix="rowdiff-", dir=os.environ.get("TMPDIR", "/var/tmp")))
        status = compare(spark, options, for_plan, folder, tell)
        if status != TROUBLE or not any(folder.glob("*.rpart")):
            shutil.rmtree(folder)
        return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception:  # Python's own status for this, 1, would mean "different"
        traceback.print_exc()
        sys.exit(TROUBLE)
