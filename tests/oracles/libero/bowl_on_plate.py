"""Five simulated tries at putting a bowl on a plate. All claim success."""

import numpy as np
import pictures
import scene
import store
from arm import Arm
from judge import Judge
from mjcf import Z

PATH = "public/examples/bowl-on-plate.hdf5"
LANGUAGE = "put the blue bowl on the plate"
OBJECTS = ["blue_bowl", "plate"]
BDDL = scene.bddl(LANGUAGE, "(On blue_bowl_1 plate_1)", OBJECTS, scene.KITCHEN)
XML = scene.model_xml(OBJECTS, scene.KITCHEN)
PLATE_TOP = 0.006


def _pick(bowl, yaw, plate, pace=1.0):
    """Pinches the rim on the side away from the plate, and lifts."""
    arm = Arm(XML, {"blue_bowl": (*bowl, 0, yaw), "plate": (*plate, 0, 0)})
    rim = arm.where("blue_bowl") + (0.055 * np.sin(yaw), -0.055 * np.cos(yaw), 0.044)
    arm.move(rim + 0.07 * Z, round(20 * pace), yaw)
    arm.move(rim, round(12 * pace))
    arm.fingers(True, 9)
    arm.shift(0.11 * Z, round(13 * pace))
    return arm


def _place(arm, offset, pace=1.0):
    spot = arm.where("plate") + (*offset, PLATE_TOP)
    arm.carry("blue_bowl", spot + 0.08 * Z, round(22 * pace), yaw=0)
    arm.carry("blue_bowl", spot - 0.0005 * Z, round(15 * pace))
    arm.fingers(False, 9)


def _retreat(arm):
    arm.shift(0.1 * Z, 11)
    arm.shift((-0.1, -0.06, 0.1), 14)


def clean():
    arm = _pick((0.0, -0.13), 0.15, (0.03, 0.14))
    _place(arm, (0.003, -0.004))
    _retreat(arm)
    return arm, None


def off_centre():
    arm = _pick((0.04, -0.15), -0.2, (0.0, 0.13))
    _place(arm, (0.016, 0.03))
    _retreat(arm)
    return arm, None


def dragged_off():
    """The arm leaves without rising, and the finger inside the bowl takes it along."""
    arm = _pick((-0.03, -0.11), 0.1, (0.04, 0.15), 0.85)
    _place(arm, (-0.004, 0.002), 0.85)
    arm.fingers(False, 8)
    arm.shift((0, -0.235, -0.02), 24)
    arm.shift(0.14 * Z, 16)
    return arm, None


def dropped():
    arm = _pick((0.05, -0.18), -0.1, (0.02, 0.17))
    spot = arm.where("plate")
    arm.carry("blue_bowl", spot + 0.12 * Z, 30, yaw=0, open_at=6)
    arm.shift(-0.05 * Z, 10)
    _retreat(arm)
    return arm, None


def cut_short():
    """Only the last observation, which has no state, shows the success."""
    arm = _pick((-0.02, -0.16), 0.25, (0.05, 0.12), 1.3)
    _place(arm, (0.002, 0.005), 1.3)
    return arm, Judge(XML, BDDL).verdicts(arm.states).index(True)


def write():
    demos = []
    for script in (clean, off_centre, dragged_off, dropped, cut_short):
        arm, count = script()
        datasets = arm.datasets(count)
        datasets |= pictures.render(XML, arm.states[1 : len(datasets["states"]) + 1])
        demos.append((XML, datasets))
    store.write(PATH, LANGUAGE, BDDL, demos)
