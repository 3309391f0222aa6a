"""A scripted run folder, laid out as the organisers' recorder writes one."""

import json
import subprocess
import tempfile
from typing import Any

import cv2
import numpy as np
from scorer import BOX, SOCKET, STAGES, STEP_SECS, play, score

UTC = "2026-12-01T09:00:00+00:00"
# Each with its size, and how many metres it sees across.
CAMERAS = {"first_person_camera_rgb": (320, 240, 2.0), "right_hand_camera_rgb": (224, 224, 0.8)}
COLOURS = {"component": (60, 98, 168), "replacement": (208, 116, 47), "tool": (72, 196, 233)}


def frame(log: dict[str, Any], step: int, camera: str) -> bytes:
    """A diagram from above."""
    width, height, across = CAMERAS[camera]
    middle = log["gripper"][step, :2] if "hand" in camera else np.array([0.02, -0.3])
    picture = np.full((height, width, 3), (62, 54, 48), np.uint8)

    def pixel(place: Any) -> tuple[int, int]:
        x, y = (place[:2] - middle) * width / across
        return round(width / 2 + x), round(height / 2 - y)

    def square(place: Any, half: float, colour: tuple[int, ...], line: int = -1) -> None:
        cv2.rectangle(picture, pixel(place - half), pixel(place + half), colour, line)

    square(SOCKET, 0.345, (130, 124, 118))
    square(BOX, 0.175, (90, 149, 196), 2)
    for name, colour in COLOURS.items():
        square(log[name][step], 0.04, colour)
    hinge, reach = SOCKET + [-0.345, 0.345, 0], 0.69 * np.cos(log["lid_angle"][step])
    cv2.rectangle(picture, pixel(hinge), pixel(hinge + [0.69, -reach, 0]), (201, 180, 159), -1)
    cv2.circle(picture, pixel(log["gripper"][step]), 7, (255, 255, 255), 2, cv2.LINE_AA)
    cv2.putText(picture, "scripted", (8, height - 10), 0, 0.45, (220, 220, 220), 1, cv2.LINE_AA)
    return picture.tobytes()


def video(log: dict[str, Any], steps: int, camera: str) -> bytes:
    width, height, _ = CAMERAS[camera]
    command = f"ffmpeg -v error -y -f rawvideo -pix_fmt bgr24 -s {width}x{height} -r 50 -i -"
    command += " -pix_fmt yuv420p -crf 40 -preset veryslow -bitexact"
    frames = b"".join(frame(log, step, camera) for step in range(steps + 1))
    with tempfile.NamedTemporaryFile(suffix=".mp4") as file:
        subprocess.run([*command.split(), file.name], input=frames, check=True)
        return file.read()


def summary(points: set[str], steps: int, reason: str) -> dict[str, Any]:
    stages = [stage for stage, own in STAGES.items() if points.issuperset(own)]
    brief = {
        "points": {point: point in points for own in STAGES.values() for point in own},
        "completed_stages": stages,
        "episode_sim_time_s": round(steps * STEP_SECS, 2),
        "process_score": len(points),
        "end_reason": reason,
    }
    whole = brief | {
        "env_id": 0,
        "terminated": reason == "terminated",
        "truncated": False,
        "max_score": 13,
        "stage_scores": {stage: len(points & set(own)) for stage, own in STAGES.items()},
        "wipe_faces_completed": sum(point.startswith("4b") for point in points),
        "success": len(points) == 13,
        "episode_steps": steps,
    }
    return brief if reason == "service_shutdown" else whole


def episode(number: int, seed: int, sloppiness: float, ending: str) -> dict[str, bytes]:
    """`ending` is whole, crash, shutdown, or inflated for a score with a point too many."""
    log = play(seed, sloppiness)
    earned = score(log)
    steps = {"crash": 330, "shutdown": 720}.get(ending, len(log["time"]) - 1)
    steps = min(steps, earned.get("6_lid_closed_stable", steps))
    earned = {point: step for point, step in earned.items() if step <= steps}
    events: list[dict[str, Any]] = [{"type": "episode_started", "sim_time_s": 0.0}]
    for step in range(1, steps + 1):
        when = {"sim_time_s": round(step * STEP_SECS, 2)}
        values = [*log["gripper"][step, :3].round(2), *[0] * 16]
        events.append({"type": "action", "step": step, "values": values} | when)
        for stage, own in STAGES.items():
            fresh = [point for point in own if earned.get(point) == step]
            events += [{"type": "score_point", "point": point} | when for point in fresh]
            if fresh and all(earned.get(point, step + 1) <= step for point in own):
                events.append({"type": "stage_completed", "stage": stage} | when)

    reason = "terminated" if len(earned) == 13 else "reset"
    manifest = {"status": "complete", "env_id": 0, "episode_id": number, "started_utc": UTC}
    files: dict[str, bytes] = {}
    if ending == "crash":
        events.append(
            {"type": "simulator_error", "error_type": "RuntimeError", "message": "made up"}
        )
        manifest |= {"status": "incomplete", "score": None, "recovery_reason": "simulator_error"}
    else:
        if ending == "shutdown":
            reason, manifest["status"] = "service_shutdown", "interrupted"
            events.append({"type": "episode_interrupted", "reason": reason})
        else:
            events.append({"type": "episode_finished", "reason": reason} | when)
        result = summary(set(earned), steps, reason)
        result["process_score"] += ending == "inflated"
        files = {f"{camera}.mp4": video(log, steps, camera) for camera in CAMERAS}
        files["score.json"] = json.dumps(result, indent=2).encode()
        manifest |= {
            "ended_utc": UTC,
            "step_seconds": STEP_SECS,
            "recorded_steps": steps,
            "events": "events.jsonl",
            "score": "score.json",
            "videos": {name: {"file": f"{name}.mp4", "frames": steps + 1} for name in CAMERAS},
            "video_errors": [],
        }
    files["manifest.json"] = json.dumps(manifest, indent=2).encode()
    files["events.jsonl"] = "".join(json.dumps(it | {"utc": UTC}) + "\n" for it in events).encode()
    print(number, ending, len(earned), max(earned.values()))
    return {f"env_0000/episode_{number:06}/{name}": it for name, it in files.items()}


def run() -> dict[str, bytes]:
    settings = {"created_utc": UTC, "num_envs": 1, "step_seconds": STEP_SECS}
    files = {"run.json": json.dumps(settings).encode()}
    plans = [(0, "whole"), (0.3, "whole"), (0, "crash"), (0, "shutdown"), (0.3, "inflated")]
    for number, (sloppiness, ending) in enumerate(plans):
        files |= episode(number, number, sloppiness, ending)
    return {f"20261201T090000Z_5c819ed000/{name}": it for name, it in files.items()}
