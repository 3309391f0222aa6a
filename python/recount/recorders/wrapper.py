from typing import Any


class Wrapper:
    """The official environments are older than Gymnasium, whose own wrapper refuses them."""

    def __init__(self, env: Any) -> None:
        self.wrapped = env

    def __getattr__(self, name: str) -> Any:
        if name == "wrapped":
            raise AttributeError(name)
        return getattr(self.wrapped, name)
