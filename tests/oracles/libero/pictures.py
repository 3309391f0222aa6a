"""Camera pictures, flat and in few colours so that they compress."""

import mujoco
import numpy as np
from arm import restore

SIZE = 64
CAMERAS = {"obs/agentview_rgb": "agentview", "obs/eye_in_hand_rgb": "robot0_eye_in_hand"}


def render(xml, states):
    model = mujoco.MjModel.from_xml_string(xml)
    model.vis.quality.offsamples = 0
    model.vis.map.znear = 0.002
    model.vis.headlight.ambient[:] = 0.55
    model.vis.headlight.diffuse[:] = model.vis.headlight.specular[:] = 0
    data, renderer = mujoco.MjData(model), mujoco.Renderer(model, SIZE, SIZE)
    frames = {name: [] for name in CAMERAS}
    for state in states:
        restore(model, data, state)
        for name, camera in CAMERAS.items():
            renderer.update_scene(data, camera)
            # Bottom row first, as OpenGL gives them.
            frames[name].append(renderer.render()[::-1] // 8 * 8)
    return {name: np.array(images) for name, images in frames.items()}
