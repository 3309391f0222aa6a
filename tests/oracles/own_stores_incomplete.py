"""Publishes a ledger with incomplete episodes: `own_stores_incomplete.py PATH_TO_RECOUNT`.

It needs the first release of `recount`, which accepted such episodes. Later ones refuse them.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures/duel/own-1001-incomplete"
PROGRAM = Path(sys.argv[1]).resolve()
CUT_STEP_COUNT = 7
LONGEST_STEP_CAP = 550


def run_recount(*arguments):
    subprocess.run([PROGRAM, *map(str, arguments)], check=True)


def write_episode(directory, unit, is_cut):
    """Writes the scripted expert's drawing, cut if `is_cut`, or a placement that holds still."""
    path = directory / f"{unit['unit_id']}.npz"
    if unit["skill"] == "draw_anything":
        run_recount("simulate", "draw-anything", directory, "--seed", unit["seed"], "--count", 1)
        recorded_path = directory / f"da-{unit['seed']:03}.npz"
        arrays = dict(np.load(recorded_path))
        recorded_path.unlink()
        meta = json.loads(str(arrays.pop("meta")))
        del meta["claimed"]
        if is_cut:
            arrays["attempt_actions"] = arrays["attempt_actions"][:CUT_STEP_COUNT]
    else:
        meta = {"format_version": 1, "benchmark": "pick_and_place", "engine": "recount-1"}
        meta["unit"] = {"seed": unit["seed"], "perturbation": unit["kind"]}
        arrays = {"actions": np.zeros((LONGEST_STEP_CAP, 7), np.float32)}
    np.savez_compressed(path, meta=json.dumps(meta), **arrays)


with tempfile.TemporaryDirectory() as scratch:
    site, key = Path(scratch, "site"), Path(scratch, "key")
    # The tests' own key, which vouches for nothing.
    key.write_text(f"recount-secret-key-1 {'07' * 32}\n")
    run_recount("publish", site, "--signing-key", key, "--genesis", "scripted/first@0000001")
    # Each duel's loser has its drawings cut. Only in the first could that have moved the crown:
    # in the second, the challenger could at best have tied.
    for name, loser in (("second", "king"), ("third", "challenger")):
        duel, challenger = Path(scratch, name), f"scripted/{name}@0000001"
        run_recount("units", duel, "--store", site, "--challenger", challenger, "--size", "smoke")
        for side in ("king", "challenger"):
            (duel / side).mkdir()
            for unit in json.loads((duel / "duel.json").read_text())["units"]:
                write_episode(duel / side, unit, is_cut=side == loser)
        run_recount("publish", site, "--signing-key", key, "--duel", duel)
    for name in ("viewer", ".recount-work"):
        shutil.rmtree(site / name, ignore_errors=True)
    shutil.make_archive(str(FIXTURE), "zip", scratch, "site")
