"""Random states of a scene in the MJCF that people write, which MuJoCo's own output never uses."""

from pathlib import Path

import mujoco
import numpy as np
import scene
import store
from arm import flat_state

PATH = "tests/fixtures/libero/dialects.hdf5"
LANGUAGE = "put the block on the tray"
STATES = 30


def _demo(rng, xml):
    model, states = mujoco.MjModel.from_xml_string(xml), []
    data = mujoco.MjData(model)
    for step in range(STATES):
        data.time = step / 20
        # The quaternions are left at any length: a reader must normalise them.
        data.qpos[:] = rng.uniform(-1, 1, model.nq)
        data.joint("boom_slide").qpos *= 0.1
        tray = np.array([0.2, 0, 0.1]) + rng.uniform(-0.05, 0.05, 3)
        block = tray + rng.uniform((-0.025, -0.025, 0.04), (0.025, 0.025, 0.085))
        for name, pos in [("tray_1_joint0", tray), ("block_1_joint0", block)]:
            data.joint(name).qpos = [*pos, 1, *rng.uniform(-0.2, 0.2, 2), rng.uniform(-1, 1)]
        states.append(flat_state(data))
    return xml, {"states": np.array(states), "actions": np.zeros((STATES, 7))}


def write():
    rng, xml = np.random.default_rng(0), Path(__file__).with_suffix(".xml").read_text()
    # Lower case turns about the moving axes, and upper case about the fixed ones.
    others = [xml.replace("<compiler", f'<compiler eulerseq="{seq}"') for seq in ("XZY", "zYx")]
    bddl = scene.bddl(LANGUAGE, "(On block_1 tray_1)", ["block", "tray"], {})
    store.write(PATH, LANGUAGE, bddl, [_demo(rng, text) for text in (xml, *others)])
