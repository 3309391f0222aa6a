"""The runs of the sample competition: who enters, with which controller, declaring what."""

from dataclasses import dataclass, field

from habits import Homing, idle, random_pushes
from lifter import Lifter
from pusher import Pusher, over_the_edge
from trial import Script


@dataclass
class Run:
    round: int | str
    method: str
    mode: str
    objects: int
    script: Script
    declares: dict[str, object] = field(default_factory=dict)
    submission: int | None = None
    breaks_a_rule: bool = False

    @property
    def entrant(self) -> str:
        return f"scripted-{self.method}"

    @property
    def folder(self) -> str:
        stage = "final" if self.round == "final" else f"round-{self.round}"
        return f"{stage}/{self.entrant}" + (f"-{self.submission}" if self.submission else "")


MACRO, CARTESIAN, JOINTS = "macro_action", "cartesian", "joints"
CLOSED = {"closed_gripper": True}
STIFF = {"closed_gripper": True, "fixed_wrist": True}

HASTY, NOISY = Lifter(rounds=1), Lifter(rounds=1, noise=0.04, seed=1)
CUBE, PAIR = Lifter(handles=1), Lifter(handles=2)

RUNS = [
    Run(1, "pusher", MACRO, 1, Pusher()),
    Run(1, "seeing-pusher", MACRO, 2, Pusher(), {"extra_observations": True}),
    Run(1, "random-pusher", MACRO, 1, random_pushes, {"baseline": True}),
    Run(1, "edge-pusher", MACRO, 3, over_the_edge),
    Run(2, "lifter", CARTESIAN, 3, HASTY),
    Run(2, "joint-lifter", JOINTS, 3, Lifter()),
    Run(2, "noisy-lifter", CARTESIAN, 3, NOISY),
    Run(2, "pair-lifter", CARTESIAN, 2, PAIR),
    Run(2, "noisy-pair-lifter", JOINTS, 2, Lifter(rounds=1, noise=0.02, seed=2)),
    Run(2, "cube-lifter", CARTESIAN, 1, CUBE),
    Run(2, "noisy-cube-lifter", JOINTS, 1, NOISY),
    Run(2, "homing-lifter", JOINTS, 2, Homing(HASTY, 2500, 200), {"home_interval_steps": 2500}),
    Run(2, "pusher", CARTESIAN, 1, Pusher(6), STIFF),
    Run(
        2,
        "homing-pusher",
        CARTESIAN,
        1,
        Homing(Pusher(1), 2500, 200),
        {**STIFF, "home_interval_steps": 2500},
    ),
    Run(2, "hasty-pusher", JOINTS, 1, Pusher(2), CLOSED),
    Run(2, "idle", JOINTS, 3, idle, CLOSED),
    Run(2, "closed-source-lifter", JOINTS, 2, PAIR, {"open_source": False}),
    Run(2, "misdeclared-lifter", JOINTS, 1, CUBE, CLOSED, breaks_a_rule=True),
    Run("final", "lifter", CARTESIAN, 1, CUBE, submission=1),
    Run("final", "lifter", CARTESIAN, 3, HASTY, {"status": "crashed"}, submission=2),
    Run("final", "lifter", CARTESIAN, 2, PAIR, submission=3),
    Run("final", "lifter", CARTESIAN, 3, NOISY, submission=4),
    Run("final", "lifter", CARTESIAN, 3, Lifter(), submission=5),
    Run("final", "joint-lifter", JOINTS, 3, Lifter(), submission=1),
    Run("final", "cube-lifter", CARTESIAN, 1, CUBE, submission=1),
    Run("final", "idle", JOINTS, 3, idle, CLOSED, submission=1),
]
