"""Writes a file of many demos from one of few, in the order that LIBERO's converter writes.

usage: repeat.py SOURCE DESTINATION DEMOS PICTURE_SIDE [LAPS]

Demo N is the source's demo N modulo their number, played forwards and backwards LAPS times in all.
The pictures are left as holes, so a file of a gigabyte takes a few megabytes of disk.
"""

import sys

import h5py
import numpy as np

source, destination = sys.argv[1:3]
demos, side, laps = (int(number) for number in [*sys.argv[3:], 1][:3])

with h5py.File(source) as old_file, h5py.File(destination, "w") as file:
    old_data, data = old_file["data"], file.create_group("data")
    originals = [old_data[name] for name in sorted(old_data)]
    for name in sorted(set(old_data.attrs) - {"num_demos", "total"}):
        data.attrs[name] = old_data.attrs[name]
    total = 0
    for number in range(demos):
        old, demo = originals[number % len(originals)], data.create_group(f"demo_{number}")
        forwards = np.arange(len(old["states"]))
        rows = np.concatenate([forwards[:: -1 if lap % 2 else 1] for lap in range(laps)])
        for camera in ["agentview", "eye_in_hand"]:
            demo.create_dataset(f"obs/{camera}_rgb", (len(rows), side, side, 3), "u1")[-1, -1] = 1
        states = old["states"][:][rows]
        states[:, 0] = states[0, 0] + 0.05 * np.arange(len(rows))
        demo["actions"], demo["states"] = old["actions"][:][rows], states
        demo["rewards"] = (np.arange(len(rows)) == len(rows) - 1).astype("u1")
        # No two scenes of a real file have the same text.
        demo.attrs["model_file"] = f"{old.attrs['model_file']}<!-- {number} -->"
        total += len(rows)
    data.attrs["num_demos"], data.attrs["total"] = demos, total
