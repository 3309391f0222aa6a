"""Writes the sample competition, and the scores and orders that are right for it."""

from collections.abc import Iterator
from functools import cache

import encode
from entrants import RUNS, Run
from standings import standings
from trial import STEPS, Script, Trial, simulate
from upstream import FIXTURES, GOALS, ROOT, BasePolicy, EvaluationService, load_goals

CRASH_STEP = 640


@cache
def four_trials(mode: str, objects: int, script: Script) -> list[Trial]:
    return [simulate(goal, mode, script) for goal in load_goals(objects=objects)]


def evaluator_results(trials: list[Trial]) -> tuple[dict[str, float], dict[str, list[float]]]:
    service = EvaluationService(BasePolicy, visualize=False, goals_dataset_path=GOALS)
    for trial in trials:
        service.add_scores(trial.challenge, trial.score)
    return service.build_score_object(), service.scores


def declaration(run: Run, number: int) -> dict[str, object]:
    # The hours and the learning steps are made up: a script learns nothing.
    learning = {"intrinsic_steps": 15_000_000, "intrinsic_hours": 20.0 + 1.5 * number}
    return {
        "benchmark": "real_2020",
        "entrant": run.entrant,
        "round": run.round,
        "submission": run.submission or 1,
        "status": "scored",
        "control_mode": run.mode,
        "objects": run.objects,
        "trial_steps": STEPS,
        **(learning if run.round == "final" else {}),
        "extrinsic_hours": 1.0 + number % 7 / 2,
        "open_source": True,
        **run.declares,
    }


def trial_records(trials: list[Trial]) -> Iterator[dict[str, object]]:
    for n, trial in enumerate(trials, 1):
        record = {"type": trial.challenge, "score": trial.score, "resets": trial.resets}
        yield {"file": f"trial-{n}.npz", **record}


def write() -> None:
    files, runs, scored = {GOALS.name: GOALS.read_bytes()}, {}, []
    for number, run in enumerate(RUNS):
        files[f"{run.folder}/run.json"] = encode.json_text(declaration(run, number))
        if run.declares.get("status") == "crashed":
            cut = simulate(load_goals(objects=run.objects)[0], run.mode, run.script, CRASH_STEP)
            files[f"{run.folder}/trial-1.npz"] = encode.npz(cut)
            record = {**next(trial_records([cut])), "score": None, "steps": CRASH_STEP}
            runs[run.folder] = {"trials": [record], "result": None}
            continue
        trials = four_trials(run.mode, run.objects, run.script)
        for n, trial in enumerate(trials, 1):
            files[f"{run.folder}/trial-{n}.npz"] = encode.npz(trial)
        result, scores = evaluator_results(trials)
        name = f"R{101 + number}-{result['score_total']:.3f}.npy"
        files[f"{run.folder}/{name}"] = encode.result_npy(result, scores)
        runs[run.folder] = {"trials": list(trial_records(trials)), "result": result}
        scored.append((run, result["score_total"]))
    encode.write_zip(ROOT / "public/examples/real-2020-board.zip", files)
    (FIXTURES / "board.json").write_bytes(encode.json_text({"runs": runs, **standings(scored)}))
