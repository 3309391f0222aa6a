"""Turns trials and results into the bytes of the files that Recount reads."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
from trial import Command, Trial

POSE = ("x", "y", "z", "qx", "qy", "qz", "qw")
JOINTS = [f"joint_{n}" for n in range(1, 10)]
ACTION_COLUMNS = {
    "joints": [f"command_{name}" for name in JOINTS],
    "cartesian": [f"command_{name}" for name in (*POSE, "gripper_1", "gripper_2")],
    "macro_action": ["macro_from_x", "macro_from_y", "macro_to_x", "macro_to_y"],
}


def csv(trial: Trial) -> bytes:
    """A row for every step. No action follows the last row, so it repeats the one before."""
    columns = ACTION_COLUMNS[trial.mode]
    poses = [f"{name}_{part}" for name in trial.objects for part in POSE]
    lines = [",".join(["step", *JOINTS, *poses, *columns])]
    commands = [*trial.commands, trial.commands[-1]]
    for step, (state, command) in enumerate(zip(trial.states, commands, strict=True)):
        given = [""] * len(columns) if command is None else [f"{x:.7f}" for x in command]
        lines.append(",".join([str(step), *(f"{x:.7f}" for x in state), *given]))
    return "\n".join([*lines, ""]).encode()


def changes(commands: list[Command], width: int) -> np.ndarray:
    rows = np.array([np.full(width, np.nan) if c is None else c for c in commands])
    keys = np.nan_to_num(rows, nan=1e9)
    steps = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)])
    return np.column_stack([steps, rows[steps]])


def npz(trial: Trial, every: int = 20) -> bytes:
    # Adding zero turns -0.0 into 0.0, which compresses better.
    states = (np.round(trial.states[::every], 6) + 0.0).astype(np.float32)
    meta = {"format_version": 1, "benchmark": "real_2020", "control_mode": trial.mode}
    out = io.BytesIO()
    np.savez_compressed(
        out,
        meta=json.dumps(meta),
        steps=np.arange(0, len(trial.states), every, dtype=np.int32),
        joints=states[:, :9],
        **{name: states[:, 9 + 7 * n : 16 + 7 * n] for n, name in enumerate(trial.objects)},
        actions=changes(trial.commands, len(ACTION_COLUMNS[trial.mode])).astype(np.float32),
    )
    return out.getvalue()


def result_npy(result: dict[str, float], scores: dict[str, list[float]]) -> bytes:
    """What the starter kit saves of the evaluator's two results."""
    out = io.BytesIO()
    np.save(out, {"result": result, "detailed_scores": scores})
    return out.getvalue()


def json_text(value: object) -> bytes:
    return (json.dumps(value, indent=1) + "\n").encode()


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            # A ZipInfo's date is fixed, so the same files give the same archive.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 9)
