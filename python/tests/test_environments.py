import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import recount

NAMES = ["Drawing", "PickAndPlace", "Chamber", "Real2020"]
INFEASIBLE = 138
ROUND_1 = {"control": "macro_action", "extra_observations": True, "crop": True, "images": True}


def checked(env, path="episode.npz"):
    env.save(path, "scripted")
    report = recount.check(path)
    episode = report["episodes"][0]
    # A REAL 2020 trial that is saved before its end has only a provisional score.
    assert report.exit_status == (3 if episode["details"].get("provisional") else 0), report
    return episode


@pytest.mark.filterwarnings("error", "ignore:.*symmetric and normalized")
@pytest.mark.parametrize(
    ("name", "settings"),
    [(name, {"images": images}) for name in NAMES for images in (False, True)]
    + [("Real2020", ROUND_1), ("Real2020", {"control": "cartesian", "objects": 1})],
)
def test_gymnasium_accepts_it_and_random_actions_resimulate(name, settings):
    env = gymnasium.make(f"recount/{name}-v0", **settings).unwrapped
    check_env(env)
    env.reset(seed=4)
    env.action_space.seed(4)
    for _ in range(3 if settings.get("images") else 60):
        assert env.step(env.action_space.sample())[0] in env.observation_space
    assert checked(env)["simulation"]["status"] == "identical"


def test_only_3d_pictures_need_a_driver():
    program = f"""import gymnasium, recount
for name in {NAMES}:
    gymnasium.make(f"recount/{{name}}-v0", images=name == "Drawing").reset(seed=0)
print("none needed")
recount.ChamberEnv(images=True).reset()"""
    without = os.environ | {"VK_DRIVER_FILES": "absent.json", "VK_ICD_FILENAMES": "absent.json"}
    run = subprocess.run(
        [sys.executable, "-c", program], env=without, capture_output=True, text=True
    )
    assert run.stdout == "none needed\n"
    assert sys.platform != "linux" or "recount.Error: there is no graphics driver" in run.stderr


@pytest.mark.parametrize("name", NAMES)
def test_bad_input_is_refused_and_changes_nothing(name):
    env = gymnasium.make(f"recount/{name}-v0").unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0])
    with pytest.raises(recount.Error, match="'speed' is none of"):
        env.reset(options={"speed": 1})
    env.reset(seed=1)
    good = np.zeros(env.action_space.shape)
    env.step(good)
    env.save("episode.npz", "scripted")
    for bad in ([0, 0], good + np.nan, good + np.inf):
        with pytest.raises(recount.Error):
            env.step(bad)
    env.save("episode.npz", "scripted")
    env.step(good + 0.5)
    with pytest.raises(recount.Error, match="episode.npz: another is there already"):
        env.save("episode.npz", "scripted")


def test_exported_units_give_the_official_environments_results(checkout):
    env, lines = recount.DrawingEnv(), (checkout / "tests/fixtures/draw/cases.jsonl").read_text()
    for number, line in enumerate(lines.splitlines()[::6]):
        case = json.loads(line)
        attempt, due = case["attempt"], case["expected"]
        Path("demo.json").write_text(line)
        unit = {"unit_id": "da-001", "task": "a", "demo_id": "a/demo_01", **attempt}
        Path("unit.json").write_text(json.dumps({"engine": None, "unit": unit}))
        env.reset(options={"unit": "unit.json", "demonstration": "demo.json"})
        for action in attempt["actions"]:
            _, _, terminated, truncated, info = env.step(action)
            if terminated or truncated:
                break
        best_px = np.inf if due["best_chamfer"] is None else due["best_chamfer"]
        assert info["success"] == due["success"]
        assert info["chamfer_px"] == pytest.approx(best_px, abs=1e-9)
        episode = checked(env, f"{number}.npz")
        assert (episode["id"], episode["claim"]) == ("da-001", "confirmed")
    with pytest.raises(recount.Error, match="demos/a/demo_01.npz"):
        env.reset(options={"unit": "unit.json"})


def test_the_board_shows_its_red_edge_the_ink_and_the_pen():
    def colour(seen, x, y):
        return seen["image"][int(y * 224 / 512), int(x * 224 / 512)].tolist()

    angle = recount.DrawingEnv().reset(seed=5)[0]["board_angle"][0]
    env = recount.DrawingEnv(images=True)
    blank, _ = env.reset(seed=5)
    assert colour(blank, 256 + 175 * np.sin(angle), 256 - 175 * np.cos(angle)) == [255, 0, 0]
    assert colour(blank, 256 - 175 * np.sin(angle), 256 + 175 * np.cos(angle)) == [0, 0, 0]
    for action in [[100, 300, 0]] * 14 + [[400, 300, 1]] * 14:
        seen = env.step(action)[0]
    assert [colour(seen, x, 300) for x in (200, 300, 400)] == [[0, 0, 255]] * 2 + [[48, 156, 54]]
    assert (seen["image"][:100] == blank["image"][:100]).mean() > 0.98


def test_the_pen_that_rests_is_stopped_after_two_batches():
    env = recount.DrawingEnv()
    env.reset(seed=0)
    assert [env.step([9, 9, 0])[2] for _ in range(24)] == [False] * 23 + [True]
    with pytest.raises(recount.Error, match="over"):
        env.step([9, 9, 0])


def test_a_policy_that_knows_only_the_prompt_can_place_the_object():
    env = recount.PickAndPlaceEnv()
    seen, info = env.reset(seed=1)
    prompt = env.prompt()
    assert info == {} and set(prompt) == {*seen, "actions"}
    first, last = prompt["item_poses"][[0, -1], :, :3]
    thing = np.linalg.norm(last - first, axis=1).argmax()
    others = np.where(first.any(axis=1) & (np.arange(len(first)) != thing))[0]
    target = others[np.linalg.norm((last[others] - last[thing])[:, :2], axis=1).argmin()]
    grasp = np.argmax(prompt["actions"][:, 6] > 0)
    over = seen["item_poses"][[thing, target], :2]
    low, high = prompt["ee_pos"][grasp, 2], prompt["ee_pos"][grasp:, 2].max()
    way = [(0, high, -1), (0, low, -1), (0, low, 1), (0, high, 1), (1, high, 1), (1, low, 1)]
    for place, height, grip in (step for step in way for _ in range(35)):
        move = np.clip(20 * (np.array([*over[place], height]) - seen["ee_pos"]), -1, 1)
        seen, reward, terminated, _, info = env.step([*move, 0, 0, 0, grip])
        if terminated:
            break
    episode = checked(env)
    assert (reward, info, episode["success"]) == (1, {"success": True}, True)
    assert episode["simulation"]["task"].startswith(env.ITEMS[thing])


def test_an_infeasible_unit_is_passed_over_unless_it_is_asked_for():
    env = recount.PickAndPlaceEnv()
    with pytest.raises(recount.Infeasible):
        env.reset(options={"unit_seed": INFEASIBLE})
    env.reset(seed=INFEASIBLE)
    episode = checked(env)
    assert episode["simulation"]["seed"] != INFEASIBLE
    assert (episode["role"], episode["claim"]) == ("attempt", "none")


def test_the_top_camera_and_its_mask_show_the_cube_where_it_is(checkout):
    goals = checkout / "public/examples/goals-REAL2020-s7-2-1-1-3.npy.npz"
    env = recount.Real2020Env(goals=goals, **ROUND_1)
    for _ in range(2):
        seen, _ = env.reset()
        for picture, mask, key in [("retina", "mask", "object"), ("goal", "goal_mask", "goal")]:
            x, y, z = seen[f"{key}_positions"][0]
            # A pinhole 1.2 m up with a focal length of 143 px, and a crop from column 70.
            due = np.array([120, 90]) + 143 * np.array([x, y]) / (1.2 - z)
            assert np.abs(np.argwhere(seen[mask] == 2).mean(axis=0) - due).max() < 2.5
            red, green, _ = np.median(seen[picture][seen[mask] == 2], axis=0)
            assert red > 2 * green


def test_a_whole_trial_ends_with_its_score():
    env = recount.Real2020Env(objects=1, extra_observations=True)
    env.reset(seed=3)
    for _ in range(10_000):
        seen, reward, _, truncated, _ = env.step(None)
    distance_m = np.linalg.norm(seen["object_positions"] - seen["goal_positions"])
    assert truncated and reward == pytest.approx(0.25 ** (distance_m / 0.1), rel=1e-4)
    assert checked(env)["claim"] == "confirmed"


def test_what_the_evaluator_does_earns_nothing():
    env = recount.ChamberEnv()
    x, y, _, _, _, rim = env.reset(seed=2)[0]["boxes"][1]
    env.move_object("component", [x, y, rim + 0.04, 0, 0, 0, 1])
    for _ in range(30):
        env.step([0] * 7)
    assert "manually_supplied" in env.milestones().values()
    for act in (lambda: env.skip("lunch"), lambda: env.move_object("lid", [0] * 7)):
        with pytest.raises(recount.Error):
            act()
    episode = checked(env)
    assert (episode["score"], len(episode["details"]["interventions"])) == (0, 1)
