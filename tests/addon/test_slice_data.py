"""What a mesh carries besides its shape must come through a cut, in both pieces."""

import bpy
import numpy as np
import pytest
import scenes
from scenes import cube, local_points, meshes, ops, plane, set_mode

FLOATS = {"FLOAT": ("value", 1), "FLOAT2": ("vector", 2), "FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4)}
WHOLE = {"INT": ("value", 1), "INT8": ("value", 1), "BOOLEAN": ("value", 1), "INT32_2D": ("value", 2)}
MIX = np.array([[0.1, 0.2, 0.3, 0.05], [-0.2, 0.1, 0.1, 0.1], [0.15, -0.1, 0.05, 0.2]])
NORMAL = np.array([1.0, 2.0, 5.0])


def cut(mode="OBJECT", **options):
    plane((0, 0, 0.2), NORMAL)
    set_mode(mode)
    ops.slice(**options)
    set_mode("OBJECT")
    assert len(meshes()) == 2
    assert all(map(scenes.is_valid, meshes()))
    return meshes()


def values(data, name, field="value"):
    return np.array([np.array(getattr(item, field)) for item in data.attributes[name].data])


def ramp(points, width=1):
    """Linear in the position, so that the right value at a new point is known."""
    return (points @ MIX[:, :width] + 0.5).squeeze()


def places(data, domain):
    points = np.array([vertex.co for vertex in data.vertices])
    return points if domain == "POINT" else points[[corner.vertex_index for corner in data.loops]]


def cap_corners(data):
    return values(data, "planewright_cap").repeat([face.loop_total for face in data.polygons])


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
@pytest.mark.parametrize("gap", [0, 0.2])
def test_floats_are_interpolated(domain, gap, mode):
    data = cube().data
    for kind, (field, width) in FLOATS.items():
        data.attributes.new(kind, kind, domain).data.foreach_set(field, ramp(places(data, domain), width).ravel())
    colours = data.attributes.new("bytes", "BYTE_COLOR", domain)
    colours.data.foreach_set("color_srgb", ramp(places(data, domain) / 2, 4).ravel())
    for piece in cut(mode, gap=gap):
        points = places(piece.data, domain)
        walls = ~cap_corners(piece.data) if domain == "CORNER" else slice(None)
        for kind, (field, width) in FLOATS.items():
            assert values(piece.data, kind, field)[walls] == pytest.approx(ramp(points, width)[walls], abs=1e-6)
        assert values(piece.data, "bytes", "color_srgb") == pytest.approx(ramp(points / 2, 4), abs=1.1 / 255)


@pytest.mark.parametrize("domain", ["POINT", "EDGE", "FACE", "CORNER"])
def test_whole_numbers_and_text_are_never_blended(domain, mode):
    data = cube().data
    for kind, (field, width) in WHOLE.items():
        items = data.attributes.new(kind, kind, domain).data
        numbers = (np.arange(len(items)) % 2 * 100).repeat(width)
        items.foreach_set(field, (numbers > 0 if kind == "BOOLEAN" else numbers).tolist())
    for index, item in enumerate(data.attributes.new("text", "STRING", domain).data):
        item.value = b"odd" if index % 2 else b""
    for piece in cut(mode):
        odd = values(piece.data, "INT") == 100
        assert 0 < odd.sum() < len(odd)
        for kind in WHOLE:
            found = values(piece.data, kind).reshape(len(odd), -1)
            assert (found == odd[:, None] * (1 if kind == "BOOLEAN" else 100)).all()
        assert (values(piece.data, "text") == b"odd").tolist() == odd.tolist()


def test_rotations_and_matrices():
    data = cube().data
    signs = np.sign(places(data, "POINT")[:, 2:])
    data.attributes.new("turn", "QUATERNION", "POINT").data.foreach_set("value", (signs * (0.6, 0.8, 0, 0)).ravel())
    data.attributes.new("frame", "FLOAT4X4", "FACE").data.foreach_set("value", np.tile(np.arange(16.0), 6))
    for piece in cut():
        assert np.abs(values(piece.data, "turn") @ (0.6, 0.8, 0, 0)) == pytest.approx(1)
        assert np.array_equal(values(piece.data, "frame")[-1].T.ravel(), np.arange(16))


def test_edge_marks_stay_on_their_edges(mode):
    data = cube().data
    upright = [len({data.vertices[i].co.z for i in edge.vertices}) > 1 for edge in data.edges]
    flags = [name for name in ("use_seam", "use_edge_sharp", "use_freestyle_mark") if hasattr(data.edges[0], name)]
    for name in flags:
        data.edges.foreach_set(name, upright)
    for name in ("crease_edge", "bevel_weight_edge"):
        data.attributes.new(name, "FLOAT", "EDGE").data.foreach_set("value", np.multiply(upright, 0.75))
    for piece in cut(mode):
        ends = local_points(piece)[[edge.vertices[:] for edge in piece.data.edges]]
        upright = (ends[:, 0, :2] == ends[:, 1, :2]).all(1)
        for name in flags:
            assert [getattr(edge, name) for edge in piece.data.edges] == upright.tolist()
        for name in ("crease_edge", "bevel_weight_edge"):
            assert values(piece.data, name).tolist() == (upright * 0.75).tolist()


def test_active_layers_stay_active(mode):
    data = cube().data
    for name in ("Second", "Third"):
        data.uv_layers.new(name=name)
        data.color_attributes.new(name + " colours", "FLOAT_COLOR", "POINT")
    data.uv_layers.active_index, data.uv_layers["Third"].active_render = 1, True
    data.uv_layers["Second"].data[0].pin_uv = True
    data.attributes.active_color_name, data.attributes.default_color_name = "Third colours", "Second colours"
    pieces = cut(mode)
    for piece in pieces:
        maps, attributes = piece.data.uv_layers, piece.data.attributes
        assert (maps.keys(), maps.active.name, maps["Third"].active_render) == (
            ["UVMap", "Second", "Third"],
            "Second",
            True,
        )
        assert (attributes.active_color_name, attributes.default_color_name) == ("Third colours", "Second colours")
    assert any(corner.pin_uv for piece in pieces for corner in piece.data.uv_layers["Second"].data)


@pytest.mark.parametrize("keyed", [False, True])
def test_vertex_groups(keyed, mode):
    obj = cube()
    if keyed:
        obj.shape_key_add()
    sloped, zero = obj.vertex_groups.new(name="Sloped"), obj.vertex_groups.new(name="Zero")
    obj.vertex_groups.new(name="Unused").lock_weight = True
    for index, weight in enumerate(ramp(local_points(obj))):
        sloped.add([index], weight, "REPLACE")
    zero.add(range(8), 0, "REPLACE")
    obj.vertex_groups.active_index = 1
    for piece in cut(mode):
        groups = piece.vertex_groups
        assert (groups.keys(), groups.active_index, groups[2].lock_weight) == (["Sloped", "Zero", "Unused"], 1, True)
        weights = [{each.group: each.weight for each in vertex.groups} for vertex in piece.data.vertices]
        assert weights == [{0: pytest.approx(weight), 1: 0} for weight in ramp(local_points(piece))]
    assert (len(bpy.data.scenes), len(bpy.data.node_groups), len(bpy.data.meshes)) == (1, 0, 2)


@pytest.mark.parametrize("active", [0, 1])
def test_shape_keys_with_their_settings_and_drivers(active, mode, said):
    obj = cube()
    obj.shape_key_add(name="Basis")
    wide, driven = obj.shape_key_add(name="Wide"), obj.shape_key_add(name="Driven")
    wide.data.foreach_set("co", (local_points(obj) * (2, 1, 1)).ravel())
    wide.slider_max, wide.value, wide.vertex_group = 3, 0.5, obj.vertex_groups.new(name="Mask").name
    driven.relative_key, driven.mute = wide, True
    driven.driver_add("value").driver.expression = "0.25"
    obj.active_shape_key_index = active
    for piece in cut(mode):
        basis, wide, driven = keys = piece.data.shape_keys.key_blocks
        shapes = [np.array([point.co for point in key.data]) for key in keys]
        assert shapes[1] == pytest.approx(shapes[0] * (2, 1, 1), abs=1e-6)
        assert shapes[2] == pytest.approx(shapes[0], abs=1e-6)
        assert places(piece.data, "POINT") == pytest.approx(shapes[0], abs=1e-6)
        assert np.isclose(shapes[active * (mode == "EDIT")] @ NORMAL, 1, atol=1e-5).sum() == 4
        assert (basis.name, wide.slider_max, wide.value, wide.vertex_group) == ("Basis", 3, 0.5, "Mask")
        assert (driven.relative_key, driven.mute, driven.value) == (wide, True, pytest.approx(0.25))
        assert piece.data.shape_keys.animation_data.drivers[0].driver.expression == "0.25"
    assert len(bpy.data.shape_keys) == 2
    assert "CD_SHAPEKEY" not in said()


@pytest.mark.parametrize("extra", ["nothing", "shape key", "applied modifier"])
def test_keyframes_and_drivers_on_the_mesh_itself(extra, mode):
    obj = cube()
    for frame in (1, 9):
        obj.data["keyed"] = obj.data["driven"] = float(frame)
        obj.data.keyframe_insert('["keyed"]', frame=frame)
    obj.data.driver_add('["driven"]').driver.expression = "2 * frame"
    if extra == "shape key":
        obj.shape_key_add()
    elif extra == "applied modifier":
        obj.modifiers.new("Triangulate", "TRIANGULATE")
    pieces = cut(mode, apply_modifiers=extra == "applied modifier")
    bpy.context.scene.frame_set(5)
    for piece in pieces:
        assert (piece.data["keyed"], piece.data["driven"]) == pytest.approx((5, 10))
    assert sum(action.users for action in bpy.data.actions) == 2


@pytest.mark.parametrize(("gap", "fill"), [(0, "NGONS"), (0.2, "TRIANGLES")])
def test_custom_normals(gap, fill, mode):
    data = scenes.primitive("uv_sphere").data
    data.shade_smooth()
    data.normals_split_custom_set_from_vertices(
        [np.add(vertex.co, (0.3, 0, 0)) / np.linalg.norm(np.add(vertex.co, (0.3, 0, 0))) for vertex in data.vertices]
    )
    for piece, outward in zip(cut(mode, gap=gap, fill=fill), (NORMAL, -NORMAL), strict=True):
        normals, on_cap = np.array([each.vector for each in piece.data.corner_normals]), cap_corners(piece.data)
        expected = places(piece.data, "CORNER") + np.array([0.3, 0, 0])
        expected[on_cap] = outward
        assert normals == pytest.approx(expected / np.linalg.norm(expected, axis=1, keepdims=True), abs=0.01)


def test_skin_radii_and_hooks():
    obj = cube()
    obj.modifiers.new("Skin", "SKIN").show_viewport = False
    obj.data.skin_vertices[0].data.foreach_set("radius", ramp(local_points(obj), 2).ravel())
    obj.modifiers.new("Hook", "HOOK").vertex_indices_set(scenes.at(obj, (1, 1, 1), (1, 1, -1)))
    for piece, height in zip(cut(), (-1, 1), strict=True):
        radii = np.array([each.radius for each in piece.data.skin_vertices[0].data])
        assert radii == pytest.approx(ramp(local_points(piece), 2), abs=1e-6)
        assert local_points(piece)[piece.modifiers["Hook"].vertex_indices[:], :].tolist() == [[1, 1, height]]


@pytest.mark.parametrize("slots", [0, 2])
def test_caps_are_flat_unwrapped_and_have_their_material(slots):
    data = cube().data
    data.shade_smooth()
    for index in range(slots):
        data.materials.append(bpy.data.materials.new(f"Paint {index}"))
    data.polygons.foreach_set("material_index", [slots // 2] * 6)
    inside = bpy.data.materials.new("Inside")
    for piece in cut(cap_material="Inside"):
        is_cap = values(piece.data, "planewright_cap").tolist()
        assert [not face.use_smooth for face in piece.data.polygons] == is_cap
        assert [piece.data.materials[face.material_index] == inside for face in piece.data.polygons] == is_cap
        on_cap = cap_corners(piece.data)
        flat, points = values(piece.data, "UVMap", "vector")[on_cap], places(piece.data, "CORNER")[on_cap]
        ratios = np.linalg.norm(flat[1:] - flat[0], axis=1) / np.linalg.norm(points[1:] - points[0], axis=1)
        assert ratios == pytest.approx(ratios[0], rel=1e-5)
        assert np.linalg.det(flat[1:3] - flat[0]) > 0
        assert np.abs(flat - 0.5).max() == pytest.approx(0.5)


def test_the_selection_is_kept(mode):
    obj = cube()
    scenes.pick(obj, np.flatnonzero(local_points(obj)[:, 0] > 0))
    for piece in cut(mode):
        assert scenes.selected(piece) == np.flatnonzero(local_points(piece)[:, 0] > 0).tolist()
        assert (len(scenes.selected(piece, "edges")), len(scenes.selected(piece, "faces"))) == (4, 1)


@pytest.mark.parametrize("kind", ["SPLIT", "KEEP_ABOVE", "KEEP_BELOW"])
def test_a_child_of_a_vertex_stays_where_it_is(kind):
    obj, child = cube(), bpy.data.objects.new("Child", None)
    bpy.context.scene.collection.objects.link(child)
    child.parent, child.parent_type, child.parent_vertices = obj, "VERTEX", scenes.at(obj, (1, 1, 1)) * 3
    plane()
    ops.slice(mode=kind)
    assert child.matrix_world.translation[:] == (1, 1, 1)
    assert child.parent == (None if kind == "KEEP_BELOW" else meshes()[-1])
