"""Writes the table of LIBERO's official goals from the task files in the hf-libero wheel.

pip download --no-deps hf-libero==0.1.6
python tests/oracles/official_tasks.py hf_libero-*.whl > sim-core/src/place/official_tasks.tsv
"""

import re
import sys
import zipfile
from pathlib import PurePosixPath

HEADER = """\
# LIBERO's 130 official tasks: name, goal atoms, fixtures with their types,
# initial `On` atoms (except on a table or the floor), instruction.
# Derived from the task files in hf-libero 0.1.6. LIBERO is by Liu, Zhu, Gao, Feng, Liu, Zhu and
# Stone (2023), copyright 2023 Lifelong Robot Learning, under the MIT licence."""


def row(name: str, text: str) -> str:
    text = re.sub(r";.*", "", text).lower()
    goal = text[text.index("(:goal") + 1 :]
    atoms = [" ".join(atom.split()) for atom in re.findall(r"\(([^()]+)\)", goal)]
    fixtures = re.findall(r"\(:fixtures([^()]*)\)", text)[0]
    groups = re.findall(r"((?:\w+\s+)+)-\s+(\w+)", fixtures)
    types = [f"{fixture} {kind}" for names, kind in groups for fixture in names.split()]
    initial = re.findall(r"\((on\s[^()]+)\)", text[text.index("(:init") : text.index("(:goal")])
    stacked = [" ".join(atom.split()) for atom in initial if not re.search("table_|floor_", atom)]
    instruction = " ".join(re.findall(r"\(:language([^()]*)\)", text)[0].split())
    return "\t".join([name, ",".join(atoms), ",".join(types), ",".join(stacked), instruction])


with zipfile.ZipFile(sys.argv[1]) as wheel:
    paths = sorted(
        path for path in wheel.namelist() if re.search(r"/libero_\w+/[^/]+\.bddl$", path)
    )
    print(HEADER)
    for path in paths:
        print(row(PurePosixPath(path).stem, wheel.read(path).decode()))
