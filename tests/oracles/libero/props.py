"""Objects and fixtures made of boxes, z up. Each function fills in one `NAME_main` body."""

import numpy as np
from mjcf import X, Y, Z, add, compose, turn

SIDES = 12
HALF_SIDE = np.tan(np.pi / SIDES)
STEEL = (0.7, 0.72, 0.75, 1)
BLACK = (0.12, 0.12, 0.14, 1)


def _box(body, size, pos, rgba, **more):
    add(body, "geom", type="box", size=size, pos=pos, rgba=rgba, solref=(0.005, 1), **more)


def _region(body, name, size, pos, **more):
    add(body, "site", name=name, type="box", size=size, pos=pos, rgba=(0, 0, 0, 0), **more)


def _disc(body, radius, bottom, top, rgba, **more):
    """A regular prism: each box joins two opposite sides."""
    size = (radius, radius * HALF_SIDE, (top - bottom) / 2)
    for k in range(SIDES // 2):
        yaw = turn(Z, 2 * np.pi * k / SIDES)
        _box(body, size, (0, 0, (top + bottom) / 2), rgba, quat=yaw, **more)


def _ring(body, low, high, rgba, **more):
    """A wall 4 mm thick, swept from one (radius, z) to another."""
    (radius, z), (out, up) = np.add(low, high) / 2, np.subtract(high, low)
    size = (0.002, high[0] * HALF_SIDE, np.hypot(out, up) / 2)
    for angle in 2 * np.pi * np.arange(SIDES) / SIDES:
        quat = compose(turn(Z, angle), turn(Y, np.arctan2(out, up)))
        pos = (radius * np.cos(angle), radius * np.sin(angle), z)
        _box(body, size, pos, rgba, quat=quat, **more)


def _shell(body, half, centre, faces, rgba, **more):
    """The named faces, such as "-x +x -z", of a hollow box with walls 6 mm thick."""
    for sign, letter in faces.split():
        axis = "xyz".index(letter)
        size, pos = list(half), list(centre)
        size[axis] = 0.003
        pos[axis] += (half[axis] - 0.003) * (1 if sign == "+" else -1)
        _box(body, size, pos, rgba, **more)


def blue_bowl(body, name):
    blue, light = (0.15, 0.35, 0.85, 1), {"density": 900, "friction": 0.4}
    _disc(body, 0.026, 0, 0.006, blue, **light)
    _ring(body, (0.026, 0.005), (0.055, 0.028), blue, **light)
    _ring(body, (0.055, 0.027), (0.055, 0.054), blue, **light)


def plate(body, name):
    cream, heavy = (0.97, 0.96, 0.92, 1), {"density": 2000, "friction": 0.4}
    _disc(body, 0.068, 0, 0.006, cream, **heavy)
    _ring(body, (0.067, 0.004), (0.092, 0.012), cream, **heavy)


def basket(body, name):
    _shell(body, (0.085, 0.085, 0.05), (0, 0, 0.05), "-z -x +x -y +y", (0.55, 0.38, 0.2, 1))
    _region(body, f"{name}_contain_region", (0.075, 0.075, 0.05), (0, 0, 0.056))


def soup_can(body, name):
    _disc(body, 0.03, -0.045, 0.045, (0.8, 0.15, 0.15, 1), density=400)


def butter(body, name):
    _box(body, (0.04, 0.02, 0.012), (0, 0, 0), (0.98, 0.85, 0.3, 1))


def wooden_cabinet(body, name):
    """The drawers face -y and open towards negative q."""
    base = add(body, "body", name=f"{name}_base")
    _shell(base, (0.12, 0.1, 0.1), (0, 0, 0.1), "-z +z -x +x +y", (0.45, 0.28, 0.15, 1))
    _region(base, f"{name}_top_side", (0.12, 0.1, 0.002), (0, 0, 0.2))
    for level, z in [("top", 0.147), ("bottom", 0.053)]:
        drawer = add(base, "body", name=f"{name}_cabinet_{level}", pos=(0, -0.01, z))
        slide = {"type": "slide", "axis": Y, "range": (-0.16, 0.01), "damping": 50}
        add(drawer, "joint", name=f"{name}_{level}_level", **slide)
        _shell(drawer, (0.111, 0.092, 0.043), (0, 0, 0), "-z -x +x -y +y", (0.6, 0.4, 0.22, 1))
        _box(drawer, (0.035, 0.008, 0.005), (0, -0.1, 0), STEEL)
        # A quarter turn, so that a reader must rotate the size.
        _region(
            drawer, f"{name}_{level}_region", (0.1, 0.037, 0.08), (0, 0, 0), quat=turn(X, np.pi / 2)
        )


def flat_stove(body, name):
    base = add(body, "body", name=f"{name}_base")
    _box(base, (0.125, 0.095, 0.012), (0.03, 0, 0.012), STEEL)
    burner = add(base, "body", name=f"{name}_burner", pos=(0, 0, 0.024))
    _disc(burner, 0.075, 0, 0.008, BLACK)
    _region(burner, f"{name}_cook_region", (0.07, 0.07, 0.003), (0, 0, 0.005))
    knob = add(base, "body", name=f"{name}_button", pos=(0.12, 0, 0.025))
    add(knob, "joint", name=f"{name}_button", axis=Z, range=(-0.005, 2.1), damping=1)
    _box(knob, (0.02, 0.007, 0.01), (0, 0, 0.01), BLACK)


def microwave(body, name):
    """The door faces -y and opens towards negative q."""
    _shell(body, (0.15, 0.11, 0.09), (0, 0, 0.09), "-z +z -x +x +y", STEEL)
    _region(body, f"{name}_heating_region", (0.12, 0.09, 0.07), (0, 0, 0.08))
    door = add(body, "body", name=f"{name}_door", pos=(0, -0.118, 0.092))
    hinge = {"axis": Z, "pos": (-0.15, 0, 0), "range": (-2.094, 0), "damping": 1}
    add(door, "joint", name=f"{name}_hinge", **hinge)
    _box(door, (0.148, 0.005, 0.086), (0, 0, 0), BLACK)
    add(door, "geom", type="capsule", size=(0.008, 0.05), pos=(0.12, -0.012, 0), rgba=STEEL)


OBJECTS = {f.__name__: f for f in (blue_bowl, plate, basket, soup_can, butter)}
FIXTURES = {f.__name__: f for f in (wooden_cabinet, flat_stove, microwave)}
