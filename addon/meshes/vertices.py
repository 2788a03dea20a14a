"""Empty a mesh down to a part's vertices, keeping what is on them but is no attribute.

Vertex groups have no bulk call. Only a BMesh can resize shape keys, or add a layer of skin radii.
`clear_geometry` is the quickest, but also removes the mesh's animation.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import bmesh
import numpy as np

from ...core.indices import mask_of
from ...core.part import Origin
from .attributes import TOPOLOGY, write
from .scratch import discard, new_bmesh, scratch

_DROPPED = "planewright_dropped"


def reset_to_vertices(data: bpy.types.Mesh, source: bpy.types.Mesh, origin: Origin, *, weighted: bool) -> None:
    """`data` is, or was, a copy of `source`. Afterwards the positions are still to be written."""
    if not (weighted or source.shape_keys or source.skin_vertices or source.animation_data):
        data.clear_geometry()
        data.vertices.add(len(origin))
        return
    with new_bmesh() as points:
        if source.shape_keys:
            _give_shape_layers(points, source)
        if weighted:
            _add_weighted_vertices(points, source, origin)
        else:
            with scratch(bpy.data.meshes.new("Scratch")) as plain:
                plain.vertices.add(len(origin))
                points.from_mesh(plain, vertex_normals=False)
        if source.skin_vertices:
            points.verts.layers.skin.verify()
        points.to_mesh(data)


def _give_shape_layers(points: bmesh.types.BMesh, source: bpy.types.Mesh) -> None:
    with scratch(source.copy()) as seed:
        seed.animation_data_clear()  # Otherwise its action would count a user too many.
        seed.clear_geometry()
        seed.vertices.add(1)
        points.from_mesh(seed, vertex_normals=False)
    points.verts.ensure_lookup_table()
    points.verts.remove(points.verts[0])


def _add_weighted_vertices(points: bmesh.types.BMesh, source: bpy.types.Mesh, origin: Origin) -> None:
    with _kept_vertices(source, mask_of(origin.kept, len(source.vertices) + 1)) as kept:
        points.from_mesh(kept, vertex_normals=False)
    layer: Any = points.verts.layers.deform.verify()
    vertices = source.vertices
    for sources, shares in zip(origin.sources.tolist(), origin.weights.tolist(), strict=True):
        blended = defaultdict[int, float](float)
        for index, share in zip(sources, shares, strict=True):
            for member in vertices[index].groups if share else ():
                blended[member.group] += share * member.weight
        weights = points.verts.new()[layer]
        for group, weight in blended.items():
            weights[group] = weight


@contextmanager
def _kept_vertices(source: bpy.types.Mesh, kept: Any) -> Iterator[bpy.types.Mesh]:
    """A mesh of the kept vertices and their weights, made by Geometry Nodes in a scene of its own."""
    with ExitStack() as cleanup:
        copy = cleanup.enter_context(scratch(source.copy()))
        tree = cleanup.enter_context(scratch(_deleting_tree()))
        holder = cleanup.enter_context(scratch(bpy.data.objects.new("Scratch", copy)))
        scene = cleanup.enter_context(scratch(bpy.data.scenes.new("Scratch")))
        if copy.shape_keys:
            discard(copy.shape_keys)
        for name in [each.name for each in copy.attributes if not each.is_required]:
            if name in copy.attributes:  # A UV map takes its own flags along.
                copy.attributes.remove(copy.attributes[name])
        # Every edge and face is tied to one more vertex, and goes with it. Deleting them outright would drop
        # the memberships that have zero weight.
        copy.vertices.add(1)
        for name, shape in ((".edge_verts", (len(copy.edges), 2)), (".corner_vert", len(copy.loops))):
            write(copy, name, *TOPOLOGY[name], np.full(shape, len(kept) - 1, np.int32))
        write(copy, _DROPPED, "BOOLEAN", "POINT", ~kept)
        holder.modifiers.new("Delete", "NODES").node_group = tree
        scene.collection.objects.link(holder)
        scene.view_layers[0].update()
        evaluated = holder.evaluated_get(scene.view_layers[0].depsgraph)
        cleanup.callback(evaluated.to_mesh_clear)
        result = evaluated.to_mesh()
        if flag := result.attributes.get(_DROPPED):
            result.attributes.remove(flag)
        yield result


def _deleting_tree() -> Any:
    trees: Any = bpy.data.node_groups
    tree = trees.new("Scratch", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, flag, delete, end = map(
        tree.nodes.new,
        ("NodeGroupInput", "GeometryNodeInputNamedAttribute", "GeometryNodeDeleteGeometry", "NodeGroupOutput"),
    )
    flag.data_type = "BOOLEAN"
    flag.inputs["Name"].default_value = _DROPPED
    tree.links.new(start.outputs[0], delete.inputs["Geometry"])
    tree.links.new(flag.outputs["Attribute"], delete.inputs["Selection"])
    tree.links.new(delete.outputs[0], end.inputs[0])
    return tree
