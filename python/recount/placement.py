"""The duel's pick-and-place skill, in Recount's own world."""

from collections.abc import Mapping
from typing import Any

from recount import _native
from recount.environment import Environment, Info, Prompt, numbers, panda_spaces, prompt_of


class PickAndPlaceEnv(Environment[_native.Placement]):
    """Do what the demonstration does, with LIBERO's seven-number actions. Success ends it.

    The option `perturbation` is spatial, environment or object. A unit that is infeasible is
    passed over, unless the option `unit_seed` asks for it, which raises `Infeasible`.
    """

    #: The rows of `item_poses`. An item that is not in the scene has zeros.
    ITEMS = tuple(_native.Placement.ITEMS)
    _options = ("unit_seed", "perturbation")

    def __init__(self, images: bool = False, image_size: int = 128) -> None:
        self._side_px = image_size if images else None
        self.action_space = numbers(1, 7)
        states = {"item_poses": numbers(1000, len(self.ITEMS), 7)}
        self.observation_space = panda_spaces(self._side_px, states)

    def prompt(self) -> Prompt:
        """The unit's demonstration, by a scripted expert from another start."""
        return prompt_of(*self._episode.demonstration())

    def _start(self, unit_seed: int, options: Mapping[str, Any]) -> _native.Placement:
        return _native.Placement(unit_seed, options.get("perturbation"), self._side_px)

    def _info(self, terminated: bool) -> Info:
        return {"success": terminated}
