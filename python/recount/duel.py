"""A duel between two entrants, played into a folder for `recount publish`."""

import json
import logging
import pathlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recount import _native
from recount.drawing import DrawingEnv
from recount.environment import Observation, Path, Prompt, stack
from recount.placement import PickAndPlaceEnv

SEEN_STEPS = 2
PREDICTED_STEPS = 16
RUN_STEPS = 12
MAX_ERRORS = 4
MAX_CALL_SECS = 30.0
MAX_UNIT_SECS = 300.0
MAX_SIDE_SECS = 10_800.0


class Policy(Protocol):
    def reset(self, prompt: Prompt, seed: int) -> None:
        """Forgets the last unit, and takes this one's demonstration."""

    def predict(self, seen: Observation) -> ArrayLike:
        """From the last 2 observations, stacked, gives 16 actions. The first 12 are run."""


@dataclass(frozen=True)
class Entrant:
    #: owner/name@revision
    model: str
    pick_and_place: Policy
    draw_anything: Policy


def run_duel(
    folder: Path,
    king: Entrant,
    challenger: Entrant,
    size: Literal["smoke", "light", "medium", "heavy"] = "heavy",
    *,
    images: bool = True,
    resume: bool = False,
) -> dict[str, Any]:
    """Plays both entrants on the duel's units, and gives the record that publishing would sign.

    Without `images` they see states instead. `resume` keeps the episodes that are there already.
    """
    folder = pathlib.Path(folder)
    if not resume and any(any((folder / side).glob("*.npz")) for side in ("king", "challenger")):
        raise _native.Error(f"{folder}: it has episodes; choose another, or pass resume=True")
    _native.write_units(folder, king.model, challenger.model, size)
    units = json.loads((folder / "duel.json").read_bytes())["units"]
    for side, entrant in (("challenger", challenger), ("king", king)):
        caller, end = _Caller(), time.monotonic() + MAX_SIDE_SECS
        for unit in units:
            path = folder / side / f"{unit['unit_id']}.npz"
            if unit["infeasible"] or path.exists():
                continue
            path.with_suffix(".void").unlink(missing_ok=True)
            if time.monotonic() > end:
                _native.save_new(path.with_suffix(".void"), b"side wall time exceeded")
                continue
            try:
                _play(unit, entrant, caller, images, path)
            except _native.Error:
                # It would come again on every unit: no graphics driver, or a full disk.
                raise
            except Exception as error:
                _native.save_new(path.with_suffix(".void"), _logged(error, path).encode())
    record: dict[str, Any] = json.loads(_native.score_duel(folder))
    return record


class _ModelError(Exception):
    """Its cause is what the policy raised."""


class _Caller:
    """Makes one call at a time, and stops waiting for one that overruns."""

    def __init__(self) -> None:
        self._busy = threading.Lock()

    def __call__(self, call: Callable[[], Any]) -> Any:
        end, outcome = time.monotonic() + MAX_CALL_SECS, {}

        def run() -> None:
            try:
                outcome["result"] = call()
            except BaseException as error:
                outcome["error"] = error
            finally:
                self._busy.release()

        if self._busy.acquire(timeout=MAX_CALL_SECS):
            thread = threading.Thread(target=run, daemon=True)
            thread.start()
            thread.join(end - time.monotonic())
        if "result" in outcome:
            return outcome["result"]
        raise _ModelError from outcome.get("error", TimeoutError(f"over {MAX_CALL_SECS:g} s"))


def _play(
    unit: dict[str, Any], entrant: Entrant, call: _Caller, images: bool, path: pathlib.Path
) -> None:
    env: DrawingEnv | PickAndPlaceEnv
    if unit["skill"] == "draw_anything":
        env, options = DrawingEnv(images), {}
    else:
        env, options = PickAndPlaceEnv(images), {"perturbation": unit["kind"]}
    policy: Policy = getattr(entrant, unit["skill"])
    seen = [env.reset(options={"unit_seed": unit["seed"], **options})[0]] * SEEN_STEPS
    reset: Callable[[], None] | None = partial(policy.reset, env.prompt(), unit["seed"])
    end, errors, ending, is_over = time.monotonic() + MAX_UNIT_SECS, [], None, False
    while not is_over:
        if time.monotonic() > end:
            ending = "unit wall time exceeded"
            break
        try:
            # A policy that could not be reset is not asked to act on the last unit's prompt.
            if reset is not None:
                call(reset)
                reset = None
            actions = call(partial(_predict, policy, stack(seen), env.action_space.shape))
        except _ModelError as error:
            errors.append(_logged(error.__cause__, path))
            if len(errors) == MAX_ERRORS:
                ending = "too many model errors"
                break
            still = [*seen[-1]["agent_pos"], 0] if isinstance(env, DrawingEnv) else [0] * 7
            actions = [still] * RUN_STEPS
        for action in actions[:RUN_STEPS]:
            observation, _, terminated, truncated, _ = env.step(action)
            seen = [*seen[1:], observation]
            if is_over := terminated or truncated:
                break
    kinds = ", ".join(dict.fromkeys(errors))
    told = "; ".join(
        filter(None, [ending, kinds and f"{len(errors)} of its calls failed: {kinds}"])
    )
    env.save(path, entrant.model, id=unit["unit_id"], error=told or None)


def _predict(policy: Policy, seen: Observation, shape: tuple[int, ...] | None) -> NDArray[Any]:
    actions, due = np.asarray(policy.predict(seen), np.float32), (PREDICTED_STEPS, *(shape or ()))
    if actions.shape != due:
        raise ValueError(f"the actions have the shape {actions.shape}, and {due} is due")
    if not (np.abs(actions) <= 1e6).all():
        raise ValueError("an action is not a finite number of a sane size")
    return actions


def _logged(error: BaseException | None, path: pathlib.Path) -> str:
    """Its text may hold a path or a secret, so only its kind is published."""
    logging.getLogger("recount").warning("%s: %r", path, error)
    return type(error).__name__
