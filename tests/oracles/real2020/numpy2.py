"""Saves a result and two goals again with NumPy 2, whose pickles name other modules."""

import numpy as np
from evaluation import FOLDER
from upstream import load_goals

if __name__ == "__main__":
    assert np.__version__.startswith("2."), "this script needs NumPy 2"
    result = np.load(FOLDER / "result-numpy1.npy", allow_pickle=True).item()
    np.save(FOLDER / "result-numpy2.npy", result)
    np.savez_compressed(FOLDER / "goals-numpy2.npy", load_goals()[:2])
