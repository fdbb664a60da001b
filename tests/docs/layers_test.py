"""usage: layers_test.py

Holds the includes of src/ to the table of folders in docs/architecture.md.
"""

import re
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FILES = [path for path in (SOURCE / "src").rglob("*") if path.suffix in (".h", ".cpp")]
FOLDERS = {path.name for path in (SOURCE / "src").iterdir() if path.is_dir()}


def documented():
    """For each folder, those that it may use, directly or through one of them."""
    page = (SOURCE / "docs/architecture.md").read_text()
    table = page.split("| `src/` |")[1].split("\n\n")[0]
    allowed = {}
    for folder, uses in re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", table, re.MULTILINE):
        named = set(allowed) if "all above" in uses else FOLDERS.intersection(re.findall(r"\w+", uses))
        # A folder that stands further down is a KeyError, so the table has no circle.
        allowed[folder] = {folder}.union(*(allowed[name] for name in named))
    return allowed


def includes_of(path):
    return re.findall(r'^#include "(\w+/[\w/]+\.h)"', path.read_text(), re.MULTILINE)


class Layers(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertEqual(set(documented()), FOLDERS)

    def test_folders_use_only_those_below_them(self):
        allowed = documented()
        self.assertGreater(len(FILES), len(FOLDERS))
        faults = [
            f"{path.relative_to(SOURCE)} includes {header}"
            for path in FILES
            for header in includes_of(path)
            if header.split("/")[0] not in allowed[path.relative_to(SOURCE).parts[1]] | {"rowdiff"}
        ]
        self.assertEqual(faults, [])

    def test_public_headers_use_no_private_one(self):
        used = {header for path in (SOURCE / "include").rglob("*.h") for header in includes_of(path)}
        self.assertEqual({header.split("/")[0] for header in used}, {"rowdiff"})

    def test_headers_form_no_circle(self):
        headers = {str(path.relative_to(SOURCE / "src")): includes_of(path) for path in FILES}
        TopologicalSorter(headers).prepare()


if __name__ == "__main__":
    unittest.main()
