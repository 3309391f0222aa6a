"""Reads the written files back and records what LIBERO and MuJoCo say of them."""

import json

import h5py
import mujoco
import numpy as np
from arm import restore
from judge import Judge
from store import ROOT

PATH = "tests/fixtures/libero/expected.json"


def _ranges(flags):
    edges = np.flatnonzero(np.diff([0, *map(int, flags), 0]))
    return (edges.reshape(-1, 2) - [0, 1]).tolist()


def _pose(pos, quat):
    return {"pos": (pos.round(10) + 0.0).tolist(), "quat": (quat.round(10) + 0.0).tolist()}


def _site_pose(site):
    quat = np.empty(4)
    mujoco.mju_mat2Quat(quat, site.xmat)
    return _pose(site.xpos, quat)


def _poses(xml, states):
    model = mujoco.MjModel.from_xml_string(xml)
    data = mujoco.MjData(model)
    for index in (len(states) // 2, len(states) - 1):
        restore(model, data, states[index])
        bodies = map(data.body, range(1, model.nbody))
        yield {
            "state": index,
            "bodies": {body.name: _pose(body.xpos, body.xquat) for body in bodies},
            "sites": {site.name: _site_pose(site) for site in map(data.site, range(model.nsite))},
        }


def entry(path, bddl_path=None, pads=False, fk=True):
    demos = []
    with h5py.File(ROOT / path) as file:
        data = file["data"]
        bddl = (ROOT / bddl_path).read_text() if bddl_path else data.attrs["bddl_file_content"]
        for name, demo in data.items():
            xml, states = demo.attrs["model_file"], demo["states"][:]
            judge = Judge(xml, bddl)
            result = {
                "name": name,
                "states": len(states),
                "true_ranges": _ranges(judge.verdicts(states)),
            }
            if pads:
                result["both_pads_ranges"] = _ranges(judge.both_pads(states))
            result["fk"] = list(_poses(xml, states)) if fk else []
            demos.append(result)
    return {"file": path, "bddl": bddl_path, "demos": demos}


def write(entries):
    (ROOT / PATH).write_text(json.dumps({"files": entries}, separators=(",", ":")) + "\n")
