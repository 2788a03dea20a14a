"""Build and read scenes with Blender's own calls, independently of the add-on."""

import importlib
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tools.installed import MODULE

import bpy
import bmesh
import numpy as np
import pytest
from mathutils import Euler, Matrix

ops = bpy.ops.planewright
TURNED = Matrix.LocRotScale((3, -2, 5), Euler((0.4, -0.7, 1.1)), (1, 1, 1))
STRETCHED = Matrix.LocRotScale((3, -2, 5), Euler((0.4, -0.7, 1.1)), (2, 0.5, 3))
MIRRORED = Matrix.LocRotScale((3, -2, 5), Euler((0.4, -0.7, 1.1)), (-2, 0.5, 3))
FAR = Matrix.LocRotScale((4e5, 5e6, 300), Euler((0.4, -0.7, 1.1)), (1, 1, 1))
PLACEMENTS = ["plain", "stretched", "mirrored", "sheared", "far"]


def module(name):
    return importlib.import_module(f"{MODULE}.{name}")


def add(vertices, faces=(), edges=(), name="Subject"):
    data = bpy.data.meshes.new(name)
    data.from_pydata(np.asarray(vertices, float).tolist(), list(edges), [list(map(int, face)) for face in faces])
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    return obj


def primitive(kind, **options):
    """Adds to the selection. Nothing in the mesh is selected."""
    earlier = bpy.context.selected_objects
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    for obj in earlier:
        obj.select_set(True)
    data = bpy.context.object.data
    for elements in (data.vertices, data.edges, data.polygons):
        elements.foreach_set("select", [False] * len(elements))
    return bpy.context.object


def cube(**options):
    return primitive("cube", **options)


def grid(cuts=10, size=10):
    return primitive("grid", x_subdivisions=cuts, y_subdivisions=cuts, size=size)


def empty(name):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_instance(obj, shift):
    """Give the object a Geometry Nodes modifier that adds a shifted instance of its own mesh."""
    tree = bpy.data.node_groups.new("Twice", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("GeometryNodeGeometryToInstance", "GeometryNodeTransform", "GeometryNodeJoinGeometry")
    start, instance, move, join, end = map(tree.nodes.new, ("NodeGroupInput", *kinds, "NodeGroupOutput"))
    move.inputs["Translation"].default_value = shift
    for tail, head in ((start, instance), (instance, move), (move, join), (start, join), (join, end)):
        tree.links.new(tail.outputs[0], head.inputs[0])
    obj.modifiers.new("Nodes", "NODES").node_group = tree


def place(obj, placement):
    if placement == "sheared":
        parent = empty("Parent")
        parent.scale, obj.parent, obj.matrix_basis = (1, 3, 0.5), parent, TURNED
    elif placement != "plain":
        obj.matrix_world = {"stretched": STRETCHED, "mirrored": MIRRORED, "far": FAR}[placement]
    bpy.context.view_layer.update()
    return obj


def duplicate(obj, location=(0, 0, 0), selected=False):
    twin = obj.copy()
    twin.location = location
    bpy.context.scene.collection.objects.link(twin)
    twin.select_set(selected)
    return twin


def set_mode(mode):
    if bpy.context.object and bpy.context.object.mode != mode:
        bpy.ops.object.mode_set(mode=mode)


@contextmanager
def object_mode():
    before = bpy.context.object.mode if bpy.context.object else "OBJECT"
    set_mode("OBJECT")
    yield
    set_mode(before)


def pick(obj, indices, clicked=True):
    """Enter Edit Mode and select just these vertices of this object, in this order."""
    set_mode("EDIT")
    edit = bmesh.from_edit_mesh(obj.data)
    for element in (*edit.faces, *edit.edges, *edit.verts):
        element.select = False
    edit.select_history.clear()
    edit.verts.ensure_lookup_table()
    for index in indices:
        edit.verts[int(index)].select = True
        if clicked:
            edit.select_history.add(edit.verts[int(index)])
    edit.select_flush_mode()
    bmesh.update_edit_mesh(obj.data)


def at(obj, *points):
    """The indices of the vertices at these local points."""
    local = local_points(obj)
    return [int(np.linalg.norm(local - point, axis=1).argmin()) for point in points]


def plane(point=(0, 0, 0), normal=(0, 0, 1)):
    ops.plane_add(source="POINT_NORMAL", point=point, normal=normal)
    return bpy.context.scene.planewright.plane


@contextmanager
def as_bmesh(obj):
    if obj.data.is_editmode:
        copy = bmesh.from_edit_mesh(obj.data).copy()
    else:
        copy = bmesh.new()
        copy.from_mesh(obj.data)
    copy.verts.index_update()
    yield copy
    copy.free()


def local_points(obj):
    with as_bmesh(obj) as copy:
        return np.array([vertex.co[:] for vertex in copy.verts]).reshape(-1, 3)


def to_world(obj, points):
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_world, float)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def world_points(obj):
    return to_world(obj, local_points(obj))


def shown_points(obj):
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.array([vertex.co[:] for vertex in evaluated.to_mesh().vertices])
    evaluated.to_mesh_clear()
    return to_world(obj, points)


def selected(obj, kind="verts"):
    with as_bmesh(obj) as copy:
        return [index for index, element in enumerate(getattr(copy, kind)) if element.select]


def volume(obj):
    with as_bmesh(obj) as copy:
        return copy.calc_volume(signed=True) * abs(obj.matrix_world.determinant())


def is_solid(obj):
    with as_bmesh(obj) as copy:
        return all(edge.is_contiguous for edge in copy.edges) and all(vertex.link_faces for vertex in copy.verts)


def is_valid(obj):
    with object_mode():
        copy = obj.data.copy()
        was_broken = copy.validate(verbose=True, clean_customdata=False)
        bpy.data.meshes.remove(copy)
    return not was_broken


def meshes():
    return sorted((obj for obj in bpy.context.scene.objects if obj.type == "MESH"), key=lambda obj: obj.name)


def report(**options):
    with tempfile.TemporaryDirectory() as folder:
        ops.measure_export(filepath=str(Path(folder, "report.json")), **options)
        return json.loads(Path(folder, "report.json").read_text())


def snapshot():
    """All that an operator could change, in a form that compares."""
    bpy.context.view_layer.update()
    state = {kind: sorted(getattr(bpy.data, kind).keys()) for kind in ("objects", "meshes", "scenes", "node_groups")}
    state["keys"], state["plane"] = len(bpy.data.shape_keys), repr(bpy.context.scene.planewright.plane)
    for obj in bpy.context.view_layer.objects:
        matrix = np.array(obj.matrix_basis).tobytes(), np.array(obj.matrix_parent_inverse).tobytes()
        state["object", obj.name] = matrix, obj.mode, obj.select_get(), obj.modifiers.keys(), repr(obj.data)
        if obj.type == "MESH":
            state["mesh", obj.name] = _mesh_state(obj), obj.vertex_groups.keys(), obj.data.materials.keys()
    return state


def _mesh_state(obj):
    with as_bmesh(obj) as copy:
        shapes, weights = copy.verts.layers.shape.values(), copy.verts.layers.deform.values()
        maps = copy.loops.layers.uv.values()
        return repr(
            (
                [(v.co[:], v.select, v.hide, [v[each][:] for each in shapes]) for v in copy.verts],
                [[v[each].items() for each in weights] for v in copy.verts],
                [[(c.vert.index, [c[each].uv[:] for each in maps]) for c in face.loops] for face in copy.faces],
                len(copy.edges),
            )
        )


@contextmanager
def refused(words):
    """The operator must report an error with these words in it, and change nothing."""
    before = snapshot()
    with pytest.raises(RuntimeError, match=words) as raised:
        yield
    assert "Traceback" not in str(raised.value)
    assert snapshot() == before


@contextmanager
def in_viewport():
    """Blender has a screen even with no window on it. Yields the view."""
    area = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(area=area, region=next(each for each in area.regions if each.type == "WINDOW")):
        yield area.spaces.active.region_3d
