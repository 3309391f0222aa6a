"""Records the examples and fixtures of Recount's own worlds: `python own_worlds.py RECOUNT`."""

import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
Episode = dict[str, Any]


def simulate(*arguments: str) -> dict[str, Episode]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.argv[1], "simulate", *arguments, folder], check=True)
        return {path.stem: load(path) for path in sorted(Path(folder).iterdir())}


def load(path: Path) -> Episode:
    episode = dict(np.load(path))
    return episode | {"meta": json.loads(str(episode["meta"]))}


def save(name: str, episodes: dict[str, Episode]) -> None:
    with zipfile.ZipFile(ROOT / name, "w") as archive:
        for stem, episode in episodes.items():
            npz, meta = io.BytesIO(), episode["meta"] | {"id": stem.split("/")[-1]}
            np.savez_compressed(npz, **episode | {"meta": json.dumps(meta)})
            archive.writestr(zipfile.ZipInfo(f"{stem}.npz"), npz.getvalue())


def thinned(trial: Episode) -> Episode:
    """A row in ten steps. The hashes still cover every step."""
    return {name: it if name in ("meta", "actions") else it[::10] for name, it in trial.items()}


def placements(entrant: str, seed: int, count: int, *more: str) -> dict[str, Episode]:
    arguments = f"pick-and-place --entrant {entrant} --seed {seed} --count {count}"
    episodes = simulate(*arguments.split(), *more)
    return {f"{entrant}/{name}": episode for name, episode in episodes.items()}


def doctored(entrant: str, seed: int, edit: Callable[[Episode], None]) -> Episode:
    (episode,) = placements(entrant, seed, 1).values()
    edit(episode)
    return episode


def change_action(episode: Episode) -> None:
    episode["actions"][20:26, 1] += 0.8


def move_object(episode: Episode) -> None:
    """From state 150 on, the object sits at its destination."""
    states = episode["states"]
    states[150:, 9:11] = states[150:, 16:18]
    states[150:, 11] += 0.01
    episode["meta"]["claimed"]["success"] = True


def ease_start(episode: Episode) -> None:
    episode["meta"]["unit"]["start"]["things"][0]["place_m"][0] -= 0.05


def claim_success(episode: Episode) -> None:
    episode["meta"]["claimed"]["success"] = True


def change_engine(episode: Episode) -> None:
    episode["meta"]["engine"] = "recount-0"


def main() -> None:
    duel = placements("expert", 3, 6) | placements("replay", 3, 6)
    save("public/examples/our-pick-and-place.zip", duel)
    edits = {
        "edited-action": doctored("expert", 10, change_action),
        "edited-state": doctored("replay", 15, move_object),
        "edited-start": doctored("expert", 11, ease_start),
        "edited-claim": doctored("replay", 12, claim_success),
        "other-engine": doctored("expert", 13, change_engine),
    }
    save("public/examples/our-doctored.zip", edits)
    lifts = simulate(*"real-2020 --entrant lifter --type 2.5D --seed 1 --count 3".split())
    lifts = {name: thinned(trial) for name, trial in lifts.items()}
    save("public/examples/our-real-2020.zip", lifts)

    teams = {
        f"{entrant}/{name}": episode
        for entrant in ["expert", "hasty", "clumsy", "stalling"]
        for name, episode in simulate(*f"sea-chamber --entrant {entrant} --count 3".split()).items()
    }
    save("public/examples/our-chamber.zip", teams)

    pushes = simulate(*"real-2020 --objects 3 --count 1".split())
    fixtures = placements("expert", 0, 3, "--demonstrations") | placements("replay", 0, 1)
    fixtures |= {f"pusher/{name}": thinned(trial) for name, trial in pushes.items()}
    fixtures |= {"lifter/trial-001": lifts["trial-001"]}
    fixtures |= {name: teams[name] for name in ["expert/chamber-000", "stalling/chamber-000"]}
    fixtures |= simulate(*"draw-anything --count 2".split())
    engine = pushes["trial-000"]["meta"]["engine"]
    save(f"tests/fixtures/worlds/{engine}.zip", fixtures)


if __name__ == "__main__":
    main()
