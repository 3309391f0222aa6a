"""Environments whose episodes anyone can re-simulate, duels between policies, and the checker."""

import gymnasium

from recount._native import VERSION as __version__
from recount._native import Error, Infeasible
from recount.chamber import ChamberEnv
from recount.drawing import DrawingEnv
from recount.duel import Entrant, Policy, run_duel
from recount.environment import Observation, Prompt
from recount.placement import PickAndPlaceEnv
from recount.real import Real2020Env
from recount.report import Report, check

__all__ = [
    "ChamberEnv",
    "DrawingEnv",
    "Entrant",
    "Error",
    "Infeasible",
    "Observation",
    "PickAndPlaceEnv",
    "Policy",
    "Prompt",
    "Real2020Env",
    "Report",
    "__version__",
    "check",
    "run_duel",
]

gymnasium.register("recount/Drawing-v0", "recount:DrawingEnv")
gymnasium.register("recount/PickAndPlace-v0", "recount:PickAndPlaceEnv")
gymnasium.register("recount/Real2020-v0", "recount:Real2020Env")
gymnasium.register("recount/Chamber-v0", "recount:ChamberEnv")
