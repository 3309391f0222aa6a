"""Scripted state logs of a chamber. Things glide between waypoints, and obey no physics."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

OBJECTS = ["lid", "component", "replacement", "tool"]


class Puppet:
    def __init__(self, step_secs: float, starts: dict[str, ArrayLike], hand: ArrayLike) -> None:
        self.step_secs, self.speed = step_secs, 0.6
        self.places = {name: np.array(place, float) for name, place in starts.items()}
        self.hand, self.held = np.array(hand, float), ""
        self.lid_angle, self.wiping = 0.0, False
        self.rows: list[dict[str, Any]] = []
        self.wait(step_secs)

    @property
    def secs(self) -> float:
        """Of the next state."""
        return round(len(self.rows) * self.step_secs, 6)

    def wait(self, secs: float) -> None:
        for _ in range(round(secs / self.step_secs)):
            poses = {name: [*place, 0, 0, 0, 1] for name, place in self.places.items()}
            self.rows.append(
                poses
                | {
                    "time": self.secs,
                    "gripper": [*self.hand, 0.03 if self.held else 0.08],
                    "fingers": [2 * (name == self.held) for name in OBJECTS],
                    "lid_angle": self.lid_angle,
                    "wiping": self.wiping,
                }
            )

    def go(self, *places: ArrayLike) -> None:
        for place in places:
            steps = np.linalg.norm(self.hand - place) / self.speed / self.step_secs
            for between in np.linspace(self.hand, np.array(place), int(steps) + 2)[1:]:
                self.hand = between
                if self.held:
                    self.places[self.held] = self.hand
                self.wait(self.step_secs)

    def grasp(self, name: str, secs: float = 0.7) -> None:
        self.go(self.places[name] + [0, 0, 0.15], self.places[name])
        self.held = name
        self.wait(secs)

    def carry(self, place: ArrayLike, height: float) -> None:
        self.go([*self.hand[:2], height], [*np.array(place)[:2], height], place)

    def let_go(self, secs: float = 0.3) -> None:
        self.held = ""
        self.wait(secs)
        self.go(self.hand + [0, 0, 0.15])

    def wipe(self, place: ArrayLike, secs: float) -> None:
        self.go(place)
        self.wiping = True
        self.wait(secs)
        self.wiping = False

    def swing(self, angle: float) -> None:
        for between in np.linspace(self.lid_angle, angle, round(1 / self.step_secs))[1:]:
            self.lid_angle = between
            self.wait(self.step_secs)

    def channels(self, *without: str) -> dict[str, Any]:
        names = [name for name in self.rows[0] if name not in without]
        return {name: np.array([row[name] for row in self.rows], float).round(6) for name in names}
