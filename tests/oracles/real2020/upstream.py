"""Imports the official simulator, and names the files that the other scripts share."""

import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np

# Only the video maker needs these two, and `pyinterval` is hard to build.
sys.modules.update(cv2=Mock(), interval=Mock())

from real_robots.envs import Goal, REALRobotEnv  # noqa: E402
from real_robots.evaluate import EvaluationService  # noqa: E402
from real_robots.policy import BasePolicy  # noqa: E402

__all__ = ["BasePolicy", "EvaluationService", "Goal", "REALRobotEnv"]

ROOT = Path(__file__).resolve().parents[3]
FIXTURES = ROOT / "tests/fixtures/real2020"
GOALS = ROOT / "public/examples/goals-REAL2020-s7-2-1-1-3.npy.npz"
OBJECTS = ("cube", "tomato", "mustard")


def load_goals(path: Path = GOALS, objects: int = 3) -> list[Goal]:
    """The file's goals, cut to their first objects: the simulator fails on one it lacks."""
    goals = list(np.load(path, allow_pickle=True)["arr_0"])
    for goal in goals:
        for name in OBJECTS[objects:]:
            goal.initial_state.pop(name, None)
            goal.final_state.pop(name, None)
    return goals
