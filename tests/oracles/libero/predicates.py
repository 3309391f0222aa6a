"""Made-up states near the edge of every predicate, and a goal file for each predicate."""

import mujoco
import numpy as np
import scene
import store
from arm import flat_state, step_physics
from mjcf import Z, compose, turn
from panda import HOME
from props import OBJECTS

PATH = "tests/fixtures/libero/predicates.hdf5"
STATES = 120
BOWL_ON_PLATE = "(On blue_bowl_1 plate_1)"
CAN_IN_BASKET = "(In soup_can_1 basket_1_contain_region)"
BUTTER_IN_DRAWER = "(In butter_1 wooden_cabinet_1_top_region)"
CLOSE_DRAWER = "(Close wooden_cabinet_1_top_region)"
TURN_ON = "(Turnon flat_stove_1)"
GOALS = {
    "on-object": ("put the bowl on the plate", BOWL_ON_PLATE),
    "on-owned-site": ("put the bowl on the stove", "(On blue_bowl_1 flat_stove_1_cook_region)"),
    "on-cabinet-top": ("put the butter on the cabinet", "(On butter_1 wooden_cabinet_1_top_side)"),
    "on-table-region": ("put the plate on the left", "(On plate_1 main_table_left_region)"),
    "in-basket": ("put the can in the basket", CAN_IN_BASKET),
    "in-drawer": ("put the butter in the top drawer", BUTTER_IN_DRAWER),
    "in-microwave": ("put the can in the microwave", "(In soup_can_1 microwave_1_heating_region)"),
    "open-drawer": ("open the top drawer", "(Open wooden_cabinet_1_top_region)"),
    "close-drawer": ("close the top drawer", CLOSE_DRAWER),
    "open-cabinet": ("open any drawer", "(Open wooden_cabinet_1)"),
    "close-cabinet": ("close every drawer", "(Close wooden_cabinet_1)"),
    "open-microwave": ("open the microwave", "(Open microwave_1)"),
    "close-microwave": ("close the microwave", "(Close microwave_1)"),
    "turnon": ("turn on the stove", TURN_ON),
    "turnoff": ("turn off the stove", "(Turnoff flat_stove_1)"),
    "two-atoms": ("shut the butter in the top drawer", f"{BUTTER_IN_DRAWER} {CLOSE_DRAWER}"),
    "three-atoms": ("get ready to cook", f"{BOWL_ON_PLATE} {CAN_IN_BASKET} {TURN_ON}"),
}
SQUARE = scene.KITCHEN | {"microwave": (0.26, 0.44, 0)}
TURNED = SQUARE | {"wooden_cabinet": (-0.24, -0.42, 1.3), "flat_stove": (-0.24, 0.42, 0.4)}
THRESHOLDS = {
    "wooden_cabinet_1_top_level": (-0.14, 0),
    "wooden_cabinet_1_bottom_level": (-0.14, 0),
    "flat_stove_1_button": (0, 0.5),
    "microwave_1_hinge": (-1.3, -0.005),
}


def goal_path(name):
    return f"tests/fixtures/libero/goals/{name}.bddl"


def _joint_value(rng, thresholds, limits):
    edge = rng.choice(thresholds)
    return rng.choice([0, edge, edge - 1e-9, edge + 1e-9, *rng.uniform(*limits, 2), limits[1]])


def _set_joints(rng, model, data):
    data.qpos[:7] = HOME + rng.uniform(-0.2, 0.2, 7)
    data.qpos[7:9] = rng.uniform(0, 0.04) * np.array([1, -1])
    for name, thresholds in THRESHOLDS.items():
        data.joint(name).qpos = _joint_value(rng, thresholds, model.joint(name).range)


def _set_objects(rng, model, data, basket_yaws):
    def put(kind, centre, reach, rise, yaw=None):
        """Somewhere within `reach` of `centre` in x and y, and now and then tilted."""
        quat = turn(Z, rng.uniform(-np.pi, np.pi) if yaw is None else yaw)
        if yaw is None and rng.random() < 0.2:
            quat = compose(quat, turn((1, 0, 0), rng.uniform(-0.3, 0.3)))
        pos = np.add(centre, [*rng.uniform(-reach, reach, 2), rise])
        data.joint(f"{kind}_1_joint0").qpos = [*pos, *quat]
        mujoco.mj_kinematics(model, data)
        return pos

    def site(name):
        return data.site(name).xpos

    def gap():
        """Sunk into the support or clear of it, often by a hair."""
        return rng.choice([-1e-3, -1e-4, -1e-5, -1e-7, 1e-7, 1e-4, 0.02])

    plate = put("plate", (0.02, -0.09, scene.TOP), 0.1, rng.choice([0, 0, 0, -0.004, 0.1, 0.11]))
    put("basket", (0.28, 0.1, scene.TOP), 0.01, 0, rng.choice(basket_yaws))
    if rng.random() < 0.55:
        put("blue_bowl", plate, 0.03, 0.006 + gap())
    else:
        put("blue_bowl", site("flat_stove_1_cook_region"), 0.085, 0.003 + gap())
    if rng.random() < 0.75:
        put("soup_can", site("basket_1_contain_region"), 0.085, rng.uniform(-0.07, 0.06))
    else:
        put("soup_can", site("microwave_1_heating_region"), 0.13, rng.uniform(-0.09, 0.08))
    if rng.random() < 0.6:
        put("butter", site("wooden_cabinet_1_top_region"), 0.11, rng.uniform(-0.055, 0.045))
    else:
        put("butter", site("wooden_cabinet_1_top_side"), 0.13, 0.012 + gap())


def _drop_bowl(model, data):
    """Lets physics move the bowl alone, so that it rests with a real overlap."""
    bowl = data.joint("blue_bowl_1_joint0")
    bowl.qpos[2] += 0.005
    held = data.qpos.copy()
    for _ in range(120):
        step_physics(model, data)
        pose, speed = bowl.qpos.copy(), bowl.qvel.copy()
        data.qpos[:], data.qvel[:] = held, 0
        bowl.qpos, bowl.qvel = pose, speed


def _demo(seed, fixtures, basket_yaws):
    rng, xml = np.random.default_rng(seed), scene.model_xml(OBJECTS, fixtures)
    model, states = mujoco.MjModel.from_xml_string(xml), []
    data = mujoco.MjData(model)
    for step in range(STATES):
        mujoco.mj_resetData(model, data)
        _set_joints(rng, model, data)
        _set_objects(rng, model, data, basket_yaws)
        if step % 3 == 0:
            _drop_bowl(model, data)
        data.time = step / 20
        states.append(flat_state(data))
    return xml, {"states": np.array(states), "actions": np.zeros((STATES, 7))}


def write():
    for name, (language, goal) in GOALS.items():
        (store.ROOT / goal_path(name)).write_text(scene.bddl(language, goal, OBJECTS, SQUARE))
    square = _demo(0, SQUARE, [0, 0, np.pi / 2, 0.05])
    turned = _demo(1, TURNED, [np.pi / 4, np.pi / 4, -np.pi / 4, 0, 0.2, 0.5])
    store.write(PATH, "made up states", None, [square, turned])
