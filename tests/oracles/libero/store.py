"""Writes demos in LIBERO's HDF5 layout."""

import json
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[3]
ENV_NAME = "Libero_Tabletop_Manipulation"


def _storage(name, values):
    if name.endswith("_rgb"):
        return {"chunks": (1, *values.shape[1:]), "compression": "gzip", "compression_opts": 9}
    return {}


def write(path, language, bddl, demos):
    """`demos` holds pairs of MJCF text and datasets. `bddl` may be None, as in official files."""
    task = f"recount/{language.replace(' ', '_')}.bddl"
    problem = {"problem_name": ENV_NAME.lower()}
    with h5py.File(ROOT / path, "w") as file:
        data = file.create_group("data")
        data.attrs.update(
            bddl_file_name=task,
            entrant="scripted",
            env_name=ENV_NAME,
            env_args=json.dumps(
                problem
                | {
                    "env_name": ENV_NAME,
                    "bddl_file": task,
                    "env_kwargs": {"robots": ["Panda"], "control_freq": 20},
                }
            ),
            macros_image_convention="opengl",
            problem_info=json.dumps(
                problem | {"domain_name": "robosuite", "language_instruction": language}
            ),
            num_demos=len(demos),
            total=sum(len(datasets["states"]) for _, datasets in demos),
        )
        if bddl:
            data.attrs["bddl_file_content"] = bddl
        for number, (xml, datasets) in enumerate(demos):
            demo, states = data.create_group(f"demo_{number}"), datasets["states"]
            demo.attrs.update(model_file=xml, num_samples=len(states), init_state=states[0])
            for name, values in datasets.items():
                demo.create_dataset(name, data=values, **_storage(name, values))
