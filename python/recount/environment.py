"""What the four environments share."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from recount import _native

Path: TypeAlias = str | PathLike[str]
Observation: TypeAlias = dict[str, NDArray[Any]]
#: A demonstration: its `actions`, and each observation as it was before them, stacked.
Prompt: TypeAlias = dict[str, NDArray[Any]]
Info: TypeAlias = dict[str, Any]

SEEDS = 2**32
MAX_IMAGE_PX = 2048


class Running(Protocol):
    name: str

    def step(self, action: ArrayLike) -> tuple[float, bool, bool]: ...
    def observe(self) -> Observation: ...
    def file(self, id: str, entrant: str, error: str | None) -> bytes: ...


Episode = TypeVar("Episode", bound=Running)


class Environment(gymnasium.Env[Observation, ArrayLike], Generic[Episode]):
    """`reset(seed=n)` starts the unit of that seed, and a later `reset()` one drawn from it."""

    _options: tuple[str, ...] = ("unit_seed",)
    _running: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._running, options = None, options or {}
        if unknown := sorted(set(options) - set(self._options)):
            raise _native.Error(f"the option {unknown[0]!r} is none of {', '.join(self._options)}")
        unit_seed = options.get("unit_seed", None if seed is None else seed % SEEDS)
        while self._running is None:
            if unit_seed is None:
                unit_seed = int(self.np_random.integers(SEEDS))
            if not 0 <= unit_seed < SEEDS:
                raise _native.Error(f"unit_seed is {unit_seed}, and must be from 0 to {SEEDS - 1}")
            try:
                self._running = self._start(unit_seed, options)
            except _native.Infeasible:
                if "unit_seed" in options:
                    raise
                unit_seed = None
        return self._observe(), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        reward, terminated, truncated = self._episode.step(action)
        return self._observe(), reward, terminated, truncated, self._info(terminated)

    def save(
        self, path: Path, entrant: str, *, id: str | None = None, error: str | None = None
    ) -> None:
        """Writes the episode so far as an npz, and never over another file.

        `error` says why the entrant stopped early.
        """
        _native.save_new(path, self._episode.file(id or self._episode.name, entrant, error))

    @property
    def _episode(self) -> Episode:
        if self._running is None:
            raise gymnasium.error.ResetNeeded("there is no episode; call reset() first")
        return self._running

    def _start(self, unit_seed: int, options: Mapping[str, Any]) -> Episode:
        raise NotImplementedError

    def _observe(self) -> Observation:
        return self._episode.observe()

    def _info(self, terminated: bool) -> Info:
        return {}


def stack(observations: list[Observation]) -> Observation:
    return {name: np.stack([it[name] for it in observations]) for name in observations[0]}


def prompt_of(observations: list[Observation], actions: list[list[float]]) -> Prompt:
    return stack(observations) | {"actions": np.array(actions, np.float32)}


def space_of(parts: Mapping[str, spaces.Space[Any]]) -> spaces.Space[Observation]:
    return cast("spaces.Space[Observation]", spaces.Dict(dict(parts)))


def numbers(bound: float, *shape: int) -> spaces.Box:
    return spaces.Box(-bound, bound, shape, np.float32)


def picture(height_px: int, width_px: int) -> spaces.Box:
    return spaces.Box(0, 255, (height_px, width_px, 3), np.uint8)


def panda_spaces(
    side_px: int | None, states: Mapping[str, spaces.Box]
) -> spaces.Space[Observation]:
    """The arm's own senses, with LIBERO's two views or else the states."""
    if side_px is not None and not 1 <= side_px <= MAX_IMAGE_PX:
        raise _native.Error(f"image_size is {side_px}, and must be from 1 to {MAX_IMAGE_PX}")
    senses = {
        "joints": numbers(2 * np.pi, 7),
        "gripper": numbers(0.1, 2),
        "ee_pos": numbers(3, 3),
        "ee_ori": numbers(2 * np.pi, 3),
    }
    if side_px is not None:
        states = {name: picture(side_px, side_px) for name in ("agentview", "eye_in_hand")}
    return space_of({**senses, **states})
