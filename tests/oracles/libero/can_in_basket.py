"""Three simulated tries at putting a can in a basket. All claim success."""

import scene
import store
from arm import Arm
from mjcf import Z

PATH = "public/examples/can-in-basket.hdf5"
LANGUAGE = "put the soup can in the basket"
OBJECTS = ["soup_can", "basket", "butter"]
BDDL = scene.bddl(LANGUAGE, "(In soup_can_1 basket_1_contain_region)", OBJECTS, scene.KITCHEN)
XML = scene.model_xml(OBJECTS, scene.KITCHEN)


def _bring(can, yaw, basket, offset):
    """Picks the can up and holds it above the basket. Returns the spot on the table below it."""
    starts = {
        "soup_can": (*can, 0.045, yaw),
        "basket": (*basket, 0, 0),
        "butter": (0.2, -0.28, 0.012, 1.2),
    }
    arm = Arm(XML, starts)
    hold = arm.where("soup_can") + 0.025 * Z
    arm.move(hold + 0.08 * Z, 18, yaw)
    arm.move(hold, 12)
    arm.fingers(True, 6)
    arm.shift(0.14 * Z, 14)
    spot = arm.where("basket") + (*offset, 0)
    arm.carry("soup_can", spot + 0.185 * Z, 20, yaw=0)
    return arm, spot


def clean():
    arm, spot = _bring((0.0, -0.14), 0.15, (0.02, 0.15), (0.005, -0.005))
    arm.carry("soup_can", spot + 0.06 * Z, 15)
    arm.fingers(False, 7)
    arm.shift(0.18 * Z, 18)
    return arm


def still_held():
    """Dipped in, clear of the bottom, and never let go."""
    arm, spot = _bring((0.04, -0.12), -0.2, (0.0, 0.16), (0, 0.01))
    arm.carry("soup_can", spot + 0.08 * Z, 20)
    arm.fingers(True, 15)
    return arm


def missed():
    """Let go over the basket's front edge."""
    arm, spot = _bring((-0.03, -0.16), 0.1, (0.0, 0.14), (0.1, 0))
    arm.carry("soup_can", spot + 0.165 * Z, 8)
    arm.fingers(False, 14)
    arm.shift((-0.1, -0.05, 0.08), 20)
    return arm


def write():
    demos = [(XML, script().datasets()) for script in (clean, still_held, missed)]
    store.write(PATH, LANGUAGE, BDDL, demos)
