#!/usr/bin/env python3
"""Speed baseline for re-checking LIBERO's On(object, destination).

usage: libero_baseline.py FILE OBJECT DESTINATION        (such as blue_bowl_1 plate_1)
needs: pip install mujoco==2.3.7 h5py numpy==1.26.4

What a skilled Python user would write: MuJoCo alone, with no robosuite and no rendering, and the
contacts searched only where the positions already pass. Any mesh or texture files that a demo's
model names must exist.

Prints JSON. load_secs covers reading the file and compiling each demo's model, and judge_secs
covers every state. Both are CPU seconds on one thread, and neither includes imports.
"""

import json
import math
import os
import sys
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import h5py
import mujoco
import numpy as np


def colliders(model, body):
    """A mask of the group 0 geoms of a top-level body and its children."""
    return (model.body_rootid[model.geom_bodyid] == body) & (model.geom_group == 0)


def judge(model, states, names):
    data = mujoco.MjData(model)
    bodies = [model.body(f"{name}_main").id for name in names]
    ours, theirs = (colliders(model, body) for body in bodies)
    top, bottom = (data.xpos[body] for body in bodies)
    verdicts = np.zeros(len(states), dtype=int)
    for index, state in enumerate(states):
        data.qpos[:] = state[1 : 1 + model.nq]
        data.qvel[:] = state[1 + model.nq :]
        mujoco.mj_forward(model, data)
        if bottom[2] <= top[2] and math.dist(top[:2], bottom[:2]) < 0.03:
            one, two = data.contact.geom1, data.contact.geom2
            verdicts[index] = (ours[one] & theirs[two] | ours[two] & theirs[one]).any()
    edges = np.flatnonzero(np.diff(verdicts, prepend=0, append=0))
    return (edges.reshape(-1, 2) - [0, 1]).tolist()


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    path, *names = sys.argv[1:]
    judge_secs, count, ranges = 0.0, 0, {}
    start = time.process_time()
    with h5py.File(path) as file:
        for name in sorted(file["data"], key=lambda name: int(name.rpartition("_")[2])):
            demo = file["data"][name]
            model = mujoco.MjModel.from_xml_string(demo.attrs["model_file"])
            states = demo["states"][:]
            loaded = time.process_time()
            ranges[name] = judge(model, states, names)
            judge_secs += time.process_time() - loaded
            count += len(states)
    times = {"load_secs": time.process_time() - start - judge_secs, "judge_secs": judge_secs}
    print(json.dumps(times | {"states": count, "true_ranges": ranges}))


if __name__ == "__main__":
    main()
