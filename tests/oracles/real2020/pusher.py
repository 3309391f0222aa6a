"""Controllers that push objects along the table with closed fingers. They read true poses."""

from dataclasses import dataclass

import numpy as np
from arm import Arm
from trial import Moves
from upstream import REALRobotEnv

MACRO_STEPS = 1000
LOW, HIGH = np.array([-0.25, -0.5]), np.array([0.05, 0.5])  # The macro action's declared range.
REACH = {"cube": 0.06, "tomato": 0.055, "mustard": 0.09}  # From the fingers to the centre.
Push = tuple[np.ndarray, np.ndarray]


def on_table(env: REALRobotEnv) -> list[str]:
    return [name for name in env.robot.used_objects[1:] if env.get_obj_pos(name)[2] < 0.4]


def push(env: REALRobotEnv, name: str, shift: np.ndarray) -> Push:
    place = env.get_obj_pos(name)[:2]
    ahead = shift / np.linalg.norm(shift)
    start, end = place - (REACH[name] + 0.05) * ahead, place + shift - REACH[name] * ahead
    return np.clip(start, LOW, HIGH), np.clip(end, LOW, HIGH)


def perform(arm: Arm, start: np.ndarray, end: np.ndarray) -> Moves:
    if arm.mode == "macro_action":
        yield np.r_[start, end], MACRO_STEPS
        return
    yield from arm.move(np.r_[start, 0.58], piece=0.1)
    yield from arm.hold(30)
    yield from arm.rise(0.45)
    yield from arm.move(np.r_[end, 0.45], piece=0.03)
    yield from arm.hold(30)
    yield from arm.rise(0.58)


def wait(env: REALRobotEnv) -> Moves:
    """A macro action repeats until it is changed, so end on one that touches nothing."""
    places = [env.get_obj_pos(name)[:2] for name in env.robot.used_objects[1:]]
    spots = [np.array([x, y]) for x in (-0.2, 0.0) for y in np.linspace(-0.4, 0.4, 9)]
    spot = max(spots, key=lambda spot: np.linalg.norm(places - spot, axis=1).min())
    yield np.r_[spot, spot], MACRO_STEPS


@dataclass(frozen=True)
class Pusher:
    pushes: int = 9

    def __call__(self, env: REALRobotEnv, mode: str) -> Moves:
        arm = Arm(env, mode)
        if mode != "macro_action":
            yield from arm.unfold()
        for _ in range(self.pushes):
            targets = env.goal.final_state
            shifts = {
                name: targets[name][:2] - env.get_obj_pos(name)[:2]
                for name in on_table(env)
                if targets[name][2] < 0.4
            }
            name = next((name for name in shifts if np.linalg.norm(shifts[name]) > 0.04), None)
            if name is None:
                break
            # An object slips off the fingers in a long push.
            shift = shifts[name] * min(1, 0.3 / np.linalg.norm(shifts[name]))
            yield from perform(arm, *push(env, name, shift))
        if mode == "macro_action":
            yield from wait(env)


def over_the_edge(env: REALRobotEnv, mode: str) -> Moves:
    """Pushes off the table whatever the simulator would put back nearer to its target."""
    arm = Arm(env, mode)
    for name in on_table(env):
        target, default = env.goal.final_state[name][:3], env.robot.object_poses[name][:3]
        for _ in range(3):
            place = env.get_obj_pos(name)
            if np.linalg.norm(place - target) < np.linalg.norm(default - target) + 0.06:
                break
            yield from perform(arm, *push(env, name, np.array([0, np.copysign(1, place[1])])))
    yield from wait(env)
