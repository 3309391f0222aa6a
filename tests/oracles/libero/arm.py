"""Simulates the Panda under a script at 20 Hz, and records what LIBERO's converter would."""

import mujoco
import numpy as np
from mjcf import Z, compose, turn, turn_between
from panda import HOME, OPEN
from robosuite.utils.transform_utils import quat2axisangle
from scene import TOP

SUBSTEPS = 25
GRIP_SITE = "gripper0_grip_site"
HAND = "robot0_right_hand"
DOWN = np.array([0.0, 1, 0, 0])


def flat_state(data):
    return np.concatenate([[data.time], data.qpos, data.qvel])


def restore(model, data, state):
    data.qpos[:] = state[1 : 1 + model.nq]
    data.qvel[:] = state[1 + model.nq :]
    mujoco.mj_forward(model, data)


def step_physics(model, data):
    """One substep, without the false deep contacts that would fling an object across the room.

    MuJoCo 2.3.7 now and then reports one between boxes whose faces are almost parallel.
    """
    mujoco.mj_step1(model, data)
    false = data.contact.dist < -0.02
    if false.any():
        data.contact.exclude[false] = 1
        mujoco.mj_makeConstraint(model, data)
        mujoco.mj_projectConstraint(model, data)
        mujoco.mj_fwdVelocity(model, data)
    mujoco.mj_step2(model, data)


class Arm:
    def __init__(self, xml, starts):
        """`starts` gives each free object's x, y, height above the table and yaw."""
        self.xml = xml
        self.model = mujoco.MjModel.from_xml_string(xml)
        self.data = mujoco.MjData(self.model)
        self._plan = mujoco.MjData(self.model)
        self.data.qpos[:9] = self._plan.qpos[:9] = [*HOME, OPEN, -OPEN]
        for kind, (x, y, z, yaw) in starts.items():
            self.data.joint(f"{kind}_1_joint0").qpos = [x, y, TOP + z, *turn(Z, yaw)]
        mujoco.mj_forward(self.model, self.data)
        self.target, self.yaw, self.closed = self.grip(), 0.0, False
        # LIBERO drops five steps, during which the objects settle.
        for _ in range(5):
            self._simulate()
        # There is one more state than actions: the last is the source of the last observation.
        self.states, self.actions = [flat_state(self.data)], []

    def grip(self):
        return self.data.site(GRIP_SITE).xpos.copy()

    def where(self, kind):
        return self.data.body(f"{kind}_1_main").xpos.copy()

    def _solve(self):
        """Joint angles that reach the target, by damped least squares from the last answer."""
        model, plan = self.model, self._plan
        facing = compose(turn(Z, self.yaw), DOWN)
        jacobian = np.zeros((6, model.nv))
        for _ in range(10):
            mujoco.mj_kinematics(model, plan)
            mujoco.mj_comPos(model, plan)
            mujoco.mj_jacSite(model, plan, jacobian[:3], jacobian[3:], model.site(GRIP_SITE).id)
            error = [
                *(self.target - plan.site(GRIP_SITE).xpos),
                *turn_between(plan.body(HAND).xquat, facing),
            ]
            arm = jacobian[:, :7]
            plan.qpos[:7] += arm.T @ np.linalg.solve(arm @ arm.T + 1e-4 * np.eye(6), error)
        return plan.qpos[:7]

    def _simulate(self):
        # Aiming past the closed position keeps the fingers squeezing.
        finger = -0.02 if self.closed else OPEN
        self.data.ctrl[:] = [*self._solve(), finger, -finger]
        for _ in range(SUBSTEPS):
            self.data.qfrc_applied[:7] = self.data.qfrc_bias[:7]
            step_physics(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)

    def _step(self):
        pos, quat = self.grip(), self.data.body(HAND).xquat.copy()
        self._simulate()
        moved, turned = self.grip() - pos, turn_between(quat, self.data.body(HAND).xquat)
        self.actions.append([*(moved / 0.05), *(turned / 0.5), 1 if self.closed else -1])
        self.states.append(flat_state(self.data))

    def move(self, target, steps, yaw=None, open_at=None):
        start, start_yaw = self.target, self.yaw
        for step in range(1, steps + 1):
            eased = (1 - np.cos(np.pi * step / steps)) / 2
            self.target = start + eased * (target - start)
            if yaw is not None:
                self.yaw = start_yaw + eased * (yaw - start_yaw)
            if step == open_at:
                self.closed = False
            self._step()

    def shift(self, offset, steps):
        self.move(self.target + offset, steps)

    def carry(self, kind, destination, steps, **more):
        """Moves so that the held object, not the hand, arrives at `destination`."""
        self.move(destination + self.grip() - self.where(kind), steps, **more)

    def fingers(self, closed, steps):
        self.closed = closed
        self.move(self.target, steps)

    def datasets(self, count=None):
        """The first `count` steps. Observation t is of state t + 1."""
        count = count or len(self.actions)
        data, rows = mujoco.MjData(self.model), []
        for state in self.states[1 : count + 1]:
            restore(self.model, data, state)
            quat = data.body(HAND).xquat
            rows.append(
                [
                    *data.qpos[:9],
                    *data.site(GRIP_SITE).xpos,
                    *quat2axisangle(np.roll(quat, -1)),
                    *np.roll(quat, -1),
                ]
            )
        joints, fingers, pos, ori, quat = np.split(np.array(rows), [7, 9, 12, 15], axis=1)
        # LIBERO's converter claims success at the last step, whatever happened.
        claim = (np.arange(count) == count - 1).astype(np.uint8)
        return {
            "states": np.array(self.states[:count]),
            "actions": np.array(self.actions[:count]),
            "rewards": claim,
            "dones": claim,
            "robot_states": np.hstack([fingers, pos, quat]),
            "obs/joint_states": joints,
            "obs/gripper_states": fingers,
            "obs/ee_pos": pos,
            "obs/ee_ori": ori,
            "obs/ee_states": np.hstack([pos, ori]),
        }
