"""The duel's drawing skill."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from recount import _native
from recount.environment import Environment, Info, Prompt, numbers, picture, prompt_of, space_of

CANVAS_PX = 512
IMAGE_PX = 224


class DrawingEnv(Environment[_native.Drawing]):
    """Copy a drawing onto a turned board. An action is goal x, goal y, and the pen, down above 0.5.

    The reward is minus the Chamfer distance. The option `unit` is a file that a duel page
    exported, and `demonstration` the pool's file for a unit that is not one of Recount's own.
    """

    _options = ("unit_seed", "unit", "demonstration")

    def __init__(self, images: bool = False) -> None:
        self._images = images
        self.action_space = spaces.Box(0, np.array([CANVAS_PX, CANVAS_PX, 1], np.float32))
        # Nothing keeps the pen on the canvas.
        pen = {"agent_pos": numbers(2e6, 2), "pen_down": spaces.Box(0, 1, (1,), np.float32)}
        board = (
            {"image": picture(IMAGE_PX, IMAGE_PX)} if images else {"board_angle": numbers(6.3, 1)}
        )
        self.observation_space = space_of({**pen, **board})

    def prompt(self) -> Prompt:
        """The unit's demonstration."""
        return prompt_of(*self._episode.demonstration())

    def _start(self, unit_seed: int, options: Mapping[str, Any]) -> _native.Drawing:
        if "unit" in options:
            shown = options.get("demonstration")
            return _native.Drawing.of_export(options["unit"], shown, self._images)
        if "demonstration" in options:
            raise _native.Error("the option 'demonstration' goes with 'unit'")
        return _native.Drawing(unit_seed, self._images)

    def _info(self, terminated: bool) -> Info:
        episode = self._episode
        return {"success": episode.success, "chamfer_px": episode.best_px}
