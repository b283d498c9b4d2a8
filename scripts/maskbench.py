"""Read MaskBench, from its archive in a folder or from a clone of its repository there."""

import json
import random
import tarfile
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    """A schema with its instances, all as JSON texts."""

    name: str
    schema: str
    valid: list[str]
    invalid: list[str]


def shuffled(folder: str) -> list[Case]:
    """Return all cases, always in the same order."""
    if (archive := Path(folder, "maskbench.tar.gz")).exists():
        with tarfile.open(archive) as tar:
            files = {Path(m.name).stem: file.read() for m in tar if (file := tar.extractfile(m))}
    else:
        files = {path.stem: path.read_bytes() for path in Path(folder).glob("**/maskbench/data/*.json")}
    if not files:
        raise SystemExit(f"MaskBench is not in {folder}")
    cases = []
    for name in sorted(files):
        file = json.loads(files[name])
        texts: dict[bool, list[str]] = {True: [], False: []}
        for test in file.get("tests", []):
            texts[test["valid"]].append(json.dumps(test["data"], ensure_ascii=False))
        cases.append(Case(name, json.dumps(file["schema"]), texts[True], texts[False]))
    random.Random(1).shuffle(cases)
    return cases
