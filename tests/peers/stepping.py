"""Times each environment, and whole duels, from Python. Seeds are fresh, and resets count."""

import concurrent.futures
import resource
import secrets
import tempfile
import time

import gymnasium
import numpy as np

import recount

SECS = 3


def step_us(name, images):
    env = gymnasium.make(f"recount/{name}-v0", images=images)
    env.reset()
    steps, start, actions = 0, time.perf_counter(), []
    while time.perf_counter() - start < SECS:
        if not actions:
            paused = time.perf_counter()
            # The pen copies a demonstration, since random goals would only scribble.
            if name == "Drawing":
                shown = recount.DrawingEnv()
                shown.reset()
                actions = list(shown.prompt()["actions"][::-1])
            else:
                actions = [env.action_space.sample() for _ in range(300)]
            start += time.perf_counter() - paused
            if name != "Real2020":
                env.reset()
        if any(env.step(actions.pop())[2:4]):
            env.reset()
        steps += 1
    return 1e6 * (time.perf_counter() - start) / steps


class Idle:
    def __init__(self, width):
        self.actions = np.zeros((16, width))

    def reset(self, prompt, seed):
        pass

    def predict(self, seen):
        return self.actions


def duel_secs(size):
    names = (f"scripted/{side}@{secrets.token_hex(4)}" for side in ("king", "challenger"))
    entrants = [recount.Entrant(name, Idle(7), Idle(3)) for name in names]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        recount.run_duel(folder, *entrants, size, images=False)
        return time.perf_counter() - start


def with_peak(work, *arguments):
    return work(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def alone(work, *arguments):
    """In a process of its own, so that the peak megabytes are its own too."""
    with concurrent.futures.ProcessPoolExecutor(1) as process:
        return process.submit(with_peak, work, *arguments).result()


if __name__ == "__main__":
    print("\n| Environment | µs a step | Peak memory | With images | Peak memory |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name in ("Drawing", "PickAndPlace", "Chamber", "Real2020"):
        runs = (alone(step_us, name, images) for images in (False, True))
        print(f"| {name} |", *(f"{us:,.0f} | {peak_mb:.0f} MB |" for us, peak_mb in runs))
    print("\n| `run_duel` | Seconds | Peak memory |\n| --- | ---: | ---: |")
    for size in ("smoke", "heavy"):
        print("| {} | {:.1f} | {:.0f} MB |".format(size, *alone(duel_secs, size)))
