"""A table, a Panda and a choice of props, as MJCF and as BDDL. The front is +x."""

import xml.etree.ElementTree as ET

import numpy as np
from mjcf import X, Z, add, compose, text, turn
from panda import add_panda
from props import FIXTURES, OBJECTS

TOP = 0.8
# Rectangles on the table: x and y of one corner, then of the other.
TABLE_REGIONS = {"left_region": (-0.1, -0.25, 0.1, -0.05), "right_region": (-0.05, 0.05, 0.1, 0.25)}
OWNED_REGIONS = {
    "basket": ["contain_region"],
    "wooden_cabinet": ["top_region", "bottom_region", "top_side"],
    "flat_stove": ["cook_region"],
    "microwave": ["heating_region"],
}
# The x, y and yaw of each fixture.
KITCHEN = {"wooden_cabinet": (-0.24, -0.42, np.pi / 2), "flat_stove": (-0.24, 0.42, 0)}


def _room(world):
    add(
        world,
        "geom",
        name="floor",
        type="plane",
        size=(3, 3, 0.1),
        group=1,
        rgba=(0.6, 0.64, 0.68, 1),
    )
    add(
        world,
        "light",
        directional="true",
        dir=(-0.3, 0.2, -1),
        castshadow="false",
        diffuse=[0.45] * 3,
        specular=[0] * 3,
    )
    for name, pos, tilt in [
        ("agentview", (0.56, 0, 1.5), 0.76),
        ("frontview", (1.6, 0, 1.5), 1.25),
    ]:
        add(world, "camera", name=name, pos=pos, quat=compose(turn(Z, np.pi / 2), turn(X, tilt)))


def _table(world):
    table = add(world, "body", name="table", pos=(0, 0, TOP - 0.025))
    slab = {"type": "box", "size": (0.42, 0.6, 0.025), "rgba": (0.8, 0.66, 0.48, 1)}
    visual = {"contype": 0, "conaffinity": 0, "group": 1}
    add(table, "geom", name="table_collision", solref=(0.005, 1), **slab)
    add(table, "geom", name="table_visual", **slab, **visual)
    half = (TOP - 0.05) / 2
    leg = {"type": "cylinder", "size": (0.025, half), "rgba": (0.35, 0.37, 0.4, 1)}
    for number, (x, y) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)], 1):
        pos = (0.36 * x, 0.54 * y, -0.025 - half)
        add(table, "geom", name=f"table_leg{number}_visual", pos=pos, **leg, **visual)
    for name, (x0, y0, x1, y1) in TABLE_REGIONS.items():
        zone = {
            "pos": ((x0 + x1) / 2, (y0 + y1) / 2, 0.02),
            "size": ((x1 - x0) / 2, (y1 - y0) / 2, 0.007),
        }
        add(table, "site", name=f"main_table_{name}", type="box", rgba=(0, 0, 0, 0), **zone)


def _prop(world, kind, build, **pose):
    body = add(world, "body", name=f"{kind}_1_main", **pose)
    if kind in OBJECTS:
        add(body, "joint", name=f"{kind}_1_joint0", type="free", damping=0.0005)
    build(body, f"{kind}_1")
    # robosuite finds contacts by geom name.
    for number, geom in enumerate(body.iter("geom")):
        geom.set("name", f"{kind}_1_g{number}")


def model_xml(objects, fixtures):
    root = ET.Element("mujoco", model="recount")
    add(root, "compiler", angle="radian", autolimits="true")
    add(root, "option", impratio=20, cone="elliptic")
    add(root, "asset")
    world = add(root, "worldbody")
    add(root, "actuator")
    _room(world)
    _table(world)
    add_panda(root, (-0.52, 0, TOP))
    for kind in objects:
        _prop(world, kind, OBJECTS[kind])
    for kind, (x, y, yaw) in fixtures.items():
        _prop(world, kind, FIXTURES[kind], pos=(x, y, TOP), quat=turn(Z, yaw))
    ET.indent(root, "")
    return ET.tostring(root, encoding="unicode")


def bddl(language, goal, objects, fixtures):
    """A task whose goal is the atoms in `goal`. It declares only the regions that they name."""
    regions = [
        f"({name} (:target main_table) (:ranges (({text(corners)}))))"
        for name, corners in TABLE_REGIONS.items()
        if f"main_table_{name}" in goal
    ] + [
        f"({name} (:target {kind}_1))"
        for kind, names in OWNED_REGIONS.items()
        for name in names
        if f"{kind}_1_{name}" in goal
    ]

    def section(name, lines):
        return f"  (:{name}" + "".join(f"\n    {line}" for line in lines) + ")\n"

    return (
        "(define (problem LIBERO_Tabletop_Manipulation)\n"
        f"  (:domain robosuite)\n  (:language {language})\n"
        + section("regions", regions)
        + section("fixtures", ["main_table - table", *(f"{k}_1 - {k}" for k in fixtures)])
        + section("objects", [f"{k}_1 - {k}" for k in objects])
        + section("obj_of_interest", [f"{k}_1" for k in [*objects, *fixtures] if f"{k}_1" in goal])
        + f"  (:goal (And {goal})))\n"
    )
