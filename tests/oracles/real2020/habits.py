"""Controllers that ignore the goal, and a wrapper that calls home as the rules allow."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from arm import Arm
from pusher import HIGH, LOW, MACRO_STEPS
from trial import Moves, Script, each_step
from upstream import REALRobotEnv


def idle(env: REALRobotEnv, mode: str) -> Moves:
    yield from Arm(env, mode).unfold()


def random_pushes(env: REALRobotEnv, mode: str) -> Moves:
    random = np.random.default_rng(0)
    while True:
        yield random.uniform(LOW, HIGH, (2, 2)).ravel(), MACRO_STEPS


@dataclass(frozen=True)
class Homing:
    """Ends every interval at home, and starts the script afresh in the next."""

    script: Script
    interval: int
    stay: int

    def __call__(self, env: REALRobotEnv, mode: str) -> Moves:
        while True:
            for command in islice(each_step(self.script(env, mode)), self.interval - self.stay):
                yield command, 1
            yield None, self.stay
