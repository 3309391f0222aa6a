"""Builds MJCF elements the way MuJoCo flattens them: quaternions only, six significant digits."""

import xml.etree.ElementTree as ET

import mujoco
import numpy as np

X, Y, Z = np.eye(3)


def text(value):
    if isinstance(value, str):
        return value
    return " ".join(f"{round(float(v), 9) + 0.0:.6g}" for v in np.ravel(value))


def add(parent, tag, **attributes):
    return ET.SubElement(parent, tag, {k: text(v) for k, v in attributes.items()})


def turn(axis, angle):
    return np.array([np.cos(angle / 2), *(np.sin(angle / 2) * np.asarray(axis))])


def compose(first, second):
    product = np.empty(4)
    mujoco.mju_mulQuat(product, first, second)
    return product


def rotation_vector(quat):
    vector = np.empty(3)
    mujoco.mju_quat2Vel(vector, quat, 1)
    return vector


def turn_between(start, end):
    """The world-frame rotation vector that takes one orientation to another."""
    return rotation_vector(compose(end, start * [1, -1, -1, -1]))
