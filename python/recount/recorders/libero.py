import contextlib
import io
import json
import pathlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recount import _native
from recount.environment import Path
from recount.recorders.mjcf import find_mismatch
from recount.recorders.wrapper import Wrapper


@dataclass
class _Rollout:
    scene: str
    #: One more than there are actions.
    states: list[NDArray[Any]]
    actions: list[NDArray[Any]] = field(default_factory=list)
    successes: list[bool] = field(default_factory=list)


class LiberoRecorder(Wrapper):
    """Wraps LIBERO's ControlEnv or OffScreenRenderEnv. The claim is its own test of success.

    The first step after a `reset` or a `set_init_state` begins another demo.
    """

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._rollouts: list[_Rollout] = []
        self._is_fresh = True
        self._scene: str | None = None

    def reset(self) -> Any:
        observation = self.wrapped.reset()
        self._scene, self._is_fresh = self._capture_scene(), True
        return observation

    def reset_from_xml_string(self, xml_string: str) -> None:
        self.wrapped.reset_from_xml_string(xml_string)
        self._scene, self._is_fresh = self._capture_scene(), True

    def _capture_scene(self) -> str:
        """Returns the live model as MJCF, or raises `recount.Error` if MuJoCo cannot save it.

        `get_xml` writes the live model's values into the XML that the process loaded last, which
        may be another environment's. In that case this environment's XML is loaded again first.
        """
        import mujoco

        sim = self.wrapped.sim
        with contextlib.suppress(mujoco.FatalError):
            scene: str = sim.model.get_xml()
            if find_mismatch(scene, sim.model) is None:
                return scene
        mujoco.MjModel.from_xml_string(self.wrapped.env.model.get_xml())
        try:
            reloaded_scene: str = sim.model.get_xml()
        except mujoco.FatalError as error:
            raise _native.Error(f"MuJoCo cannot save the live model: {error}") from error
        if mismatch := find_mismatch(reloaded_scene, sim.model):
            raise _native.Error(f"the saved scene differs from the live model: {mismatch}")
        return reloaded_scene

    def set_init_state(self, state: ArrayLike) -> Any:
        self._is_fresh = True
        return self.wrapped.set_init_state(state)

    def step(self, action: ArrayLike) -> Any:
        env, kept = self.wrapped, np.array(action, float)
        if self._is_fresh:
            # The model may have been edited or replaced since the last reset.
            if self._scene is None or find_mismatch(self._scene, env.sim.model):
                self._scene = self._capture_scene()
            self._rollouts.append(_Rollout(self._scene, [np.array(env.get_sim_state())]))
            self._is_fresh = False
        result, rollout = env.step(action), self._rollouts[-1]
        rollout.actions.append(kept)
        rollout.states.append(np.array(env.get_sim_state()))
        rollout.successes.append(bool(env.check_success()))
        return result

    def save(self, path: Path, entrant: str) -> None:
        """Writes every demo so far as LIBERO's HDF5, with the task file inside. It needs h5py."""
        import h5py

        if not self._rollouts:
            raise _native.Error("no step has been recorded")
        task, content = pathlib.Path(self.wrapped.env.bddl_file_name), io.BytesIO()
        with h5py.File(content, "w") as file:
            data = file.create_group("data")
            data.attrs.update(
                entrant=entrant,
                num_demos=len(self._rollouts),
                # Its suite and its name, without the rest of this machine's path.
                bddl_file_name="/".join(task.parts[-2:]),
                bddl_file_content=task.read_text(),
                env_args=json.dumps(
                    {"env_kwargs": {"control_freq": self.wrapped.env.control_freq}}
                ),
                problem_info=json.dumps({"language_instruction": self.language_instruction}),
            )
            for number, rollout in enumerate(self._rollouts):
                demo = data.create_group(f"demo_{number}")
                demo.attrs.update(model_file=rollout.scene, success=any(rollout.successes))
                demo["states"] = rollout.states
                demo["actions"] = rollout.actions
                demo["rewards"] = np.array(rollout.successes, np.uint8)
        _native.save_new(path, content.getvalue())
