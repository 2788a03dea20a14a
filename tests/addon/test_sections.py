import bpy
import ezdxf
import numpy as np
import pytest
import scenes
import svgelements
from scenes import cube, ops, plane, refused, set_mode


def added():
    return next(obj for obj in scenes.meshes() if obj.name.endswith("Section"))


@pytest.mark.parametrize("location", [(0, 0, 0), (5e5, 5e6, 100)])
def test_a_stack_of_a_cone_is_circles(location, mode):
    cone = scenes.primitive("cone", radius1=2, depth=2, vertices=16, location=location)
    cone.modifiers.new("Triangles", "TRIANGULATE")
    plane(location)
    set_mode(mode)
    ops.section(count=3, spacing=0.5, offset=-0.5)
    x, y, z = (scenes.world_points(added()) - location).T
    assert sorted(set(z.round(6))) == [-0.5, 0, 0.5]
    assert np.hypot(x, y) == pytest.approx(1 - z, abs=1e-6)
    assert (len(z), len(added().data.edges), bpy.context.selected_objects, cone.mode) == (48, 48, [cone], mode)


def test_an_open_sheet_gives_an_open_chain():
    scenes.grid()
    plane((0.5, 0, 0), (1, 0, 0))
    ops.section()
    assert (len(added().data.vertices), len(added().data.edges)) == (11, 10)


def test_sections_that_miss_are_counted(said, tmp_path):
    cube()
    plane()
    ops.section(offset=5)
    assert "Nothing to add" in said()
    assert len(scenes.meshes()) == 1
    ops.section(count=5, spacing=0.4)
    assert "2 of the 5 sections miss" in said()
    with refused("nothing to write"):
        ops.section_export(filepath=str(tmp_path / "a.svg"), offset=5)
    with refused("too many"):
        ops.section(count=2_000_000_000)
    with refused("spacing is zero"):
        ops.section(count=2, spacing=0)


def test_drawings_are_true_to_size(tmp_path):
    units = bpy.context.scene.unit_settings
    obj = cube()
    units.scale_length, units.length_unit = 0.01, "CENTIMETERS"
    obj.scale, obj.name = (-3, 2, 1), "<b>&\\P"
    plane()
    for name in ("a.SVG", "a.dxf"):
        ops.section_export(filepath=str(tmp_path / name), count=2, spacing=0.5)

    drawing = svgelements.SVG.parse(str(tmp_path / "a.SVG"), ppi=25.4)
    boxes = [each.bbox() for each in drawing.elements() if isinstance(each, svgelements.Path)]
    assert [(right - left, bottom - top) for left, top, right, bottom in boxes] == [
        pytest.approx((60, 40), rel=1e-4)
    ] * 2

    document = ezdxf.readfile(tmp_path / "a.dxf")
    outlines = list(document.modelspace())
    assert document.units == ezdxf.units.CM
    assert len({each.dxf.layer for each in outlines}) == 2
    assert np.ptp(outlines[0].get_points("xy"), axis=0) == pytest.approx((6, 4))
