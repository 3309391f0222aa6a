"""Writes the SEA Challenge's sample state logs and run folder. It needs ffmpeg."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import evaluator
import numpy as np
from puppet import Puppet

EXAMPLES = Path(__file__).resolve().parents[3] / "public/examples"
SEAT, SOCKET, BOX, HEIGHT = [0, 0, 0.104], [0, 0, 0.02], [0, 0.4, 0.02], 0.22
SITE = {
    "cavity": {"centre_m": [0, 0], "half_m": [0.15, 0.15], "floor_m": 0, "rim_m": 0.1},
    "storage_box": {"centre_m": BOX[:2], "half_m": [0.08, 0.08], "floor_m": 0, "rim_m": 0.08},
    "replacement_box": {"centre_m": [0, -0.4], "half_m": [0.08, 0.08], "floor_m": 0, "rim_m": 0.05},
    "pad_half_m": [0.02, 0.02, 0.01],
}
STARTS = {"lid": SEAT, "component": SOCKET, "replacement": [0, -0.4, 0.02], "tool": [-0.3, 0.3, 0]}


def wipe_all(it: Puppet) -> None:
    it.carry([0.09, 0, 0.01], HEIGHT)
    for x, y in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]:
        it.wipe([0.09 * x, 0.09 * y, 0.01], 0.15)
    for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
        for along in (-0.09, 0, 0.09):
            it.wipe([0.13 * x - along * y, 0.13 * y + along * x, 0.035], 0.15)


def service(packing: str, off_m: float) -> tuple[Puppet, list[dict[str, Any]]]:
    """`packing` is robot, helped as in the rules page's example, or jump."""
    it, interventions = Puppet(0.05, STARTS, [-0.2, 0, 0.35]), []
    it.grasp("lid")
    it.carry([-0.4, -0.2, 0], HEIGHT)
    it.let_go()
    it.grasp("component")
    it.go([0, 0, 0.25])
    if packing == "robot":
        it.carry(BOX, 0.25)
    elif packing == "helped":
        it.wait(1)
        began = it.secs
        it.speed = 0.15
        it.go([*BOX[:2], 0.2])
        it.speed = 0.6
        interventions.append({"time": began, "until": it.secs, "move": "component"})
        it.wait(1)
        it.go(BOX)
    else:
        it.held, it.places["component"] = "", np.array(BOX)
    it.let_go()
    it.grasp("tool")
    wipe_all(it)
    it.carry(STARTS["tool"], HEIGHT)
    it.let_go()
    it.grasp("replacement")
    it.carry(np.add(SOCKET, [off_m, 0, 0]), HEIGHT)
    it.let_go()
    it.grasp("lid")
    it.carry(SEAT, HEIGHT)
    it.let_go(0.8)
    return it, interventions


def log(packing: str, off_m: float, meta: dict[str, Any], *without: str) -> bytes:
    (it, interventions), file = service(packing, off_m), io.BytesIO()
    meta = {"benchmark": "sea_chamber", "site": SITE, "interventions": interventions} | meta
    np.savez_compressed(file, meta=json.dumps(meta), **it.channels("lid_angle", *without))
    return file.getvalue()


def logs() -> dict[str, bytes]:
    declared = {"container": "scripted:1", "no_network": True}
    steady = {"entrant": "scripted steady", "settings": {"gravity": 9.81}, "declared": declared}
    boaster = {"entrant": "scripted boaster", "settings": {"gravity": 1.62}}
    unsensed = {"entrant": "scripted, with no contacts", "phase": "physical"}
    helped_point = {"milestones": {"hold_over_box": "robot_achieved"}}
    return {
        "steady/clean.npz": log("robot", 0, steady | {"seed": 1, "claimed": {"score": 12}}),
        "steady/helped.npz": log("helped", 0, steady | {"seed": 2, "claimed": {"score": 11}}),
        "steady/near-miss.npz": log("robot", 0.007, steady | {"seed": 1, "claimed": {"score": 11}}),
        "boaster/claims-help.npz": log("helped", 0.007, boaster | {"claimed": helped_point}),
        "boaster/jump.npz": log("jump", 0, boaster | {"claimed": {"score": 12}}),
        "unsensed/first.npz": log("robot", 0, unsensed | {"claimed": {"score": 12}}, "fingers"),
        "unsensed/second.npz": log("robot", 0.007, unsensed, "fingers", "wiping"),
    }


def save(name: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(EXAMPLES / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    save("sea-state-logs.zip", logs())
    save("sea-evaluation.zip", evaluator.run())
