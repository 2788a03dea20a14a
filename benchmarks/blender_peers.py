"""Blender's own ways of doing each job, and the scripts that its users write.

Objects are only ever moved along the plane, so the plane is the same in the space of each.
"""

from typing import Any

import bpy
import bmesh
import numpy as np
from mathutils import Matrix, Vector, geometry

from .shapes import Shape
from .stage import Stage, context, ops, read, three
from .timing import Way


def bmesh_bisect(*, keep: tuple[str, ...] = ("below",)) -> Way:
    """Keep and cap these sides, each in its own object. With none, only add the loop."""

    def run(stage: Stage) -> None:
        for obj in stage.objects:
            for copy, side in zip([obj, *(_duplicate(obj) for _ in keep[1:])], keep or ("",), strict=True):
                _bisect_mesh(copy.data, stage.shape, side)

    return Way("`bisect_plane` and fill" if keep else "`bisect_plane`", run)


def bisect(*, cut_only: bool = False) -> Way:
    def run(stage: Stage) -> Any:
        plane = {"plane_co": stage.shape.point, "plane_no": stage.shape.normal}
        return ops.mesh.bisect(**plane, use_fill=not cut_only, clear_outer=not cut_only)

    return Way("Bisect", run)


def projection_loop(direction: tuple[int, int, int]) -> Way:
    def run(stage: Stage) -> None:
        point, normal, along = Vector(stage.shape.point.tolist()), _normal(stage.shape), Vector(direction)
        for vertex in _edited(stage).verts:
            if vertex.select:
                vertex.co = geometry.intersect_line_plane(vertex.co, vertex.co + along, point, normal)
        bmesh.update_edit_mesh(stage.objects[0].data)

    return Way("`mathutils` loop", run)


def _bisect_mesh(mesh: Any, shape: Shape, keep: str) -> None:
    edited: Any = bmesh.new()
    edited.from_mesh(mesh)
    cut = bmesh.ops.bisect_plane(
        edited,
        geom=[*edited.verts, *edited.edges, *edited.faces],
        dist=1e-6,
        plane_co=shape.point.tolist(),
        plane_no=shape.normal.tolist(),
        clear_outer=keep == "below",
        clear_inner=keep == "above",
    )
    if keep:
        rim: Any = [each for each in cut["geom_cut"] if isinstance(each, bmesh.types.BMEdge)]
        bmesh.ops.triangle_fill(edited, edges=rim, normal=shape.normal.tolist(), use_dissolve=True)
    edited.to_mesh(mesh)
    edited.free()
    mesh.update()


def _duplicate(obj: Any) -> Any:
    copy = obj.copy()
    copy.data = obj.data.copy()
    context.scene.collection.objects.link(copy)
    return copy


def _add_cutter(stage: Stage) -> Any:
    """A box that holds all that is above the plane."""
    shape = stage.shape
    turn = _frame(shape).to_euler()
    ops.mesh.primitive_cube_add(size=8, location=shape.point + 4 * shape.normal, rotation=turn)
    cutter, context.view_layer.objects.active = context.object, stage.objects[0]
    context.view_layer.update()
    return cutter


def _boolean(stage: Stage) -> Any:
    modifier = stage.objects[0].modifiers.new("Cut", "BOOLEAN")
    modifier.object = stage.prepared
    modifier.solver = "MANIFOLD" if bpy.app.version >= (4, 5, 0) else "FAST"
    # Applying evaluates the modifier, which the viewport would otherwise do a second time.
    modifier.show_viewport = False
    return ops.object.modifier_apply(modifier=modifier.name)


def _scale_to_zero(stage: Stage) -> Any:
    axes = {"orient_type": "GLOBAL", "orient_matrix_type": "GLOBAL", "orient_matrix": _frame(stage.shape)}
    return ops.transform.resize(value=(1, 1, 0), center_override=stage.shape.point, **axes)


def _through_edit_mode(way: Way) -> Way:
    def run(stage: Stage) -> None:
        ops.object.mode_set(mode="EDIT")
        way.run(stage)
        ops.object.mode_set(mode="OBJECT")

    return Way(f"{way.name}, through Edit Mode", run)


def _leave_and_enter(_stage: Stage) -> None:
    ops.object.mode_set(mode="OBJECT")
    ops.object.mode_set(mode="EDIT")


def _project_with_numpy(stage: Stage) -> None:
    for obj in stage.objects:
        positions = obj.data.attributes["position"].data
        points = read(positions, "vector", 3)
        points -= stage.shape.distances(points)[:, None] * stage.shape.normal
        positions.foreach_set("vector", points.ravel())
        obj.data.update()


def _select_in_triangle(stage: Stage) -> None:
    edited, (a, b, c), inside = _edited(stage), stage.prepared, geometry.intersect_point_tri
    for vertex in edited.verts:
        if inside(vertex.co, a, b, c):
            vertex.select = True
    _show_selection(stage, edited)


def _select_above(stage: Stage) -> None:
    edited, point, normal = _edited(stage), Vector(stage.shape.point.tolist()), _normal(stage.shape)
    for vertex in edited.verts:
        vertex.select = geometry.distance_point_to_plane(vertex.co, point, normal) > 0
    _show_selection(stage, edited)


def _show_selection(stage: Stage, edited: Any) -> None:
    edited.select_flush_mode()
    bmesh.update_edit_mesh(stage.objects[0].data, loop_triangles=False, destructive=False)


def _plane_of_three(stage: Stage) -> None:
    corners = [vertex.co for vertex in _edited(stage).verts if vertex.select]
    _add_empty(corners[0], geometry.normal(corners))


def _plane_by_svd(stage: Stage) -> None:
    obj = stage.objects[0]
    obj.update_from_editmode()
    selected = np.empty(len(obj.data.vertices), bool)
    obj.data.vertices.foreach_get("select", selected)
    points = read(obj.data.vertices, "co", 3)[selected].astype(float)
    centre = points.mean(0)
    _add_empty(Vector(centre), Vector(np.linalg.svd(points - centre, full_matrices=False)[2][2]))


def _add_empty(point: Vector, normal: Vector) -> None:
    empty = bpy.data.objects.new("Plane", None)
    empty.location, empty.rotation_euler = point, normal.to_track_quat("Z", "Y").to_euler()
    context.scene.collection.objects.link(empty)


def _corners(stage: Stage) -> list[Vector]:
    return [Vector(corner) for corner in stage.shape.vertices[three(stage.shape)]]


def _edited(stage: Stage) -> Any:
    return bmesh.from_edit_mesh(stage.objects[0].data)


def _normal(shape: Shape) -> Vector:
    return Vector(shape.normal.tolist())


def _frame(shape: Shape) -> Matrix:
    return _normal(shape).to_track_quat("Z", "Y").to_matrix()


boolean = Way("Boolean modifier", _boolean, prepare=_add_cutter)
scale_to_zero = Way("scale to zero", _scale_to_zero)
scale_to_zero_from_object_mode = _through_edit_mode(scale_to_zero)
bisect_from_object_mode = _through_edit_mode(bisect())
mode_change = Way("leaving and entering Edit Mode", _leave_and_enter)
# It flattens to a plane of its own choosing, and only later Blenders have it.
flatten = Way("Flatten", lambda _stage: ops.mesh.flatten(), available="flatten" in dir(ops.mesh))
numpy_projection = Way("NumPy script", _project_with_numpy)
triangle_loop = Way("`mathutils` loop", _select_in_triangle, prepare=_corners)
side_loop = Way("`mathutils` loop", _select_above)
plane_loop = Way("`mathutils` loop", _plane_of_three)
svd_script = Way("NumPy SVD script", _plane_by_svd)
