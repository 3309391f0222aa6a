"""Compares MJCF text with a live MuJoCo model."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np

#: MuJoCo saves six significant digits.
_TOLERANCE = 2e-5
#: The attributes that determine poses and contacts, by element, with MuJoCo's defaults.
_DEFAULTS = {
    "body": {"pos": "0 0 0", "quat": "1 0 0 0"},
    "joint": {"pos": "0 0 0", "axis": "0 0 1"},
    "geom": {"pos": "0 0 0", "quat": "1 0 0 0", "size": ""},
    "site": {"pos": "0 0 0", "quat": "1 0 0 0", "size": ""},
}


def _iterate_elements(body: ElementTree.Element, tag: str) -> Iterator[ElementTree.Element]:
    """Yields the elements in MuJoCo's id order: a body's own, then those of its descendants."""
    if tag == "body":
        yield body
    else:
        yield from (child for child in body if child.tag.removeprefix("free") == tag)
    for child in body.findall("body"):
        yield from _iterate_elements(child, tag)


def find_mismatch(xml: str, model: Any) -> str | None:
    """Describes the first difference between MuJoCo's saved `xml` and robosuite's `model`."""
    world = ElementTree.fromstring(xml).find("worldbody")
    if world is None:
        return "the XML has no worldbody"
    for tag, defaults in _DEFAULTS.items():
        prefix = "jnt" if tag == "joint" else tag
        elements, count = list(_iterate_elements(world, tag)), getattr(model, f"n{prefix}")
        if len(elements) != count:
            return f"the XML has {len(elements)} {tag} elements; the model has {count}"
        for index, element in enumerate(elements):
            name = getattr(model, f"{tag}_id2name")(index)
            if element is not world and element.get("name") != (name or None):
                return f"{tag} {index} is {element.get('name')} in the XML and {name} in the model"
            # The compiler moves a mesh geom to the mesh's inertial frame.
            if "mesh" in element.attrib:
                continue
            for attribute, default in defaults.items():
                saved = np.array(element.get(attribute, default).split(), float)
                live = getattr(model, f"{prefix}_{attribute}")[index][: len(saved)]
                if not np.allclose(saved, live, rtol=_TOLERANCE, atol=_TOLERANCE):
                    return (
                        f"{tag} {name} has {attribute} {saved} in the XML and {live} in the model"
                    )
    return None
