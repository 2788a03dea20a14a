import bpy
import numpy as np
import pytest
import scenes
from scenes import PLACEMENTS, cube, local_points, ops, pick, place, plane, refused, set_mode, world_points

NORMAL = np.array([2, 3, 6]) / 7


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("direction", ["NORMAL", "X", "Y", "Z"])
def test_vertices_land_on_the_plane_along_the_direction(direction, placement, mode):
    obj = place(scenes.primitive("ico_sphere"), placement)
    before, point = world_points(obj), np.array(obj.matrix_world.translation)
    plane(point, (2, 3, 6))
    pick(obj, range(20))
    set_mode(mode)
    ops.project(direction=direction, offset=0.25)
    along = NORMAL if direction == "NORMAL" else np.eye(3)["XYZ".index(direction)]
    expected = before - np.outer(((before - point) @ NORMAL - 0.25) / (along @ NORMAL), along)
    if mode == "EDIT":
        expected[20:] = before[20:]
    assert world_points(obj) - point == pytest.approx(expected - point, abs=1e-5)


@pytest.mark.parametrize("count", [30, 2000, 2562])
@pytest.mark.parametrize("placement", ["plain", "mirrored"])
def test_small_and_large_selections_agree_and_renew_the_normals(count, placement):
    obj = place(scenes.primitive("ico_sphere", subdivisions=5), placement)
    expected = world_points(obj)
    expected[:count] -= np.outer(expected[:count] @ NORMAL, NORMAL) / 2
    plane(normal=(2, 3, 6))
    pick(obj, range(count), clicked=False)
    ops.project(factor=0.5)
    assert np.abs(world_points(obj) - expected).max() < 1e-5
    with scenes.as_bmesh(obj) as copy:
        normals = np.array([each.normal for each in (*copy.verts, *copy.faces)])
        copy.normal_update()
        assert np.abs(normals - [each.normal for each in (*copy.verts, *copy.faces)]).max() < 1e-4


@pytest.mark.parametrize("has_faces", [True, False])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_large_selection_with_a_vertex_at_no_place_is_refused(value, has_faces):
    obj = scenes.grid(40) if has_faces else scenes.add(np.random.default_rng(0).random((41**2, 3)).tolist())
    before = local_points(obj).astype(np.float32)
    before[700, 0] = value
    obj.data.attributes["position"].data.foreach_set("vector", before.ravel())  # Setting `co` would clamp infinity.
    plane((0, 0, 3))
    pick(obj, range(41**2), clicked=False)
    with refused("has vertices at NaN"):
        ops.project()
    assert np.array_equal(local_points(obj), before, equal_nan=True)


def test_a_large_selection_moved_far_away_in_edit_mode_keeps_its_precision():
    obj = scenes.grid(40)
    plane((5000, 5000, 1), NORMAL)
    pick(obj, range(41**2), clicked=False)
    bpy.ops.transform.translate(value=(5000, 5000, 0))
    point, before = np.array([5000, 5000, 1]), local_points(obj).astype(float)
    ops.project()
    expected = before - np.outer((before - point) @ NORMAL, NORMAL)
    assert np.abs(local_points(obj) - expected).max() < 0.51 * np.spacing(np.float32(5000))


def test_coordinates_far_from_the_origin_keep_their_precision(mode):
    obj = scenes.add(np.random.default_rng(0).uniform(0, 8, (1100, 3)) + np.array([5000, 9000, 0]))
    before = world_points(obj)
    plane((5000, 9000, 0), (2, 3, 6))
    pick(obj, range(1100))
    set_mode(mode)
    ops.project(direction="Z")
    assert np.array_equal(world_points(obj)[:, :2], before[:, :2])
    assert (world_points(obj) - (5000, 9000, 0)) @ NORMAL == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("side", "heights"), [("ABOVE", {0.5, -1}), ("BELOW", {1, -0.5}), ("BOTH", {0.5, -0.5})])
def test_side_and_factor(side, heights, mode):
    obj = cube()
    plane()
    pick(obj, range(8))
    set_mode(mode)
    ops.project(side=side, factor=0.5)
    assert set(local_points(obj)[:, 2]) == heights


def test_along_edges_a_cone_stays_a_cone():
    obj = scenes.primitive("cone", radius1=2, radius2=1, depth=2)
    plane((0, 0, 0.5), (0.2, 0.1, 1))
    pick(obj, np.flatnonzero(local_points(obj)[:, 2] > 0))
    ops.project(direction="EDGES")
    points = local_points(obj)
    assert np.hypot(*points.T[:2]) == pytest.approx(1.5 - points[:, 2] / 2, abs=1e-5)
    assert points[scenes.selected(obj)] @ (0.2, 0.1, 1) == pytest.approx(0.5, abs=1e-5)


def keyed_cube():
    obj = cube()
    obj.shape_key_add(name="Basis")
    for name, shift in (("Wide", (1, 0, 0)), ("Tall", (0, 0, 2))):
        key = obj.shape_key_add(name=name, from_mix=False)
        key.value = 0
        for point in key.data:
            point.co = np.add(point.co, shift)
    obj.data.shape_keys.key_blocks["Tall"].relative_key = obj.data.shape_keys.key_blocks["Wide"]
    return obj


def key_heights(obj):
    set_mode("OBJECT")
    return [{round(point.co.z, 5) for point in key.data} for key in obj.data.shape_keys.key_blocks]


def test_object_mode_moves_the_basis_and_the_keys_follow():
    obj = keyed_cube()
    obj.active_shape_key_index = 1
    plane()
    ops.project()
    assert key_heights(obj) == [{0}, {0}, {2}]
    assert scenes.shown_points(obj)[:, 2] == pytest.approx(0)


def test_a_large_selection_moves_the_active_key():
    obj = scenes.grid(40)
    obj.shape_key_add()
    obj.shape_key_add().data.foreach_set("co", (local_points(obj) + np.array([0, 0, 1])).ravel())
    obj.active_shape_key_index = 1
    plane((0, 0, 3))
    pick(obj, range(41**2), clicked=False)
    ops.project(factor=0.5)
    ops.select_by_plane(side="ON", distance=1)
    assert len(scenes.selected(obj)) == 41**2
    assert key_heights(obj) == [{0}, {2}]


@pytest.mark.parametrize("side", ["BOTH", "ABOVE"])
@pytest.mark.parametrize(("active", "heights"), [(0, [{-3}, {-3}, {-1}]), (1, [{1, -1}, {-3}, {-1}])])
def test_edit_mode_moves_the_active_key(active, heights, side):
    obj = keyed_cube()
    obj.active_shape_key_index = active
    plane((0, 0, -3))
    pick(obj, range(8))
    ops.project(side=side)
    ops.select_by_plane(side="ON")
    assert len(scenes.selected(obj)) == 8
    assert key_heights(obj) == heights


def test_a_locked_key_is_refused_and_a_showing_one_is_named(said):
    obj = keyed_cube()
    plane()
    obj.data.shape_keys.key_blocks["Wide"].value = 1
    obj.modifiers.new("Round", "SUBSURF")
    ops.project()
    assert 'modifier "Round" and shape key "Wide"' in said()
    obj.data.shape_keys.reference_key.lock_shape = True
    with refused("locked"):
        ops.project()


def test_a_clipping_mirror_keeps_its_seam(mode):
    obj = scenes.add([(0, 0, 1), (1, 0, 2), (1, 1, 3), (0, 1, 2)], [(0, 1, 2, 3)])
    obj.modifiers.new("Mirror", "MIRROR").use_clip = True
    plane(normal=(2, 3, 6))
    pick(obj, range(4))
    set_mode(mode)
    ops.project()
    assert local_points(obj) @ NORMAL == pytest.approx(0, abs=1e-6)
    assert local_points(obj)[[0, 3], 0] == pytest.approx(0, abs=1e-7)


def test_linked_duplicates(mode):
    obj = cube()
    bystander, other = scenes.duplicate(obj), scenes.duplicate(obj, (0, 0, 5), selected=mode == "OBJECT")
    plane()
    pick(obj, range(8))
    set_mode(mode)
    ops.project()
    assert world_points(obj)[:, 2] == pytest.approx(0)
    assert set(world_points(other)[:, 2]) == ({0} if mode == "OBJECT" else {4, 6})
    assert set(world_points(bystander)[:, 2]) == {-1, 1}
    assert obj.mode == mode


def test_what_cannot_be_projected(mode):
    obj = cube()
    plane()
    pick(obj, range(8))
    set_mode(mode)
    with refused("parallel to the plane"):
        ops.project(direction="X")
    with refused("edge"):
        ops.project(direction="EDGES")
    set_mode("EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    with refused("No vertex is selected"):
        ops.project()
