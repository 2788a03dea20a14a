import subprocess
import sys
from pathlib import Path

import bpy
import pytest
import scenes
from scenes import MODULE, ops

# The first value of each enum is its default.
INTERFACE = {
    "plane_add": {
        "source": ["SELECTION", "CURSOR", "VIEW", "POINT_NORMAL"],
        "fit": ["LEAST_SQUARES", "ROBUST", "MINIMUM_ZONE"],
    },
    "select_in_triangle": {
        "triangle": ["AUTO", "SELECTION", "PLANE"],
        "direction": ["NORMAL", "VIEW"],
        "mode": ["SET", "ADD", "SUB", "AND"],
    },
    "select_by_plane": {"side": ["ABOVE", "BELOW", "ON"]},
    "project": {"direction": ["NORMAL", "X", "Y", "Z", "VIEW", "EDGES"], "side": ["BOTH", "ABOVE", "BELOW"]},
    "slice": {
        "mode": ["SPLIT", "KEEP_ABOVE", "KEEP_BELOW", "CUT_ONLY"],
        "fill": ["NGONS", "TRIANGLES"],
        "within": ["ALL", "SELECTION", "TRIANGLE"],
    },
}


@pytest.mark.parametrize("name", INTERFACE)
def test_the_public_enums(name):
    properties = getattr(ops, name).get_rna_type().properties
    for option, values in INTERFACE[name].items():
        assert (properties[option].enum_items.keys(), properties[option].default) == (values, values[0])


def test_everything_has_a_tooltip():
    for name in dir(ops):
        described = getattr(ops, name).get_rna_type()
        assert described.description, name
        for each in described.properties:
            assert each.description or each.is_hidden or each.identifier == "rna_type", (name, each.identifier)


def test_disabling_leaves_nothing_behind():
    scenes.cube()
    scenes.plane()
    ops.measure()
    bpy.ops.preferences.addon_disable(module=MODULE)
    try:
        lists = [each for each in bpy.app.handlers if isinstance(each, list)]
        assert not [handler for each in lists for handler in each if MODULE in handler.__module__]
        assert not [name for name in dir(bpy.types) if name.startswith("PLANEWRIGHT")]
        assert not hasattr(bpy.types.Scene, "planewright")
        assert scenes.module("addon.actions.measure").latest(bpy.context.scene) is None
    finally:
        bpy.ops.preferences.addon_enable(module=MODULE)
    assert scenes.report()["objects"][0]["volume_above"] == pytest.approx(4)


def test_enabling_loads_no_geometry():
    script = (
        "import sys; from tools.installed import MODULE, install; install(); "
        "print('loaded:', [name for name in sys.modules if name.startswith(MODULE + '.core')])"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, check=True)
    assert b"loaded: []" in run.stdout
