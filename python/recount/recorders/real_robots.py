import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from recount import _native
from recount.environment import Path
from recount.recorders.wrapper import Wrapper

#: Each way of control, with the parts of its action.
_COMMANDS = {
    "joints": ("joint_command",),
    "cartesian": ("cartesian_command", "gripper_command"),
    "macro_action": ("macro_action",),
}


class RealRecorder(Wrapper):
    """Wraps REALRobotEnv. `set_goal` begins a trial, and the claim is its own `evaluateGoal`."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._env = env.unwrapped
        keys = env.action_space.spaces
        self._mode = next(mode for mode, parts in _COMMANDS.items() if parts[0] in keys)
        self._goal: dict[str, Any] | None = None
        self._rows: dict[str, list[Any]] = {}
        self._actions: list[list[float]] = []

    def reset(self) -> Any:
        self._goal = None
        return self.wrapped.reset()

    def set_goal(self) -> Any:
        if self._env.goals is None:
            self._env.load_goals()
        # Setting a goal cuts the rotations off its targets.
        goal = self._env.goals[self._env.goal_idx + 1]
        self._goal = {"type": goal.challenge} | {
            state: {name: np.ravel(pose).tolist() for name, pose in getattr(goal, state).items()}
            for state in ("initial_state", "final_state")
        }
        observation = self._env.set_goal()
        self._rows, self._actions = {name: [] for name in ("joints", *goal.initial_state)}, []
        self._note_state()
        return observation

    def step(self, action: Mapping[str, Any]) -> Any:
        if self._goal is None:
            return self.wrapped.step(action)
        parts = _COMMANDS[self._mode]
        is_home = action[parts[0]] is None
        command = [] if is_home else [float(it) for part in parts for it in np.ravel(action[part])]
        result = self.wrapped.step(action)
        if not self._actions or self._actions[-1][1:] != command:
            self._actions.append([len(self._rows["joints"]) - 1, *command])
        self._note_state()
        return result

    def save(self, path: Path, entrant: str) -> None:
        """Writes the trial as an npz. Call it before the next `reset` or `set_goal`."""
        if self._goal is None:
            raise _native.Error("there is no trial; call set_goal() first")
        meta = {
            "format_version": 1,
            "benchmark": "real_2020",
            "entrant": entrant,
            "control_mode": self._mode,
            "goal": self._goal,
            "actions": self._actions,
            "claimed": {"score": float(self._env.evaluateGoal()[1])},
        }
        arrays: dict[str, Any] = {"steps": np.arange(len(self._rows["joints"])), **self._rows}
        content = io.BytesIO()
        np.savez_compressed(content, meta=json.dumps(meta), **arrays)
        _native.save_new(path, content.getvalue())

    def _note_state(self) -> None:
        for name, rows in self._rows.items():
            env = self._env
            rows.append(
                np.array(env.robot.calc_state() if name == "joints" else env.get_obj_pose(name))
            )
