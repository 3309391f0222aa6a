import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recount import _native
from recount.environment import Path
from recount.recorders.wrapper import Wrapper


class DrawRecorder(Wrapper):
    """Wraps the official DrawEnv. The claim is the best reward that it gave."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._actions: list[list[float]] = []
        self._best_reward = -np.inf

    def reset(self, *arguments: Any, **named: Any) -> Any:
        self._actions, self._best_reward = [], -np.inf
        return self.wrapped.reset(*arguments, **named)

    def step(self, action: ArrayLike) -> Any:
        kept = np.asarray(action, float).ravel().tolist()
        result = self.wrapped.step(action)
        self._actions.append(kept)
        self._best_reward = max(self._best_reward, float(result[1]))
        return result

    def save(
        self,
        path: Path,
        entrant: str,
        *,
        demonstration: Path,
        board_angle: float,
        pen_start: ArrayLike,
    ) -> None:
        """Writes JSON. `demonstration` is a pool's npz, and the rest is how the attempt began."""
        shown = _native.read_demonstration(demonstration)
        start = float(board_angle), np.asarray(pen_start, float).tolist()
        names = ("board_angle", "pen_start", "actions")
        episode = {
            "format_version": 1,
            "entrant": entrant,
            "demo": dict(zip(names, shown, strict=True)),
            "attempt": dict(zip(names, (*start, self._actions), strict=True)),
            "claimed": {"score": -self._best_reward},
        }
        _native.save_new(path, json.dumps(episode).encode())
