import bpy
import bmesh
import numpy as np
import pytest
import scenes
from scenes import PLACEMENTS, at, cube, is_solid, meshes, ops, pick, place, plane, refused, set_mode, volume


def heights(obj):
    points = scenes.world_points(obj)
    return pytest.approx((points[:, 2].min(), points[:, 2].max()), abs=1e-5)


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("fill", ["NGONS", "TRIANGLES"])
def test_a_cut_through_three_vertices_gives_two_solids(placement, fill, mode):
    obj = place(scenes.primitive("torus", major_segments=12, minor_segments=8), placement)
    whole, picked = volume(obj), [0, 26, 61]
    a, b, c = scenes.world_points(obj)[picked]
    pick(obj, picked)
    if mode == "OBJECT":
        ops.plane_add()
    set_mode(mode)
    ops.slice(fill=fill)
    below, above = meshes()
    normal = np.cross(b - a, c - a) / np.linalg.norm(np.cross(b - a, c - a))
    assert (below, below.mode, above.mode) == (obj, mode, "OBJECT")
    assert ((scenes.world_points(below) - a) @ normal).max() < 1e-5
    assert ((scenes.world_points(above) - a) @ normal).min() > -1e-5
    assert all(is_solid(piece) and scenes.is_valid(piece) for piece in meshes())
    assert volume(below) + volume(above) == pytest.approx(whole, rel=1e-5)


@pytest.mark.parametrize(
    ("kind", "spans"),
    [("SPLIT", [(-1, 0.15), (0.35, 1)]), ("KEEP_ABOVE", [(0.35, 1)]), ("KEEP_BELOW", [(-1, 0.15)])],
)
def test_modes_with_an_offset_and_a_gap(kind, spans, mode):
    cube()
    plane()
    set_mode(mode)
    ops.slice(mode=kind, offset=0.25, gap=0.2)
    assert spans == [heights(obj) for obj in meshes()]
    assert all(map(is_solid, meshes()))


@pytest.mark.parametrize("select_mode", ["VERT", "EDGE", "FACE"])
def test_cut_only_selects_the_loop(select_mode):
    obj = cube()
    plane()
    set_mode("EDIT")
    bpy.ops.mesh.select_mode(type=select_mode)
    ops.slice(mode="CUT_ONLY")
    assert scenes.local_points(obj)[scenes.selected(obj), 2].tolist() == [0] * 4
    assert (len(scenes.selected(obj, "edges")), is_solid(obj), volume(obj)) == (4, True, pytest.approx(8))


@pytest.mark.parametrize("kind", ["SPLIT", "KEEP_ABOVE", "KEEP_BELOW", "CUT_ONLY"])
def test_the_same_cut_twice_changes_nothing_and_says_so(kind, mode, said):
    place(scenes.primitive("uv_sphere"), "mirrored")
    plane((3, -2, 5.1), (1, 2, 3))
    set_mode(mode)
    ops.slice(mode=kind)
    before = scenes.snapshot()
    assert "Warning" not in said()
    ops.slice(mode=kind)
    assert "Warning: Nothing to cut" in said()
    assert scenes.snapshot() == before


def test_keeping_nothing_is_refused(mode):
    obj = cube()
    plane((0, 0, 5))
    set_mode(mode)
    with refused("keep nothing"):
        ops.slice(mode="KEEP_ABOVE")
    pick(obj, at(obj, (-1, -1, 1), (1, -1, 1), (1, 1, 1)))
    with refused("keep nothing"):
        ops.slice(mode="KEEP_ABOVE")


def test_several_objects_stay_in_edit_mode():
    objects = [cube(), cube(location=(5, 0, 0)), cube(location=(0, 0, 9))]
    plane()
    set_mode("EDIT")
    ops.slice()
    ops.slice(offset=-0.5)
    assert set(bpy.context.objects_in_mode) == set(objects)
    assert sorted(round(volume(obj), 4) for obj in meshes()) == [2, 2, 2, 2, 4, 4, 8]


def test_a_wide_hole_is_left_open_and_selected(said):
    obj = cube()
    plane()
    pick(obj, np.flatnonzero(scenes.local_points(obj)[:, 0] > 0))
    bpy.ops.mesh.delete(type="ONLY_FACE")
    ops.slice(mode="KEEP_BELOW")
    assert "Left 1 rim open" in said()
    assert len(scenes.selected(obj, "edges")) == 3


def test_hidden_faces_stay_in_edit_mode(said):
    obj = cube()
    plane()
    set_mode("EDIT")
    next(face for face in bmesh.from_edit_mesh(obj.data).faces if face.normal.x > 0.5).hide_set(True)
    ops.slice()
    assert "open" in said()
    with scenes.as_bmesh(obj) as copy:
        assert [face.calc_area() for face in copy.faces if face.hide] == [pytest.approx(4)]
        assert not any(vertex.hide for face in copy.faces if not face.hide for vertex in face.verts)
    assert all(map(scenes.is_valid, meshes()))


def test_object_mode_ignores_hiding_and_keeps_it():
    obj = cube()
    plane()
    pick(obj, at(obj, (1, 1, 1)))
    bpy.ops.mesh.hide()
    set_mode("OBJECT")
    ops.slice()
    assert all(map(is_solid, meshes()))
    assert [sum(face.hide for face in piece.data.polygons) for piece in meshes()] == [2, 3]


@pytest.mark.parametrize("within", ["SELECTION", "TRIANGLE"])
def test_a_bounded_cut_takes_one_leg(within, mode):
    obj = cube()
    set_mode("EDIT")
    bpy.ops.mesh.primitive_cube_add(location=(5, 0, 0))
    pick(obj, at(obj, (4, -1, 1), (6, -1, 1), (6, 1, 1)))
    ops.plane_add(offset=-0.5)
    set_mode(mode)
    ops.slice(within=within)
    assert [volume(piece) for piece in meshes()] == pytest.approx([14, 2])


def test_the_new_piece_is_like_its_source():
    obj = place(cube(), "sheared")
    collection = bpy.data.collections.new("Parts")
    bpy.context.scene.collection.children.link(collection)
    collection.objects.link(obj)
    obj["part number"], obj.data["stock"] = 7, "oak"
    obj.modifiers.new("Edges", "BEVEL").width = 0.25
    data = obj.data
    plane(obj.matrix_world.translation)
    ops.slice()
    _, piece = meshes()
    assert piece.name.startswith(obj.name)
    assert (piece.parent, set(piece.users_collection)) == (obj.parent, set(obj.users_collection))
    assert (piece["part number"], piece.data["stock"], piece.modifiers["Edges"].width) == (7, "oak", 0.25)
    assert obj.data == data
    assert len(bpy.data.meshes) == 2


def test_linked_duplicates(mode):
    obj = cube()
    bystander, other = scenes.duplicate(obj), scenes.duplicate(obj, (0, 0, 0.5), selected=mode == "OBJECT")
    plane()
    set_mode(mode)
    ops.slice(mode="KEEP_BELOW")
    assert [volume(each) for each in (obj, other, bystander)] == pytest.approx([4, 2 if mode == "OBJECT" else 8, 8])


def test_apply_modifiers_cuts_what_is_shown(mode, said):
    obj = cube(location=(2, 0, 0))
    bpy.ops.object.transform_apply()
    obj.shape_key_add()
    obj.modifiers.new("Mirror", "MIRROR")
    obj.modifiers.new("Off", "BEVEL").show_viewport = False
    obj.vertex_groups.new(name="All").add(range(8), 0.5, "REPLACE")
    plane()
    set_mode(mode)
    ops.slice(apply_modifiers=True)
    assert "Warning" not in said()
    set_mode("OBJECT")
    for piece in meshes():
        assert (volume(piece), piece.modifiers.keys()) == (pytest.approx(8), ["Off"])
        assert [piece.vertex_groups["All"].weight(index) for index in range(16)] == [0.5] * 16
    assert len(bpy.data.meshes) == 2


def test_multires_is_refused_by_name():
    obj = cube()
    obj.modifiers.new("Sculpted", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Sculpted")
    plane((0, 0, 0.1))
    with refused('Multires modifier "Sculpted"'):
        ops.slice()
    obj.modifiers["Sculpted"].show_viewport = False
    with refused('Multires modifier "Sculpted"'):
        ops.slice(apply_modifiers=True)
    obj.modifiers["Sculpted"].show_viewport = True
    ops.slice(apply_modifiers=True)
    assert all(map(is_solid, meshes()))


@pytest.mark.parametrize("placement", PLACEMENTS[:-1])
def test_pieces_can_be_laid_on_their_cuts(placement, mode):
    obj = place(scenes.primitive("ico_sphere"), placement)
    whole = volume(obj)
    plane(obj.matrix_world.translation, (1, 2, 3))
    set_mode(mode)
    ops.slice(lay_flat=True, gap=0.1)
    set_mode("OBJECT")
    for piece in meshes():
        points, caps = scenes.world_points(piece), piece.data.attributes["planewright_cap"].data
        on_cap = [index for face in piece.data.polygons if caps[face.index].value for index in face.vertices]
        assert points[on_cap, 2] == pytest.approx(0, abs=1e-5)
        assert points[:, 2].min() > -1e-5
    first, second = map(scenes.world_points, meshes())
    assert first[:, 0].max() < second[:, 0].min()
    assert 0.75 * whole < sum(map(volume, meshes())) < whole


def test_points_wires_and_empty_meshes(mode):
    scenes.add([], name="A")
    cloud = scenes.add([(0, 0, -1), (0, 0, 1), (1, 0, 1), (2, 0, -1)], edges=[(0, 1)], name="B")
    cloud.vertex_groups.new().add([0, 1, 2], 1, "REPLACE")
    plane()
    set_mode(mode)
    ops.slice()
    assert [sorted(scenes.local_points(obj)[:, 2]) for obj in meshes()] == [[], [-1, -1, 0], [0, 1, 1]]
    assert all(map(scenes.is_valid, meshes()))


def test_a_mesh_that_is_the_plane_is_not_cut_by_itself():
    obj, cutter = cube(), scenes.grid()
    bpy.context.scene.planewright.plane = cutter
    ops.slice(mode="KEEP_ABOVE", offset=0.5)
    assert (volume(obj), len(cutter.data.vertices)) == (pytest.approx(2), 121)


def test_applying_keeps_what_does_not_shape_the_mesh():
    obj, child = cube(), scenes.empty("Child")
    child.parent, child.parent_type, child.parent_vertices = obj, "VERTEX", at(obj, (1, 1, 1)) * 3
    obj.data["stock"] = "oak"
    for kind in ("TRIANGULATE", "COLLISION", "PARTICLE_SYSTEM"):
        obj.modifiers.new(kind, kind)
    plane()
    ops.slice(apply_modifiers=True)
    for piece in meshes():
        assert ([each.type for each in piece.modifiers], piece.data["stock"]) == (
            ["COLLISION", "PARTICLE_SYSTEM"],
            "oak",
        )
    assert child.matrix_world.translation[:] == (1, 1, 1)


@pytest.mark.parametrize("own", ["Arch", "Wall"])
def test_other_meshes_keep_their_names(own, mode):
    others = {name: bpy.data.meshes.new(name) for name in ("Scratch", "Scratch.001")}
    cube().data.name = own
    plane()
    set_mode(mode)
    ops.slice()
    assert [data.name for data in others.values()] == list(others)
    assert (meshes()[0].data.name, len(bpy.data.meshes)) == (own, 4)


def test_a_gap_wider_than_the_mesh():
    cube()
    plane()
    with refused("gap is wider"):
        ops.slice(gap=5)


def test_a_hidden_face_beyond_the_plane_is_counted(said):
    obj = cube()
    plane()
    set_mode("EDIT")
    next(face for face in bmesh.from_edit_mesh(obj.data).faces if face.normal.z > 0.5).hide_set(True)
    ops.slice()
    assert "Left 1 hidden face above the plane" in said()


@pytest.mark.parametrize("kind", ["SPLIT", "KEEP_ABOVE", "KEEP_BELOW"])
def test_a_solid_that_passes_through_itself_is_cut_only_once(kind):
    scenes.primitive("monkey").modifiers.new("Shell", "SOLIDIFY").thickness = 0.03
    plane((0, 0, 0.3))
    ops.slice(mode=kind, fill="TRIANGLES", apply_modifiers=True)
    before = scenes.snapshot()
    ops.slice(mode=kind, fill="TRIANGLES")
    assert scenes.snapshot() == before


def test_the_ends_of_a_long_tube_are_not_taken_for_small_holes(said):
    scenes.primitive("cylinder", depth=20, end_fill_type="NOTHING")
    plane(normal=(1, 0.3, 0))
    ops.slice()
    assert "Left 1 rim open" in said()
    assert not any("planewright_cap" in piece.data.attributes for piece in meshes())


def test_an_island_in_a_cavity_goes_with_the_piece_round_it():
    obj = cube(scale=(1, 1, 3))
    set_mode("EDIT")
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 2))
    bpy.ops.mesh.flip_normals()
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, 2))
    plane()
    pick(obj, range(8))
    ops.slice(within="SELECTION")
    assert [volume(piece) for piece in meshes()] == pytest.approx([12, 11.125])
