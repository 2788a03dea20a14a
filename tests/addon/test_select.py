import bpy
import bmesh
import numpy as np
import pytest
import scenes
from mathutils import Quaternion
from scenes import PLACEMENTS, at, cube, grid, local_points, ops, pick, place, plane, refused, selected, set_mode

CORNERS = [(-4, -4, 0), (4, -4, 0), (-4, 4, 0)]


def inside(points):
    x, y, _ = np.round(points).T
    return (x >= -4) & (y >= -4) & (x + y <= 0)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_the_triangle_takes_its_edges_and_corners(placement, mode):
    obj = place(grid(), placement)
    pick(obj, at(obj, *CORNERS))
    set_mode(mode)
    ops.select_in_triangle()
    assert selected(obj) == np.flatnonzero(inside(local_points(obj))).tolist()
    assert len(selected(obj, "faces")) == 28


@pytest.mark.parametrize("select_mode", ["VERT", "EDGE", "FACE"])
@pytest.mark.parametrize("combine", ["SET", "ADD", "SUB", "AND"])
def test_every_select_mode_combines_whole_elements(select_mode, combine, mode):
    obj = grid()
    pick(obj, at(obj, *CORNERS))
    ops.plane_add()
    points = local_points(obj)
    pick(obj, np.flatnonzero(points[:, 0] < -1.5))
    bpy.ops.mesh.select_mode(type=select_mode)
    kind = f"{select_mode.lower()}s"
    old, within = set(selected(obj, kind)), inside(points)
    with scenes.as_bmesh(obj) as copy:
        spans = [[v.index for v in getattr(each, "verts", [each])] for each in getattr(copy, kind)]
    new = {index for index, span in enumerate(spans) if within[span].all()}
    set_mode(mode)
    ops.select_in_triangle(mode=combine)
    expected = {"SET": new, "ADD": old | new, "SUB": old - new, "AND": old & new}[combine]
    assert set(selected(obj, kind)) == expected
    assert set(selected(obj)) == {vertex for index in expected for vertex in spans[index]}


def test_depth_and_front_only_limit_the_prism():
    obj = scenes.primitive("uv_sphere")
    points = local_points(obj)
    ring = np.flatnonzero(np.isclose(points[:, 2], np.cos(np.pi / 4), atol=1e-4))
    picked = ring[np.argsort(np.arctan2(points[ring, 1], points[ring, 0]))][[22, 11, 0]]

    def heights(**options):
        pick(obj, picked)
        ops.select_in_triangle(**options)
        return points[selected(obj), 2]

    through = heights()
    assert (through > 0).sum() == (through < 0).sum() > 3
    assert sorted(heights(front_only=True)) == sorted(through[through > 0])
    assert sorted(heights(use_depth=True, depth=0.25)) == sorted(through[np.abs(through - 0.7071) < 0.25])


@pytest.mark.parametrize(("perspective", "count"), [("ORTHO", 4), ("PERSP", 5)])
def test_the_view_direction_selects_what_the_triangle_covers(perspective, count):
    obj = scenes.add([(-1, -1, 0), (1, -1, 1), (0, 1, 0), (0, 0, -10), (0, 1.5, -10), (0, 3, -10)])
    pick(obj, range(3))
    with scenes.in_viewport() as view:
        view.view_perspective, view.view_rotation = perspective, Quaternion()
        view.view_location, view.view_distance = (0, 0, 0), 10
        ops.select_in_triangle(direction="VIEW")
    assert selected(obj) == list(range(count))


def test_hidden_vertices_and_other_objects():
    below, above = grid(), grid()
    below.location.z = -3
    pick(above, at(above, (-3, -3, 0)))
    bpy.ops.mesh.hide()
    pick(above, at(above, *CORNERS))
    ops.select_in_triangle()
    assert (len(selected(above)), len(selected(below))) == (44, 45)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_the_sides_of_a_plane_partition_the_mesh(placement, mode):
    obj = place(cube(), placement)
    pick(obj, at(obj, (-1, -1, -1), (1, 1, -1), (1, 1, 1)))
    ops.plane_add()
    set_mode(mode)
    found = {}
    for side in ("ABOVE", "ON", "BELOW"):
        ops.select_by_plane(side=side)
        found[side] = selected(obj)
    assert found["ON"] == np.flatnonzero(local_points(obj) @ (1, -1, 0) == 0).tolist()
    assert sorted([*found["ABOVE"], *found["ON"], *found["BELOW"]]) == list(range(8))


def test_a_slab_is_in_world_units():
    obj = grid()
    obj.scale.x = 10
    plane(normal=(1, 0, 0))
    set_mode("EDIT")
    ops.select_by_plane(side="ON", distance=10)
    assert len(selected(obj)) == 33
    assert all(element.select for element in bmesh.from_edit_mesh(obj.data).select_history)


def test_the_extreme_vertices(mode):
    low, high = cube(), cube(location=(9, 9, 9))
    plane(normal=(1, 2, 3))
    set_mode(mode)
    ops.select_extreme(side="HIGHEST")
    assert (selected(low), selected(high)) == ([], at(high, (1, 1, 1)))
    ops.select_extreme(side="LOWEST")
    assert (selected(low), selected(high)) == (at(low, (-1, -1, -1)), [])


def test_a_triangle_needs_three_vertices_out_of_line():
    obj = grid()
    pick(obj, range(4))
    with refused("exactly three"):
        ops.select_in_triangle(triangle="SELECTION")
    pick(obj, range(3))
    with refused("collinear"):
        ops.select_in_triangle()


def test_the_selection_is_read_afresh_while_a_modifier_elsewhere_uses_the_mesh():
    user, obj = cube(), grid()
    user.modifiers.new("Wrap", "SHRINKWRAP").target = obj
    user.select_set(False)
    pick(obj, range(5))
    bpy.context.view_layer.update()
    bpy.ops.mesh.select_all(action="INVERT")
    plane()
    assert scenes.report(within="SELECTION")["objects"][0]["vertices"] == 116
