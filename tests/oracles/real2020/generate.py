"""Writes the simulated REAL 2020 files. tests/fixtures/README.md lists what it needs."""

import actions
import board
import evaluation
import numpy as np

if __name__ == "__main__":
    assert np.__version__.startswith("1."), "the starter kit's results are NumPy 1 pickles"
    for module in (board, evaluation, actions):
        module.write()
