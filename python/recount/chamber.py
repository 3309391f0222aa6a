"""The SEA Challenge's task, in Recount's own chamber."""

import json
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from recount import _native
from recount.environment import Environment, numbers, panda_spaces


class ChamberEnv(Environment[_native.Chamber]):
    """Open, clean and refit a chamber, with LIBERO's actions. The last reward is the score."""

    #: The rows of `object_poses`.
    OBJECTS = tuple(_native.Chamber.OBJECTS)

    def __init__(self, images: bool = False, image_size: int = 128) -> None:
        self._side_px = image_size if images else None
        self.action_space = numbers(1, 7)
        states = {"object_poses": numbers(1000, len(self.OBJECTS), 7), "boxes": numbers(3, 3, 6)}
        self.observation_space = panda_spaces(self._side_px, states)

    def move_object(self, name: str, pose: ArrayLike) -> None:
        """The evaluator puts an object at x, y, z, qx, qy, qz, qw. It shows after the next step."""
        self._episode.move_object(name, pose)

    def skip(self, milestone: str) -> None:
        """The evaluator passes over a milestone."""
        self._episode.skip(milestone)

    def milestones(self) -> dict[str, str]:
        """Each one's status on the 12-point scheme, if the episode ended now."""
        return dict(json.loads(self._episode.milestones()))

    def _start(self, unit_seed: int, options: Mapping[str, Any]) -> _native.Chamber:
        return _native.Chamber(unit_seed, self._side_px)
