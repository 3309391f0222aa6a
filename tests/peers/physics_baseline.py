"""Times MuJoCo and PyBullet as their motors follow recorded joints. Prints microseconds a state.

Only the calls that step the physics are timed. PyBullet runs REAL 2020's own scene.
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import mujoco
import numpy as np
import pybullet

JOINTS = 9
OBJECTS = ("cube", "tomato", "mustard")
FINGER_JOINTS = {
    "base_to_finger00_joint": (7, 1),
    "base_to_finger10_joint": (7, 1),
    "finger00_to_finger01_joint": (8, -1),
    "finger10_to_finger11_joint": (8, -1),
}


def is_real_2020(states: np.ndarray) -> bool:
    return states.shape[1] == JOINTS + 7 * len(OBJECTS)


def mujoco_secs(mjcf: str, states: np.ndarray) -> float:
    """With our own time steps: one of 5 ms for REAL 2020, and five of 10 ms for an action."""
    model = mujoco.MjModel.from_xml_string(mjcf)
    model.opt.timestep, steps = (0.005, 1) if is_real_2020(states) else (0.01, 5)
    data = mujoco.MjData(model)
    columns = [int(model.actuator(at).name.split(":")[0]) for at in range(model.nu)]
    poses = states[0, JOINTS:].reshape(-1, 7)[:, [0, 1, 2, 6, 3, 4, 5]]
    data.qpos = np.r_[states[0, columns], poses.ravel()]
    secs = 0.0
    for targets in states[1:, columns]:
        data.ctrl = targets
        start = process_time()
        mujoco.mj_step(model, data, steps)
        secs += process_time() - start
    return secs


def pybullet_secs(states: np.ndarray) -> float:
    package = find_spec("real_robots")
    assert package and package.origin
    folder = Path(package.origin).parent / "data"
    urdf = folder / "kuka_gripper_description/urdf"
    pybullet.resetSimulation()
    pybullet.setAdditionalSearchPath(str(folder))
    pybullet.setGravity(0, 0, -9.81)
    pybullet.setPhysicsEngineParameter(fixedTimeStep=0.005, numSolverIterations=5, numSubSteps=1)
    robot = pybullet.loadURDF(str(urdf / "kuka_gripper.urdf"), (-0.55, 0, -0.04), useFixedBase=True)
    flags = pybullet.URDF_USE_INERTIA_FROM_FILE
    pybullet.loadURDF(str(urdf / "table.urdf"), (0, 0, 0.08), flags=flags)
    for name, pose in zip(OBJECTS, states[0, JOINTS:].reshape(-1, 7), strict=True):
        pybullet.loadURDF(str(urdf / f"{name}.urdf"), pose[:3], pose[3:], flags=flags)
    joints = range(pybullet.getNumJoints(robot))
    names = [pybullet.getJointInfo(robot, joint)[1].decode() for joint in joints]
    sources = {f"lbr_iiwa_joint_{at + 1}": (at, 1) for at in range(7)} | FINGER_JOINTS
    driven = [names.index(name) for name in sources]
    columns, signs = np.array(list(sources.values())).T
    secs = 0.0
    for targets in states[1:, columns] * signs:
        pybullet.setJointMotorControlArray(robot, driven, pybullet.POSITION_CONTROL, targets)
        start = process_time()
        pybullet.stepSimulation()
        secs += process_time() - start
    return secs


def main() -> None:
    scenes = json.loads(Path(sys.argv[1]).read_text())
    runs = [np.array(scene["states"]) for scene in scenes]
    mjcfs = [scene["mjcf"] for scene in scenes]
    secs = {"mujoco": sum(map(mujoco_secs, mjcfs, runs))}
    if is_real_2020(runs[0]):
        pybullet.connect(pybullet.DIRECT)
        secs["pybullet"] = sum(map(pybullet_secs, runs))
    count = sum(len(states) - 1 for states in runs)
    print(json.dumps({peer: 1e6 * total / count for peer, total in secs.items()}))


if __name__ == "__main__":
    main()
