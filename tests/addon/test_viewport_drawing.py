"""The overlay, drawn off screen from straight above. A unit is 100 pixels, and the origin is in the middle."""

import bpy
import gpu
import numpy as np
import pytest
import scenes
from mathutils import Matrix
from scenes import module, ops

pytestmark = pytest.mark.skipif(not hasattr(gpu, "init"), reason="Only Blender 5.2 and later draw without a window")


@pytest.fixture(scope="module", autouse=True)
def graphics():
    gpu.init()


@pytest.fixture(autouse=True)
def viewport(empty_scene):
    with scenes.in_viewport():
        yield


def size():
    return bpy.context.region.width, bpy.context.region.height


def camera():
    (width, height), view = size(), np.eye(4)
    view[2, 3] = -10
    return module("core.viewing.camera").Camera(view, np.diag([200 / width, 200 / height, -0.01, 1]), size())


def drawn():
    """`[y, x]` RGBA from 0 to 1."""
    overlay, (width, height) = module("addon.viewport.overlay"), size()
    bpy.context.view_layer.update()
    screen = gpu.types.GPUOffScreen(width, height)
    with screen.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        buffer = gpu.state.active_framebuffer_get()
        buffer.clear(color=(0, 0, 0, 0), depth=1.0)
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(
            Matrix.Translation((-1, -1, 0)) @ Matrix.Diagonal((2 / width, 2 / height, 1, 1))
        )
        overlay.draw_in_space(bpy.context, camera())
        overlay.draw_on_screen(bpy.context, camera())
        pixels = buffer.read_color(0, 0, width, height, 4, 0, "UBYTE")
    screen.free()
    pixels.dimensions = width * height * 4
    return np.array(pixels).reshape(height, width, 4) / 255


def at(image, x, y):
    return image[int(size()[1] / 2 + 100 * y), int(size()[0] / 2 + 100 * x)]


def theme(path):
    return pytest.approx(bpy.context.preferences.themes[0].path_resolve(path)[:3], abs=0.06)


def test_the_sheet_is_translucent_and_sized_to_the_mesh_and_the_section_is_on_it():
    scenes.cube()
    scenes.plane()
    image = drawn()
    assert at(image, -1, 0.5)[:3] == theme("user_interface.gizmo_primary")
    assert 0 < at(image, -1.1, 0.5)[3] < 0.2
    assert at(image, -1.3, 0.5)[3] == 0


def test_above_and_below_differ_and_follow_the_theme():
    scenes.cube()
    scenes.plane()
    colours = bpy.context.preferences.themes[0].user_interface
    above = at(drawn(), -1.1, 0.5)
    earlier, colours.gizmo_secondary = colours.gizmo_secondary[:], (0, 1, 0)
    try:
        assert (at(drawn(), -1.1, 0.5)[:3] > 0).tolist() == [False, True, False]
    finally:
        colours.gizmo_secondary = earlier
    ops.plane_flip()
    assert at(drawn(), -1.1, 0.5)[:3].argmax() != above[:3].argmax()


def test_each_switch_hides_its_part():
    scenes.cube()
    scenes.plane()
    settings = bpy.context.scene.planewright
    settings.show_plane = False
    image = drawn()
    assert (at(image, -1, 0.5)[3] > 0.9, at(image, -1.1, 0.5)[3]) == (True, 0)
    assert image[:100, -200:, 3].mean() > 0.1, "the figures are in the corner"
    settings.show_section = False
    assert not drawn().any()


def test_the_picks_and_the_vertices_inside_are_marked():
    scenes.grid(4, 4)
    picker = module("addon.viewport.picker").Picker()
    module("addon.viewport.state").pickers[bpy.context.scene.session_uid], picker.is_running = picker, True
    for point in ((-2, -2, 0), (2, -2, 0), (2, 2, 0)):
        picker.taken += filter(None, [picker.hovered])
        picker.follow(bpy.context, camera(), camera().pixel(np.array(point)) + 5)
    image = drawn()
    for point in ((-2, -2), (1, 0)):
        assert at(image, *point)[:3] == theme("view_3d.vertex_select")
    assert at(image, 2, 2)[:3] == theme("user_interface.gizmo_hi")
    assert at(image, -1, 1)[3] == 0


@pytest.mark.parametrize(
    ("tolerance", "texts"),
    [
        (0, ["+1000 mm", "0", "−1000 mm"]),
        (0.002, ["+1000 mm", "±2 mm", "−1000 mm"]),
        (0.25, ["+1000 mm", "+250 mm", "−250 mm", "−1000 mm"]),
    ],
)
def test_the_legend_gives_the_limits_and_the_band_in_scene_units(tolerance, texts):
    scene = bpy.context.scene
    scenes.cube()
    scenes.plane()
    scene.unit_settings.length_unit, scene.planewright.tolerance = "MILLIMETERS", tolerance
    scene.planewright.show_plane = scene.planewright.show_section = False
    ops.deviation_show()
    scale, unit = module("addon.actions.deviation").shown_scale(scene), module("addon.units").scene_unit(scene)
    assert [text for _, text in module("addon.viewport.readout").legend_marks(scale, unit)] == texts
    red, _, blue, _ = drawn().transpose(2, 0, 1)
    assert np.nonzero(blue - red > 0.3)[0].max() < np.nonzero(red - blue > 0.3)[0].min()
