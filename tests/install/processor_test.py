"""usage: processor_test.py ROWDIFF GENERATE

Emulated processors with no more than SSE2, SSSE3, SSE4 and AVX2 in use give the same bytes as this one.
"""

import gzip
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, GENERATE = (Path(sys.argv.pop(1)).resolve() for _ in range(2))

# Between them these scan, sort, decompress, compress, hash and spell values.
WORK = [
    (1, "a.csv b.csv.gz -k id -f jsonl"),
    (1, "a.csv.zst b.csv --memory 16M --trim all --ignore-case all --by-value -f text"),
    (1, "a.csv b.csv -k id --type id=uuid --type created_at=timestamp --time-zone Asia/Tokyo -o rows.csv.gz"),
    (0, "dump b.csv -k id -o b.rdump"),
    (1, "a.csv b.rdump -f cells"),
    (0, "cat b.rdump"),
    (1, "sqlite:a.db b.csv -t t -k id"),
]


class Processors(unittest.TestCase):
    def results(self, *emulator):
        outputs = []
        for status, words in WORK:
            done = subprocess.run([*emulator, PROGRAM, *words.split()], cwd=self.folder, capture_output=True)
            self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
            outputs.append(done.stdout)
        # How ISA-L compresses depends on the processor.
        return [*outputs, gzip.decompress((self.folder / "rows.csv.gz").read_bytes())]

    def test_same_results(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for side in "ab":
            table = subprocess.check_output([GENERATE, side, "rows=5000", "shape=uuid", "changed=0.02"])
            (self.folder / f"{side}.csv").write_bytes(table)
        script = "gzip -k b.csv && zstd -q a.csv && sqlite3 a.db '.import --csv a.csv t'"
        subprocess.run(script, shell=True, cwd=self.folder, check=True)
        native = self.results()
        self.assertGreater(native[0].count(b'"changed"'), 50)
        for model in ["qemu64", "Nehalem", "Westmere", "Haswell"]:
            with self.subTest(model):
                self.assertTrue(self.results("qemu-x86_64", "-cpu", model) == native)


if __name__ == "__main__":
    unittest.main()
