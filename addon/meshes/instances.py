"""The mesh as shown, together with the instances that Geometry Nodes add to it."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ...core import Mesh
from ...core.points import Floats, transform
from ...core.tessellation import vertex_triangles
from ..refusal import RefusalError
from ..transforms import as_array
from .attributes import column
from .reading import MAX_VERTICES, differences, editable, mesh_of, require_finite, shown, shown_modifiers


@contextmanager
def all_that_is_shown(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, *, live: bool = True) -> Iterator[Mesh]:
    """`live` also sees what a script has written and not yet announced, but is not for use while drawing."""
    with editable(obj) if live and not differences(obj) else shown(obj, depsgraph) as source:
        copies = _copies(obj, depsgraph)
        yield _joined(source.surface, copies) if copies else source.surface


def instances_of(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Iterator[bpy.types.DepsgraphObjectInstance]:
    """Each is valid only until the next."""
    if any(modifier.type == "NODES" for modifier in shown_modifiers(obj)):
        for each in depsgraph.object_instances:
            if each.is_instance and each.parent and each.parent.original == obj:
                yield each


def _copies(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> list[tuple[Mesh, Floats]]:
    surfaces: dict[int, Mesh] = {}
    copies, count = [], 0
    for each in instances_of(obj, depsgraph):
        if each.object and each.object.type == "MESH":
            data = mesh_of(each.object)
            if (address := data.as_pointer()) not in surfaces:
                # Not by attributes, which Edit Mode withholds, nor by `to_mesh`, which frees the instanced object's.
                points = require_finite(column(data.vertices, "co", "f4", 3), obj)
                surfaces[address] = Mesh.from_faces(points, column(data.loop_triangles, "vertices", "i4", 3))
            if (count := count + len(surfaces[address].vertices)) > MAX_VERTICES:
                raise RefusalError(f'The instances of "{obj.name}" have more than {MAX_VERTICES:,} vertices; use fewer')
            copies.append((surfaces[address], as_array(each.matrix_world)))
    return copies


def _joined(own: Mesh, copies: list[tuple[Mesh, Floats]]) -> Mesh:
    to_local = np.linalg.inv(own.matrix)
    points, triangles, count = [own.vertices], [vertex_triangles(own)], len(own.vertices)
    for mesh, matrix in copies:
        points.append(transform(to_local @ matrix, mesh.vertices))
        triangles.append(mesh.corners.reshape(-1, 3)[:, :: 1 if np.linalg.det(to_local @ matrix) > 0 else -1] + count)
        count += len(mesh.vertices)
    return Mesh.from_faces(np.vstack(points, dtype=np.float32), np.vstack(triangles), own.matrix)
