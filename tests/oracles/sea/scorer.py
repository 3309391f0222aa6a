"""The 13 points, written apart from Recount's engine, and scripted episodes near their limits.

`python scorer.py FOLDER COUNT` writes such state logs, and prints the step of each point.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
from puppet import Puppet

STEP_SECS = 0.02
FACES = ["wall_x_neg", "wall_x_pos", "wall_y_neg", "wall_y_pos", "floor"]
STAGES = {
    "1. Lift off chamber top": ["1a_lid_lifted_1cm", "1b_lid_stable_open"],
    "2. Extract large part": ["2_part_lifted_1cm"],
    "3. Pack part into box": ["3_part_in_box_stable"],
    "4. Wiping of the chamber": ["4a_sponge_picked_up", *(f"4b_wipe_{it}" for it in FACES)],
    "5. Unbox & place replacement": ["5a_new_part_lifted_1cm", "5b_new_part_placed_stable"],
    "6. Close up chamber": ["6_lid_closed_stable"],
}
SOCKET = np.array([-0.5224, -0.2491, 1.0007])
BOX = np.array([0.6979, -0.4223, 0.8049])
STARTS = {"component": SOCKET, "replacement": [0.0096, -0.4322, 0.7668], "tool": [0.37, -0.5, 0.78]}


def face_of(offset: Any) -> str:
    x, y, height = offset[0], offset[1], offset[2] + 0.183
    depth, face = min(zip([0.344 + x, 0.344 - x, 0.347 + y, 0.347 - y, height], FACES, strict=True))
    return face if -0.01 <= depth <= 0.08 and height <= 0.30 else ""


def score(log: dict[str, Any]) -> dict[str, int]:
    """Each point that is earned, with its step."""
    old, new, sponge = (log[name][:, :3] for name in STARTS)
    angles, reference = -log["lid_angle"], old[25]
    lowest_new, lowest_sponge = (np.minimum.accumulate(it[:, 2]) for it in (new, sponge))
    earned: dict[str, int] = {}
    timers: dict[str, np.float32] = {}
    for step in range(1, len(angles)):
        opening = angles[step] / (math.pi / 2)
        lid_rests = abs(angles[step] - angles[step - 1]) / STEP_SECS <= 0.1
        old_rests, new_rests = (
            math.dist(it[step], it[step - 1]) / STEP_SECS <= 0.05 for it in (old, new)
        )
        in_box = max(abs(old[step, :2] - BOX[:2])) <= 0.175 and old[step, 2] < BOX[2]
        face = face_of(sponge[step] - reference) if log["wiping"][step] else ""
        conditions = [
            [(0.698 * math.sin(angles[step]) >= 0.01, 0.0), (opening >= 0.4 and lid_rests, 1.0)],
            [(old[step, 2] >= reference[2] + 0.01, 0.0)],
            [(in_box and old_rests, 1.0)],
            [(sponge[step, 2] >= lowest_sponge[step] + 0.01, 0.0)]
            + [(face == it, 0.5) for it in FACES],
            [
                (new[step, 2] >= lowest_new[step] + 0.01, 0.0),
                (math.dist(new[step], reference) <= 0.05 and new_rests, 1.0),
            ],
            [(opening <= 0.005 and lid_rests, 1.0)],
        ]
        for points, own in zip(STAGES.values(), conditions, strict=True):
            for point, (holds, secs) in zip(points, own, strict=True):
                runs = holds and (point == points[0] or points[0] in earned)
                so_far = timers.get(point, np.float32(0))
                timers[point] = so_far + np.float32(STEP_SECS) if runs else np.float32(0)
                if runs and timers[point] >= secs:
                    earned.setdefault(point, step)
            if not all(point in earned for point in points):
                break
    return earned


def play(seed: int, sloppiness: float, speed: float = 0.6) -> dict[str, Any]:
    """With no sloppiness, it earns all 13."""
    random = np.random.default_rng(seed)

    def off(most: float) -> float:
        return float(random.uniform(0, most)) if random.random() < sloppiness else 0.0

    it = Puppet(STEP_SECS, STARTS, [0.0, -0.6, 1.2])
    it.speed = speed
    it.wait(0.6)
    it.swing(-1.3 + off(0.9))
    it.wait(1.1 - off(0.6))
    it.grasp("component", 0.1)
    it.carry(BOX + [off(0.25), -off(0.25), off(0.07) - 0.05], 1.25)
    it.let_go(0.6)
    it.grasp("tool", 0.1)
    it.carry(SOCKET + [0, 0, 0.1], 1.25)
    faces = [[-0.3, 0, 0], [0, -0.3, 0], [0.3, 0, 0], [0, 0.3, 0], [0.1, 0.1, -0.14]]
    for face in faces[:: random.choice([-1, 1])]:
        it.wipe(SOCKET + np.array(face) * (1 - off(0.2)), 0.6 - off(0.2))
    it.carry(STARTS["tool"], 1.25)
    it.let_go(0.1)
    it.grasp("replacement", 0.1)
    it.carry(SOCKET + [off(0.06), off(0.06), 0], 1.25)
    it.let_go()
    it.swing(-off(0.012))
    it.wait(1.2 - off(0.4))
    return it.channels("fingers")


def main() -> None:
    steps = {}
    for seed in range(int(sys.argv[2])):
        log, name = play(seed, 0.25), f"log-{seed:03}"
        meta = json.dumps({"benchmark": "sea_chamber"})
        np.savez(Path(sys.argv[1]) / name, meta=meta, **log)
        steps[name] = score(log)
    print(json.dumps(steps))


if __name__ == "__main__":
    main()
