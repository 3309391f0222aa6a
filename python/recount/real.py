"""REAL 2020's trials, in Recount's own world."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from recount import _native
from recount.environment import Environment, Info, Observation, Path, numbers, picture, space_of

Control = Literal["joints", "cartesian", "macro_action"]

_ARM_RAD = [np.pi * share for share in (0.666, 0.666, 0.944, 0.666, 0.944, 0.666, 0.972)]
_FINGERS_RAD = [np.pi / 2] * 2
#: The declared ones, which nothing enforces.
_RANGES = {
    "joints": ([-limit for limit in _ARM_RAD] + [0, 0], _ARM_RAD + _FINGERS_RAD),
    "cartesian": (
        [-0.25, -0.5, 0.4, -1, -1, -1, -1, 0, 0],
        [0.25, 0.5, 0.6, 1, 1, 1, 1, *_FINGERS_RAD],
    ),
    "macro_action": ([[-0.25, -0.5]] * 2, [[0.05, 0.5]] * 2),
}
#: As 25, 15 and 10 of the 50 official goals are.
_TYPE_SHARES = {"2D": 0.5, "2.5D": 0.3, "3D": 0.2}


@dataclass(frozen=True)
class _Choices:
    control: Control
    objects: int
    fixed_wrist: bool
    closed_gripper: bool
    extra_observations: bool
    crop: bool


class Real2020Env(Environment[_native.Trial]):
    """Bring objects to a goal in 10,000 steps. `None` calls for home. The last reward is the score.

    With `goals`, a goals file, each reset takes its next goal, or that of the option `goal`.
    Otherwise goals are seeded, and the option `goal_type` is 2D, 2.5D or 3D.
    The camera takes a picture once in `steps_per_image`.
    """

    def __init__(
        self,
        control: Control = "joints",
        objects: int | None = None,
        *,
        goals: Path | None = None,
        fixed_wrist: bool = False,
        closed_gripper: bool = False,
        extra_observations: bool = False,
        images: bool = False,
        crop: bool = False,
        steps_per_image: int = 1,
    ) -> None:
        self._goals = None if goals is None else _native.Goals(goals)
        self._options = ("unit_seed", "goal_type") if goals is None else ("goal",)
        most = 3 if self._goals is None else self._goals.objects
        objects = most if objects is None else objects
        if control not in _RANGES:
            raise _native.Error(f"control is {control!r}, and must be one of {', '.join(_RANGES)}")
        if not 1 <= objects <= most:
            raise _native.Error(f"objects is {objects}, and must be from 1 to {most}")
        if steps_per_image < 1:
            raise _native.Error(f"steps_per_image is {steps_per_image}, and must be at least 1")
        self._choices = _Choices(
            control, objects, fixed_wrist, closed_gripper, extra_observations, crop
        )
        self._images, self._steps_per_image = images, steps_per_image
        self._pictures: Observation = {}
        self._next_goal = self._steps = 0

        low, high = (np.array(it, np.float32) for it in _RANGES[control])
        self.action_space = spaces.Box(low, high)
        seen = {"joint_positions": numbers(2 * np.pi, 9), "touch_sensors": numbers(1e6, 4)}
        size_px = (180, 180) if crop else (240, 320)
        if images:
            seen |= {name: picture(*size_px) for name in ("retina", "goal")}
        if extra_observations:
            seen |= {f"{it}_positions": numbers(1000, objects, 3) for it in ("object", "goal")}
        if images and extra_observations:
            seen |= {name: spaces.Box(-1, 4, size_px, np.int8) for name in ("mask", "goal_mask")}
        self.observation_space = space_of(seen)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        if seed is not None:
            self._next_goal = 0
        return super().reset(seed=seed, options=options)

    def step(self, action: ArrayLike | None) -> tuple[Observation, float, bool, bool, Info]:
        reward, terminated, truncated = self._episode.step(action)
        self._steps += 1
        return self._observe(), reward, terminated, truncated, {}

    def _start(self, unit_seed: int, options: Mapping[str, Any]) -> _native.Trial:
        number = unit_seed
        if self._goals is not None:
            number = options.get("goal", self._next_goal)
            self._next_goal = (number + 1) % len(self._goals)
        drawn = self.np_random.choice(list(_TYPE_SHARES), p=list(_TYPE_SHARES.values()))
        trial = _native.Trial(self._choices, number, options.get("goal_type", drawn), self._goals)
        self._steps, self._pictures = 0, trial.goal_pictures() if self._images else {}
        return trial

    def _observe(self) -> Observation:
        if self._images and self._steps % self._steps_per_image == 0:
            self._pictures |= self._episode.pictures()
        return self._episode.observe() | {name: it.copy() for name, it in self._pictures.items()}
