"""Honest motion that no robot causes. The plausibility checks must accept all of it."""

import mujoco
import numpy as np
import scene
import store
from arm import SUBSTEPS, flat_state
from panda import HOME, OPEN

PATH = "tests/fixtures/libero/passive.hdf5"
LANGUAGE = "put the soup can in the basket"
OBJECTS = ["soup_can", "basket"]
CYLINDER = """<body name="bottle_1_main" pos="0.1 -0.3 0.82">
<joint name="bottle_1_joint0" type="free" damping="0.05"/>
<geom type="cylinder" size="0.025 0.02" density="800" solimp="0.998 0.998 0.001"/>
</body></worldbody>"""


def simulate_idle_arm(xml, can_position, step_count):
    model = mujoco.MjModel.from_xml_string(xml)
    data = mujoco.MjData(model)
    data.qpos[:9] = data.ctrl[:] = [*HOME, OPEN, -OPEN]
    data.joint("soup_can_1_joint0").qpos[:3] = can_position
    data.joint("basket_1_joint0").qpos[:3] = (0.02, 0.15, scene.TOP)
    states = []
    for _ in range(step_count):
        states.append(flat_state(data))
        mujoco.mj_step(model, data, SUBSTEPS)
    return xml, {"states": np.array(states), "actions": np.zeros((step_count, 7))}


def write():
    xml = scene.model_xml(OBJECTS, {})
    with_cylinder = xml.replace("</worldbody>", CYLINDER)
    with_drag = xml.replace('damping="0.0005"', 'damping="1"')
    demos = [
        # The can starts 4 cm into the table, as objects do in LIBERO's official start states.
        simulate_idle_arm(xml, (0, -0.14, scene.TOP + 0.005), 20),
        # The cylinder has one contact point, so it rocks and creeps.
        simulate_idle_arm(with_cylinder, (0, -0.14, scene.TOP + 0.045), 500),
        # The can falls at terminal velocity, as robosuite's unused objects do.
        simulate_idle_arm(with_drag, (9, 9, 30), 40),
    ]
    goal = "(In soup_can_1 basket_1_contain_region)"
    store.write(PATH, LANGUAGE, scene.bddl(LANGUAGE, goal, OBJECTS, {}), demos)
