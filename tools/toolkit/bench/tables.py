"""Generated pairs of tables, and the truth about them."""

import hashlib
import json
import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KINDS = ("only_a", "only_b", "changed")
Counts = Mapping[str, int]
Settings = Mapping[str, object]  # the generator's


@dataclass(frozen=True)
class Pair:
    a: Path
    b: Path
    columns: Mapping[str, str]  # name to SQL type
    key: list[str]
    truth: Counts  # KINDS and "equal"

    def rows(self, side: str) -> int:
        return self.truth["equal"] + self.truth["changed"] + self.truth[f"only_{side}"]


class Store:
    """Generates each file once."""

    def __init__(self, generator: Path, folder: Path, keep: bool) -> None:
        self._generator, self._folder, self._keep = generator, folder, keep
        self._used: set[Path] = set()

    def pair(self, rows: int, settings: Settings, of_b: Settings | None = None, gzip: bool = False) -> Pair:
        """`of_b` holds settings for side B alone."""
        both: Settings = {"rows": rows, **settings}
        with ThreadPoolExecutor() as pool:
            a, b = pool.map(self._side, "ab", (both, {**both, **(of_b or {})}), (gzip, gzip))
        truth = json.loads(subprocess.check_output(self._command("truth", both)))
        return Pair(a, b, truth.pop("columns"), truth.pop("key"), truth)

    def compressed_size(self, rows: int, settings: Settings) -> int:
        """Of side A under `zstd -1`."""
        script = 'set -o pipefail; "$@" | zstd -1 | wc -c'
        command = self._command("a", {"rows": rows, **settings})
        return int(subprocess.check_output(["bash", "-c", script, "-", *command]))

    def settle(self) -> None:
        """Reads the files asked for since the last call into the page cache. Unless told to keep the
        others, removes them."""
        if not self._keep:
            for path in set(self._folder.iterdir()) - self._used:
                path.unlink()
        if self._used:
            subprocess.run(["sync", *self._used], check=True)
            subprocess.run(["cat", *self._used], stdout=subprocess.DEVNULL, check=True)
        self._used.clear()

    def _command(self, what: str, settings: Settings) -> list[str]:
        return [str(self._generator), what, *(f"{name}={value}" for name, value in sorted(settings.items()))]

    def _side(self, side: str, settings: Settings, gzip: bool) -> Path:
        command = self._command(side, settings)
        # The sample in the name keeps a changed generator from meeting its old files.
        sample = subprocess.check_output(self._command(side, {**settings, "rows": 5000}))
        name = "-".join([*command[2:], hashlib.sha256(sample).hexdigest()[:6], side])
        path = self._folder / (name.replace("=", "_") + (".csv.gz" if gzip else ".csv"))
        self._used.add(path)
        if not path.exists():
            part = path.with_suffix(".part")
            script = 'set -o pipefail; "$@" | gzip' if gzip else '"$@"'
            with part.open("wb") as out:
                subprocess.run(["bash", "-c", script, "-", *command], stdout=out, check=True)
            part.rename(path)
        return path
