"""Wrappers that get a checkable file from the official simulators.

Each passes on to its environment whatever it does not record.
"""

from recount.recorders.draw_env import DrawRecorder
from recount.recorders.libero import LiberoRecorder
from recount.recorders.real_robots import RealRecorder

__all__ = ["DrawRecorder", "LiberoRecorder", "RealRecorder"]
