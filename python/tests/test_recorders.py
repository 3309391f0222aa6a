"""Each stand-in has an official environment's interface, and repeats a recorded episode."""

import json
from pathlib import Path
from types import SimpleNamespace as Thing

import h5py
import mujoco
import numpy as np
import pytest

import recount
from recount.recorders import DrawRecorder, LiberoRecorder, RealRecorder


def test_a_drawing_is_saved_with_the_environments_claim(checkout):
    line = (checkout / "tests/fixtures/draw/cases.jsonl").read_text().splitlines()[1]
    Path("demo.json").write_text(line)
    attempt, due = (json.loads(line)[it] for it in ("attempt", "expected"))
    for name, error_px, claim in [("true", 0, "confirmed"), ("false", 1, "contradicted")]:
        result = (None, error_px - due["best_chamfer"], False, {})
        env = DrawRecorder(Thing(reset=lambda: None, step=lambda _, it=result: it))
        env.step([0, 0, 1])
        env.reset()
        for action in attempt["actions"]:
            env.step(action)
        start = {key: attempt[key] for key in ("board_angle", "pen_start")}
        env.save(f"{name}.json", "scripted", demonstration="demo.json", **start)
        assert recount.check(f"{name}.json")["episodes"][0]["claim"] == claim


class Model:
    """robosuite's wrapper of a MuJoCo model, whose `get_xml` depends on process-wide state."""

    def __init__(self, xml):
        self.compiled = mujoco.MjModel.from_xml_string(xml)

    def __getattr__(self, name):
        if name.endswith("_id2name"):
            return lambda index: getattr(self.compiled, name.removesuffix("_id2name"))(index).name
        return getattr(self.compiled, name)

    def get_xml(self):
        mujoco.mj_saveLastXML("last.xml", self.compiled)
        return Path("last.xml").read_text()


class Libero:
    def __init__(self, data):
        task, xml = Path(data.attrs["bddl_file_name"]).name, data["demo_0"].attrs["model_file"]
        Path(task).write_text(data.attrs["bddl_file_content"])
        self.env = Thing(bddl_file_name=task, control_freq=20, model=Thing(get_xml=lambda: xml))
        self.language_instruction = json.loads(data.attrs["problem_info"])["language_instruction"]
        self.reset()

    def reset(self):
        self.sim = Thing(model=Model(self.env.model.get_xml()))

    def set_init_state(self, states):
        self.states = list(states)

    def step(self, action):
        del self.states[0]

    def get_sim_state(self):
        return self.states[0]

    def check_success(self):
        return len(self.states) == 1


def record_rollout(env, demo, step_count):
    env.set_init_state(demo["states"][: step_count + 1])
    for action in demo["actions"][:step_count]:
        env.step(action)


@pytest.fixture
def bowl(checkout):
    """The demos of a task whose `demo_0` first succeeds at state 91."""
    with h5py.File(checkout / "public/examples/bowl-on-plate.hdf5") as file:
        yield file["data"]


@pytest.fixture
def basket(checkout):
    with h5py.File(checkout / "public/examples/can-in-basket.hdf5") as file:
        yield file["data"]


def test_a_rollout_keeps_the_state_after_its_last_action(bowl):
    env = LiberoRecorder(Libero(bowl))
    for step_count in (91, 90, 5):
        record_rollout(env, bowl["demo_0"], step_count)
    env.save("rollouts.hdf5", "scripted")
    episodes = recount.check("rollouts.hdf5")["episodes"]
    assert [(it["claim"], it["success"], it["decisive_step"]) for it in episodes] == [
        ("confirmed", True, 91),
        ("unchecked", False, None),
        ("contradicted", False, None),
    ]


@pytest.mark.parametrize("is_reset", [True, False])
def test_another_environment_does_not_replace_the_scene(bowl, basket, is_reset):
    env = LiberoRecorder(Libero(bowl))
    if is_reset:
        env.reset()
    Libero(basket)
    record_rollout(env, bowl["demo_0"], 91)
    env.save("rollouts.hdf5", "scripted")
    report = recount.check("rollouts.hdf5")
    assert (report.exit_status, report["episodes"][0]["claim"]) == (0, "confirmed")


def test_a_fixture_moved_after_the_reset_is_saved_at_its_live_position(bowl, basket):
    env = LiberoRecorder(Libero(bowl))
    env.reset()
    env.sim.model.body("flat_stove_1_main").pos = [0.25, 0.5, 0.75]
    Libero(basket)
    record_rollout(env, bowl["demo_0"], 1)
    env.save("rollouts.hdf5", "scripted")
    with h5py.File("rollouts.hdf5") as file:
        saved = mujoco.MjModel.from_xml_string(file["data/demo_0"].attrs["model_file"])
    assert saved.body("flat_stove_1_main").pos.tolist() == [0.25, 0.5, 0.75]


def test_a_scene_that_cannot_be_recovered_is_an_error(bowl, basket):
    env = LiberoRecorder(Libero(bowl))
    env.env.model = Libero(basket).env.model
    with pytest.raises(recount.Error, match="live model"):
        record_rollout(env, bowl["demo_0"], 1)


def test_a_trial_is_saved_with_its_goal_its_actions_and_its_last_state():
    own = recount.Real2020Env("macro_action", objects=1)
    own.reset(seed=0)
    for step in range(700):
        own.step([[-0.1, -0.3], [-0.1, 0.3]] if step < 650 else None)
    own.save("own.npz", "scripted")
    arrays = dict(np.load("own.npz"))
    goal, at = json.loads(str(arrays["meta"]))["goal"], Thing(step=0)
    distance_m = np.linalg.norm(arrays["cube"][-1, :3] - goal["final_state"]["cube"][:3])
    official = Thing(
        action_space=Thing(spaces={"macro_action": None}),
        goals=[Thing(challenge=goal["type"], **goal)],
        goal_idx=-1,
        set_goal=lambda: None,
        step=lambda _: setattr(at, "step", at.step + 1),
        robot=Thing(calc_state=lambda: arrays["joints"][at.step]),
        get_obj_pose=lambda name: arrays[name][at.step],
        evaluateGoal=lambda: (goal["type"], 0.25 ** (distance_m / 0.1)),
    )
    official.unwrapped = official
    env = RealRecorder(official)
    env.set_goal()
    for step in range(len(arrays["cube"]) - 1):
        push = [row for row in arrays["actions"] if row[0] <= step][-1][1:]
        env.step({"macro_action": None if np.isnan(push[0]) else push.reshape(2, 2)})
    env.save("trial.npz", "scripted")
    saved, report = np.load("trial.npz"), recount.check("trial.npz")
    np.testing.assert_equal(saved["cube"], arrays["cube"])
    assert json.loads(str(saved["meta"]))["actions"] == [arrays["actions"][0].tolist(), [650]]
    assert (report.exit_status, report["episodes"][0]["details"]["provisional"]) == (3, True)
    assert abs(report["episodes"][0]["score"] - official.evaluateGoal()[1]) < 1e-5
