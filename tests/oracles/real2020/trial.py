"""Runs a script in the official environment and logs every step."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from upstream import Goal, REALRobotEnv

STEPS = 10_000
Command = np.ndarray | None  # None is the simulator's "go home".
Moves = Iterator[tuple[Command, int]]  # Each command, and the steps for which it holds.
Script = Callable[[REALRobotEnv, str], Moves]


@dataclass
class Trial:
    mode: str
    objects: list[str]
    challenge: str
    states: list[np.ndarray] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    resets: list[dict[str, str | int]] = field(default_factory=list)
    score: float = np.nan


def each_step(moves: Moves) -> Iterator[Command]:
    """One command a step. The last holds for ever, as going home would break a rule."""
    command = None
    for wanted, steps in moves:
        # Rounded before use, so that the log holds the very command that was given.
        command = None if wanted is None else np.round(wanted, 4)
        yield from [command] * steps
    while True:
        yield command


def action(mode: str, command: Command) -> dict[str, object]:
    home = command is None
    if mode == "joints":
        parts = {"joint_command": command}
    elif mode == "cartesian":
        parts = {
            "cartesian_command": None if home else command[:7],
            "gripper_command": None if home else command[7:],
        }
    else:
        parts = {"macro_action": None if home else command.reshape(2, 2)}
    return {**parts, "render": False}


class Recorder:
    """Follows one trial from the moment its goal is set."""

    def __init__(self, env: REALRobotEnv, mode: str, script: Script) -> None:
        self.env = env
        self.trial = Trial(mode, env.robot.used_objects[1:], env.goal.challenge)
        self.commands = each_step(script(env, mode))
        # The simulator reports no event for a reset, so listen at the call that makes it.
        env.robot.reset_object = self.reset_object

    def reset_object(self, name: str) -> None:
        self.trial.resets.append({"object": name, "step": self.env.timestep})
        type(self.env.robot).reset_object(self.env.robot, name)

    def log_state(self) -> None:
        poses = [self.env.get_obj_pose(name) for name in self.trial.objects]
        self.trial.states.append(np.concatenate([self.env.robot.calc_state(), *poses]))

    def next_action(self) -> dict[str, object]:
        self.log_state()
        self.trial.commands.append(next(self.commands))
        return action(self.trial.mode, self.trial.commands[-1])

    def finish(self) -> Trial:
        self.log_state()
        del self.env.robot.reset_object
        self.trial.score = self.env.evaluateGoal()[1]
        return self.trial


def simulate(goal: Goal, mode: str, script: Script, steps: int = STEPS) -> Trial:
    # A fresh environment each time: `reset` keeps the last plan and inverse kinematics.
    env = REALRobotEnv(objects=len(goal.initial_state), action_type=mode, additional_obs=False)
    env.goals = [copy.deepcopy(goal)]
    env.reset()
    env.set_goal()
    recorder = Recorder(env, mode, script)
    for _ in range(steps):
        env.step(recorder.next_action())
    trial = recorder.finish()
    env.close()  # The simulator's inverse kinematics always asks the first connection.
    return trial
