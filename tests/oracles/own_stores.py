"""Publishes the small stores that stand for a spec version: `own_stores.py VERSION`.

It needs the Python package, and `recount` on the path.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import recount

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


class Idler:
    def reset(self, prompt, seed):
        self.width = prompt["actions"].shape[1]

    def predict(self, seen):
        return np.zeros((16, self.width))


with tempfile.TemporaryDirectory() as scratch:
    kept = Path(scratch, "kept")
    kept.mkdir()
    # The tests' own key, which vouches for nothing.
    (kept / "kept.key").write_text(f"recount-secret-key-1 {'07' * 32}\n")

    def run(*arguments):
        subprocess.run(["recount", *arguments], cwd=scratch, check=True)

    def publish(store, *arguments):
        run("publish", kept / store, "--signing-key", kept / "kept.key", *arguments)
        for name in ("viewer", ".recount-work"):
            shutil.rmtree(kept / store / name, ignore_errors=True)

    king, *rivals = (recount.Entrant(f"scripted/idler@000000{n}", Idler(), Idler()) for n in "123")
    publish("site", "--genesis", king.model)
    for number, rival in enumerate(rivals):
        recount.run_duel(f"{scratch}/{number}", king, rival, "smoke", images=False)
        publish("site", "--duel", str(number))
    publish("site", "--withdraw", "3", "--reason", "A sample")
    for board, world in (("real-2020", "real-2020"), ("sea", "sea-chamber")):
        run("simulate", world, board, "--entrant", "idle", "--count", "1")
        publish(board, "--entry", board)
    shutil.make_archive(str(FIXTURES / f"duel/own-{sys.argv[1]}"), "zip", kept)
