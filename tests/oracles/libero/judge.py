"""LIBERO's own success check, run on a scene that LIBERO did not build.

LIBERO's constructors load its assets, so they are skipped and the few fields that the check reads
are filled in from the MJCF. The parser, the predicates, the sites and the thresholds are LIBERO's.
"""

import tempfile
import xml.etree.ElementTree as ET
from types import SimpleNamespace
from unittest import mock

from libero.libero.envs import TASK_MAPPING
from libero.libero.envs.bddl_utils import robosuite_parse_problem
from libero.libero.envs.objects import articulated_objects, get_object_fn
from robosuite.models.objects import MujocoXMLObject
from robosuite.utils.binding_utils import MjSim

PADS = ["gripper0_finger1_pad_collision", "gripper0_finger2_pad_collision"]


class _Prop(MujocoXMLObject):
    """A free object. LIBERO needs no more of one than its name and geoms."""

    category_name = "prop"
    object_properties = {"vis_site_names": {}}

    def __init__(self, name):
        self._name = name


def _fixture(kind, name):
    def take_name(self, path, name, **_):
        self._name = name

    with (
        mock.patch.object(MujocoXMLObject, "__init__", take_name),
        mock.patch.object(articulated_objects, "get_assets_path", lambda: ""),
    ):
        return get_object_fn(kind)(name=name, joints=None)


def _attach(thing, scene, model):
    """Gives an object the parts that robosuite would have read from its own XML file."""
    body = scene.find(f".//body[@name='{thing.name}_main']")
    thing.worldbody = ET.Element("worldbody")
    ET.SubElement(thing.worldbody, "body").append(body)
    for site in body.iter("site"):
        # LIBERO's site class insists on these, though its check takes poses from MuJoCo.
        site.attrib = {"pos": "0 0 0", "quat": "1 0 0 0"} | site.attrib

    def names(tag):
        return [part.get("name") for part in body.iter(tag)]

    colliders = [n for n in names("geom") if model.geom_group[model.geom_name2id(n)] == 0]
    thing._contact_geoms = [n.removeprefix(thing.naming_prefix) for n in colliders]
    thing._joints = [n.removeprefix(thing.naming_prefix) for n in names("joint")]
    return thing


def _parse(bddl):
    with tempfile.NamedTemporaryFile("w", suffix=".bddl") as file:
        file.write(bddl)
        file.flush()
        return robosuite_parse_problem(file.name)


class Judge:
    def __init__(self, xml, bddl):
        problem = _parse(bddl)
        env = self.env = object.__new__(TASK_MAPPING[problem["problem_name"]])
        env.parsed_problem = problem
        env.sim = MjSim.from_xml_string(xml)
        scene, model = ET.fromstring(xml), env.sim.model
        env.objects_dict = {
            name: _attach(_Prop(name), scene, model)
            for names in problem["objects"].values()
            for name in names
        }
        env.fixtures_dict = {
            name: _attach(_fixture(kind, name), scene, model)
            for kind, names in problem["fixtures"].items()
            for name in names
            if kind != "table"
        }
        env.obj_body_id = {
            name: model.body_name2id(f"{name}_main")
            for name in env.objects_dict | env.fixtures_dict
        }
        env.visualization_sites_list = []
        env._load_sites_in_arena(SimpleNamespace(table_body=[]))
        env._generate_object_state_wrapper()

    def _each(self, states, test):
        results = []
        for state in states:
            self.env.sim.set_state_from_flattened(state)
            self.env.sim.forward()
            results.append(bool(test()))
        return results

    def verdicts(self, states):
        return self._each(states, self.env._check_success)

    def both_pads(self, states):
        """Where robosuite says that the goal's first object is grasped."""
        held = self.env.get_object(self.env.parsed_problem["goal_state"][0][1])
        return self._each(states, lambda: self.env._check_grasp(PADS, held))
