"""A Panda with its published joint frames and limits, under the names that LIBERO uses.

The collision meshes are rough convex shapes of our own, inside the real meshes' bounds.
"""

import itertools

import numpy as np
from mjcf import X, Z, add, turn

HOME = np.array([0, -0.3, 0, -2.3, 0, 2.0, np.pi / 4])
OPEN = 0.04
WHITE = (0.95, 0.95, 0.95, 1)
DARK = (0.2, 0.2, 0.22, 1)

# Position in the parent, quarter turns about x, joint range.
LINKS = [
    ((0, 0, 0.333), 0, (-2.8973, 2.8973)),
    ((0, 0, 0), -1, (-1.7628, 1.7628)),
    ((0, -0.316, 0), 1, (-2.8973, 2.8973)),
    ((0.0825, 0, 0), 1, (-3.0718, -0.0698)),
    ((-0.0825, 0.384, 0), -1, (-2.8973, 2.8973)),
    ((0, 0, 0), 1, (-0.0175, 3.7525)),
    ((0.088, 0, 0), 1, (-2.8973, 2.8973)),
]


def _corners(xs, ys, zs):
    return list(itertools.product(xs, ys, zs))


def _octagon(radius, z):
    return [(radius * np.cos(a), radius * np.sin(a), z) for a in np.arange(8) * np.pi / 4]


def _rod(start, end, radius):
    """An icosahedron at each end."""
    ball = [np.roll(p, k) for p in _corners([0], [-0.618, 0.618], [-1, 1]) for k in range(3)]
    return [np.add(centre, radius * p) for centre in (start, end) for p in ball]


# In millimetres.
MESHES = {
    "robot0_link0": _corners([-130, 70], [-85, 85], [0]) + _octagon(58, 140),
    "robot0_link1": _rod((0, 0, -140), (0, -60, 0), 52),
    "robot0_link2": _rod((0, 0, 60), (0, -142, 0), 52),
    "robot0_link3": _rod((0, 0, -69), (82, 50, 0), 52),
    "robot0_link4": _rod((0, 0, 50), (-82, 72, 0), 52),
    "robot0_link5": _rod((0, 0, -215), (0, 70, 0), 48),
    "robot0_link6": _rod((0, 0, 5), (88, 10, 0), 43),
    "robot0_link7": _octagon(43, 52) + _octagon(43, 107),
    "gripper0_hand": _corners([-30, 30], [-80, 80], [-5]) + _corners([-20, 20], [-100, 100], [64]),
    "gripper0_finger": _corners([-10, 10], [2, 26], [0]) + _corners([-8, 8], [1, 12], [53]),
}


def _finger(gripper, number, body_name, sign):
    finger = add(gripper, "body", name=body_name, pos=(0, 0, 0.0524), quat=turn(Z, np.pi / 2))
    add(finger, "inertial", pos=(0, 0, 0.03), mass=0.05, diaginertia=[1e-4] * 3)
    joint = f"gripper0_finger_joint{number}"
    travel = sorted([0, sign * OPEN])
    drive = {"armature": 1, "damping": 80}
    add(finger, "joint", name=joint, type="slide", axis=(0, 1, 0), range=travel, **drive)
    name = f"gripper0_finger{number}"
    shape = {"type": "mesh", "mesh": "gripper0_finger", "quat": turn(Z, 0 if sign > 0 else np.pi)}
    add(finger, "geom", name=f"{name}_collision", contype=0, rgba=DARK, **shape)
    tip = add(finger, "body", name=f"{joint}_tip", pos=(0, sign * 0.0085, 0.056))
    pad = {"type": "box", "size": (0.008, 0.004, 0.008), "pos": (0, -sign * 0.005, -0.015)}
    grip = {"friction": (2, 0.05, 0.0001), "condim": 4, "solref": (0.005, 1)}
    add(tip, "geom", name=f"{name}_pad_collision", rgba=DARK, **pad, **grip)


def _hand(link7):
    flange = {"pos": (0, 0, 0.1065), "quat": turn(Z, -np.pi / 4)}
    hand = add(link7, "body", name="robot0_right_hand", **flange)
    view = {"pos": (0.055, 0, 0), "quat": turn((0.5**0.5, 0.5**0.5, 0), np.pi), "fovy": 75}
    add(hand, "camera", name="robot0_eye_in_hand", **view)
    gripper = add(hand, "body", name="gripper0_right_gripper", quat=turn(Z, -np.pi / 2))
    shape = {"type": "mesh", "mesh": "gripper0_hand", "quat": turn(Z, np.pi / 2)}
    add(gripper, "geom", name="gripper0_hand_collision", rgba=WHITE, **shape)
    eef = add(gripper, "body", name="gripper0_eef", pos=(0, 0, 0.097))
    add(eef, "site", name="gripper0_grip_site", size=0.01, group=1, rgba=(1, 0, 0, 0))
    _finger(gripper, 1, "gripper0_leftfinger", 1)
    _finger(gripper, 2, "gripper0_rightfinger", -1)


def _link_geom(link, name):
    add(link, "geom", name=f"{name}_collision", type="mesh", mesh=name, rgba=WHITE)


def add_panda(root, pos):
    """Adds the arm at `pos`, on a pedestal that reaches the floor."""
    for name, vertices in MESHES.items():
        add(root.find("asset"), "mesh", name=name, vertex=np.round(vertices) / 1000)
    base = add(root.find("worldbody"), "body", name="robot0_base", pos=pos)
    link = add(base, "body", name="robot0_link0")
    _link_geom(link, "robot0_link0")
    servos = root.find("actuator")
    for number, (offset, quarters, limits) in enumerate(LINKS, 1):
        name, joint = f"robot0_link{number}", f"robot0_joint{number}"
        link = add(link, "body", name=name, pos=offset, quat=turn(X, quarters * np.pi / 2))
        add(link, "joint", name=joint, axis=Z, range=limits, armature=1, damping=150)
        _link_geom(link, name)
        add(servos, "position", joint=joint, kp=4000)
    _hand(link)
    for number in (1, 2):
        add(
            servos, "position", joint=f"gripper0_finger_joint{number}", kp=600, forcerange=(-12, 12)
        )

    mount = add(base, "body", name="mount0_base")
    height = pos[2]
    for name, size, z in [
        ("top", (0.115, 0.11, 0.01), -0.01),
        ("column", (0.07, 0.07, height / 2 - 0.025), 0.005 - height / 2),
        ("foot", (0.2, 0.2, 0.015), 0.015 - height),
    ]:
        box = {"type": "box", "size": size, "pos": (-0.025, 0, z)}
        add(mount, "geom", name=f"mount0_{name}_col", rgba=(0.35, 0.37, 0.4, 1), **box)
