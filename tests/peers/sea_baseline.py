"""`python sea_baseline.py logs|run FOLDER` writes 20 long records there, and times Python on them.

It prints their steps and its seconds. It scores logs, and only parses a run's events.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "oracles/sea"))
import scorer  # noqa: E402

EPISODES = 20


def logs(folder: Path) -> tuple[int, float]:
    """Each script is slowed to about 7,000 steps, as long as a demonstration."""
    for seed in np.random.default_rng().integers(1 << 30, size=EPISODES):
        log = scorer.play(seed, 0.1, speed=0.1)
        meta = json.dumps({"benchmark": "sea_chamber"})
        np.savez_compressed(folder / f"log-{seed}", meta=meta, **log)
    start, steps = time.process_time(), 0
    for path in folder.iterdir():
        log = dict(np.load(path))
        scorer.score(log)
        steps += len(log["time"])
    return steps, time.process_time() - start


def run(folder: Path) -> tuple[int, float]:
    """Each episode runs out its 900 s."""
    steps, values = 45_000, np.random.default_rng().normal(size=(100, 19)).tolist()
    actions = [
        {"type": "action", "step": step, "sim_time_s": step / 50, "values": values[step % 100]}
        for step in range(1, steps + 1)
    ]
    ending = {"type": "episode_finished", "reason": "truncated", "sim_time_s": 900.0}
    text = "".join(json.dumps(event) + "\n" for event in [*actions, ending])
    for number in range(EPISODES):
        episode = folder / f"env_0000/episode_{number:06}"
        episode.mkdir(parents=True)
        (episode / "events.jsonl").write_text(text)
    start = time.process_time()
    for path in folder.rglob("events.jsonl"):
        with path.open() as file:
            for line in file:
                json.loads(line)
    return steps * EPISODES, time.process_time() - start


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    print(json.dumps({"logs": logs, "run": run}[sys.argv[1]](Path(sys.argv[2]))))
