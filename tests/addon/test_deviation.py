import bpy
import numpy as np
import pytest
import scenes
from scenes import ops, plane, set_mode


def shading():
    space = next(area.spaces.active for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    return space.shading


@pytest.mark.parametrize("own_colours", [0, 2])
def test_the_map_comes_and_goes(own_colours, mode):
    obj = scenes.place(scenes.primitive("uv_sphere"), "mirrored")
    bystander = scenes.duplicate(obj)
    names = [obj.data.color_attributes.new(f"Paint {i}", "BYTE_COLOR", "CORNER").name for i in range(own_colours)]
    if names:
        obj.data.attributes.default_color_name, obj.data.attributes.active_color_name = names
    plane((0, 0, 5))
    shading().type, shading().color_type = "WIREFRAME", "RANDOM"
    bpy.context.scene.planewright.tolerance = 0.5
    set_mode(mode)
    ops.deviation_show()
    ops.deviation_show()
    assert (shading().type, shading().color_type, obj.mode) == ("SOLID", "VERTEX", mode)
    assert scenes.module("addon.actions.deviation").is_current(bpy.context)

    with scenes.object_mode():
        heights = scenes.world_points(obj)[:, 2] - 5
        assert [each.value for each in obj.data.attributes["planewright_distance"].data] == pytest.approx(
            heights, abs=1e-6
        )
        red, _, blue, _ = np.array([each.color for each in obj.data.color_attributes.active_color.data]).T
        assert np.array_equal(np.sign(red - blue), np.sign(heights) * (np.abs(heights) > 0.5))
    assert bystander.data.color_attributes.keys() == names

    ops.deviation_hide()
    assert (shading().type, shading().color_type, obj.mode) == ("WIREFRAME", "RANDOM", mode)
    assert obj.data.color_attributes.keys() == names
    assert [obj.data.attributes.default_color_name, obj.data.attributes.active_color_name] == (names or ["", ""])
    assert "planewright_distance" in obj.data.attributes


def test_undo_restores_the_shading():
    scenes.cube()
    plane()
    bpy.ops.ed.undo_push()
    ops.deviation_show("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert shading().color_type == "MATERIAL"
    bpy.ops.ed.redo()
    assert shading().color_type == "VERTEX"
