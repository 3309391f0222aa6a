"""A controller that picks each object up and sets it down at its target. It reads true poses."""

from dataclasses import dataclass

import numpy as np
import pybullet
from arm import BASE, SIDEWAYS, Arm
from trial import Moves
from upstream import REALRobotEnv

# From the palm to the object's centre, and the opening and curl that squeeze it.
DEPTH = {"cube": 0.11, "tomato": 0.11, "mustard": 0.085}
SQUEEZE = {"cube": (0.42, 0.2), "tomato": (0.44, 0.17), "mustard": (0.8, 0.25)}
OPEN = {"cube": 0.95, "tomato": 0.9, "mustard": 1.35}
CARRY = 0.52  # An object's centre at this height clears the shelf and most things on it.


def grasp_yaw(env: REALRobotEnv, name: str) -> float:
    """Opens the fingers across a face of the cube, or across a lying object's long axis."""
    axes = np.reshape(pybullet.getMatrixFromQuaternion(env.get_obj_pose(name)[3:]), (3, 3)).T
    if name == "cube":
        flat = axes[np.argmin(np.abs(axes[:, 2]))]
        return (np.arctan2(flat[1], flat[0]) + np.pi / 4) % (np.pi / 2) - np.pi / 4 + SIDEWAYS
    if abs(axes[2, 2]) > 0.8:
        return SIDEWAYS
    return np.arctan2(axes[2, 1], axes[2, 0]) % np.pi - np.pi / 2


def lean_at(centre: np.ndarray) -> np.ndarray:
    """Far places are in reach only with the fingers tilted away from the base."""
    out = centre[:2] - BASE
    distance = np.linalg.norm(out)
    angle = np.clip((distance - 0.66) * 4.5, 0, 0.9)
    return angle * np.array([out[1], -out[0], 0]) / distance


def reach(arm: Arm, centre: np.ndarray, depth: float, yaw: float | None = None) -> Moves:
    lean = lean_at(centre)
    angle = np.linalg.norm(lean)
    ahead = np.r_[np.sinc(angle / np.pi) * np.array([-lean[1], lean[0]]), -np.cos(angle)]
    yield from arm.move(centre - depth * ahead, yaw, lean, piece=0.05)


def pick(arm: Arm, name: str, error: np.ndarray | float = 0.0) -> Moves:
    centre = arm.env.get_obj_pos(name) + error
    arm.opening, arm.curl = OPEN[name], 0.0
    above = np.r_[centre[:2], max(CARRY - 0.03, centre[2] + 0.12)]
    yield from reach(arm, above, DEPTH[name], grasp_yaw(arm.env, name))
    yield from arm.hold(50)
    yield from reach(arm, arm.env.get_obj_pos(name) + error, DEPTH[name])
    yield from arm.hold(30)
    yield from arm.grip(*SQUEEZE[name])
    yield from reach(arm, above, DEPTH[name])


def put(arm: Arm, name: str, target: np.ndarray) -> Moves:
    above = np.r_[target[:2], max(CARRY - 0.03, target[2] + 0.1)]
    yield from reach(arm, above, DEPTH[name])
    yield from reach(arm, target + [0, 0, 0.04], DEPTH[name])
    yield from arm.hold(30)
    # The object never sits quite in the middle of the grasp.
    rest = target + [0, 0, 0.006] - arm.env.get_obj_pos(name)
    yield from arm.move(arm.place + np.clip(rest, -0.05, 0.05))
    yield from arm.hold(30)
    yield from arm.grip(OPEN[name])
    yield from reach(arm, above, DEPTH[name])


@dataclass(frozen=True)
class Lifter:
    handles: int = 3  # How many of the objects it tries to move.
    rounds: int = 2
    noise: float = 0.0  # In metres, on where it believes the targets to be.
    seed: int = 0

    def __call__(self, env: REALRobotEnv, mode: str) -> Moves:
        arm, random = Arm(env, mode), np.random.default_rng(self.seed)
        names = env.robot.used_objects[1:][: self.handles]
        targets = {
            name: env.goal.final_state[name][:3] + np.r_[random.normal(0, self.noise, 2), 0]
            for name in names
        }

        def blocked(name: str) -> bool:
            others = (env.get_obj_pos(other) for other in names if other != name)
            return any(np.linalg.norm(place - targets[name]) < 0.16 for place in others)

        yield from arm.unfold()
        for _ in range(self.rounds):
            waiting = list(names)
            while waiting:
                name = min(waiting, key=blocked)
                waiting.remove(name)
                before = env.get_obj_pos(name)
                if np.linalg.norm(before - targets[name]) < 0.025:
                    continue
                yield from pick(arm, name)
                if env.get_obj_pos(name)[2] > before[2] + 0.03:
                    yield from put(arm, name, targets[name])
