import threading
from pathlib import Path

import numpy as np
import pytest

import recount
from recount import duel


class Script:
    """Moves to and fro, so that the idle rule never stops it, and fails as it is told to."""

    def __init__(self, fail=lambda call: None):
        self.fail, self.units = fail, []

    def reset(self, prompt, seed):
        self.units.append((seed, prompt, []))

    def predict(self, seen):
        _, prompt, calls = self.units[-1]
        calls.append(seen)
        instead = self.fail(len(calls))
        if prompt["actions"].shape[1] == 7:
            return np.zeros((16, 7)) if instead is None else instead
        return [[100 + 20 * at, 50, 0] for at in range(16)] if instead is None else instead


def play(challenger, king=None, **options):
    king = king or Script()
    entrants = [
        recount.Entrant(f"scripted/{name}@0000001", policy, policy)
        for name, policy in (("king", king), ("challenger", challenger))
    ]
    return recount.run_duel("duel", *entrants, "smoke", images=False, **options)


def steps_and_errors():
    report = recount.check("duel/challenger")
    errors = [it["message"] for it in report["findings"] if it["check"] == "model_error"]
    return [len(np.load(f"duel/challenger/{name}")[key]) for name, key in FIRST], errors


FIRST = [("da-000.npz", "attempt_actions"), ("pp-000.npz", "actions")]


def test_both_sides_get_the_same_units_two_observations_and_twelve_of_their_actions():
    king, challenger = Script(), Script()
    record = play(challenger, king)
    assert (record["ties"], record["dethroned"]) == (6, False)
    for (seed, prompt, calls), (other_seed, other_prompt, other_calls) in zip(
        king.units, challenger.units, strict=True
    ):
        np.testing.assert_equal((seed, prompt, calls), (other_seed, other_prompt, other_calls))
        assert {len(it) for seen in calls for it in seen.values()} == {2}
    assert len(king.units[-1][2]) == 34
    goals = np.load("duel/king/da-000.npz")["attempt_actions"][:, 0]
    assert goals.tolist() == [100 + 20 * (step % 12) for step in range(400)]


def raises(call):
    raise KeyError("/home/someone/secret")


@pytest.mark.parametrize("fail", [raises, lambda _: np.zeros((12, 3)), lambda _: "no numbers"])
def test_the_fourth_error_ends_an_episode_which_is_scored(fail):
    assert play(Script(fail))["void"] == 0
    # Holding still twice is idle, which ends a drawing first.
    steps, errors = steps_and_errors()
    assert steps == [24, 36]
    assert sum("too many model errors" in it for it in errors) == 3
    assert "secret" not in "".join(errors)


def test_one_error_costs_twelve_steps_of_holding_still():
    play(Script(lambda call: np.full((16, 3), np.nan) if call == 2 else None))
    actions = np.load("duel/challenger/da-000.npz")["attempt_actions"]
    assert len(actions) == 400 and len(np.unique(actions[12:24], axis=0)) == 1
    assert actions[24, 0] == 100


def test_a_call_that_never_returns_is_not_waited_for(monkeypatch):
    never, king = threading.Event(), Script()
    monkeypatch.setattr(duel, "MAX_CALL_SECS", 0.05)
    play(Script(lambda _: never.wait()), king)
    steps, errors = steps_and_errors()
    assert steps == [24, 36] and "TimeoutError" in errors[0]


def test_a_units_time_ends_it_and_a_sides_time_voids_it(monkeypatch):
    monkeypatch.setattr(duel, "MAX_UNIT_SECS", -1)
    assert play(Script())["void"] == 0
    assert "unit wall time exceeded" in steps_and_errors()[1][0]

    with pytest.raises(recount.Error, match="resume=True"):
        play(Script())
    Path("duel/king/pp-001.npz").unlink()
    with monkeypatch.context() as patch, pytest.raises(recount.Error, match=r"void \(pp-001\)"):
        patch.setattr(duel, "MAX_SIDE_SECS", -1)
        play(Script(), resume=True)
    assert Path("duel/king/pp-001.void").read_text() == "side wall time exceeded"
    assert play(Script(), resume=True)["void"] == 0
