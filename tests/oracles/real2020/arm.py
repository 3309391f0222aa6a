"""Moves the palm, in joint or Cartesian commands."""

import numpy as np
import pybullet
from trial import Moves
from upstream import REALRobotEnv

PALM = 7
BASE = np.array([-0.55, 0.0])
SIDEWAYS = -np.pi / 2  # The macro action's yaw: the fingers open along y.


def pointing(yaw: float, lean: np.ndarray) -> np.ndarray:
    """A palm that points down, then is turned by the rotation vector `lean`."""
    # The macro action's 3.14: from home, a full half turn is solved with the elbow down.
    down = pybullet.getQuaternionFromEuler([0, 3.14, yaw])
    angle = np.linalg.norm(lean)
    turn = pybullet.getQuaternionFromAxisAngle(lean / angle if angle else [0, 0, 1], angle)
    return np.array(pybullet.multiplyTransforms([0] * 3, turn, [0] * 3, down)[1])


class Arm:
    def __init__(self, env: REALRobotEnv, mode: str) -> None:
        self.env, self.mode = env, mode
        self.place = np.array([-0.1, 0.0, 0.65])
        self.yaw, self.opening, self.curl = SIDEWAYS, 0.0, 0.0
        self.lean = np.zeros(3)

    def hold(self, steps: int) -> Moves:
        turn = pointing(self.yaw, self.lean)
        target = np.r_[self.place, turn]
        if self.mode == "joints":
            angles = pybullet.calculateInverseKinematics(
                0, PALM, self.place, turn, maxNumIterations=200, residualThreshold=0.001
            )
            space = self.env.joints_space
            target = np.clip(angles[:7], space.low[:7] + 1e-3, space.high[:7] - 1e-3)
        # Equal angles keep the finger tips parallel, and more on the second turns them in.
        yield np.r_[target, self.opening, self.opening + self.curl], steps

    def unfold(self) -> Moves:
        """From home to above the table."""
        yield from self.hold(120)

    def move(
        self,
        place: np.ndarray,
        yaw: float | None = None,
        lean: np.ndarray | None = None,
        piece: float = 0.06,
        steps: int = 14,
    ) -> Moves:
        """Goes in a straight line, in pieces, since one far target makes the palm swing."""
        start = np.r_[self.place, self.yaw, self.lean]
        end = np.r_[place, self.yaw if yaw is None else yaw, self.lean if lean is None else lean]
        length = max(np.linalg.norm((end - start)[:3]), 0.15 * np.abs(end - start)[3:].max())
        for point in np.linspace(start, end, int(length / piece) + 2)[1:]:
            self.place, self.yaw, self.lean = point[:3], point[3], point[4:]
            yield from self.hold(steps)

    def rise(self, height: float) -> Moves:
        yield from self.move(np.r_[self.place[:2], height], piece=0.04)

    def grip(self, opening: float, curl: float = 0.0) -> Moves:
        steps = 20 + int(100 * abs(opening - self.opening))
        self.opening, self.curl = opening, curl
        yield from self.hold(steps)
