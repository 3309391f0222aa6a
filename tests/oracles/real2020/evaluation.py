"""Puts one controller through the official evaluator from start to end."""

import encode
from lifter import Lifter
from trial import Recorder, Trial
from upstream import FIXTURES, GOALS, BasePolicy, EvaluationService

FOLDER = FIXTURES / "evaluator"
MODE = "cartesian"


def write() -> None:
    trials: list[Trial] = []

    class Policy(BasePolicy):
        def start_extrinsic_trial(self) -> None:
            self.recorder = Recorder(service.env, MODE, Lifter(rounds=1))

        def step(self, *_: object) -> dict[str, object]:
            return self.recorder.next_action()

        def end_extrinsic_trial(self, *_: object) -> None:
            trials.append(self.recorder.finish())

    service = EvaluationService(
        Policy,
        environment="R2",
        action_type=MODE,
        n_objects=3,
        intrinsic_timesteps=0,
        extrinsic_trials=4,
        visualize=False,
        goals_dataset_path=GOALS,
    )
    service.run_intrinsic_phase()
    service.run_extrinsic_phase()
    service.env.close()

    FOLDER.mkdir(exist_ok=True)
    result = encode.result_npy(service.build_score_object(), service.scores)
    (FOLDER / "result-numpy1.npy").write_bytes(result)
    (FOLDER / "state.json").write_bytes(encode.json_text(service.evaluation_state))
    for n, trial in enumerate(trials, 1):
        (FOLDER / f"trial-{n}.npz").write_bytes(encode.npz(trial))
