"""Writes a short trial in each control mode, with the state and the action of every step."""

import encode
from habits import Homing
from lifter import Lifter
from pusher import Pusher
from trial import simulate
from upstream import FIXTURES, load_goals

STEPS = 2500
# The control mode, the controller, and the goal whose cube it takes.
TRIALS = [
    ("joints", Lifter(), 2),
    ("cartesian", Homing(Pusher(), interval=500, stay=50), 0),
    ("macro_action", Pusher(), 1),
]


def write() -> None:
    goals, files, entries = load_goals(objects=1), {}, []
    for mode, script, index in TRIALS:
        goal = goals[index]
        files[f"{mode}.csv"] = encode.csv(simulate(goal, mode, script, STEPS))
        entries.append(
            {
                "trial": mode,
                "file": f"{mode}.csv",
                "run": mode,
                "type": goal.challenge,
                "control_mode": mode,
                "objects": ["cube"],
                "steps": STEPS,
                "initial_state": {"cube": goal.initial_state["cube"].tolist()},
                "final_state": {"cube": goal.final_state["cube"].tolist()},
            }
        )
    files["goals.json"] = encode.json_text({"pose_order": "x y z qx qy qz qw", "trials": entries})
    encode.write_zip(FIXTURES / "actions.zip", files)
