"""Meshes that are full of coincidences, and planes that meet them."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from planewright.core import Mesh, Plane

CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE_NORMALS = [(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)]
UP = (0, 0, 1)


def level(height):
    return Plane(UP, -height)


def box(low=(0, 0, 0), high=(1, 1, 1)):
    return Mesh.from_faces(list(product(*zip(low, high, strict=True))), CUBE_FACES)


def voxels(filled):
    """The surface of the filled cells, as quads."""
    padded, numbers, faces = np.pad(filled, 1), {}, []
    corners = np.array(list(product((0, 1), repeat=3)))
    for cell in np.argwhere(filled):
        for face, normal in zip(CUBE_FACES, CUBE_NORMALS, strict=True):
            if not padded[tuple(cell + 1 + normal)]:
                faces.append([numbers.setdefault(tuple(cell + corners[i]), len(numbers)) for i in face])
    return Mesh.from_faces(list(numbers), faces)


def random_voxels(random, size=4):
    """Cells are filled until none meets another, and no gap another, at only an edge or a corner."""
    filled, changed = random.random((size,) * 3) < 0.3, True
    filled[0, 0, 0] = True
    while changed:
        changed = False
        for x, y, z in product(range(size - 1), repeat=3):
            block = filled[x : x + 2, y : y + 2, z : z + 2]
            slabs = [block, *(block.take(i, axis) for i in (0, 1) for axis in range(3))]
            if any(ndimage.label(cells)[1] > 1 for slab in slabs for cells in (slab, ~slab)):
                block[tuple(random.permutation(np.argwhere(~block))[0])] = changed = True
    return voxels(filled)


def prism(outline, height=1):
    """A counter-clockwise outline, with an n-gon at each end."""
    count = len(outline)
    walls = [(i, (i + 1) % count, (i + 1) % count + count, i + count) for i in range(count)]
    ends = [range(count)[::-1], range(count, 2 * count)]
    return Mesh.from_faces([(x, y, z) for z in (0, height) for x, y in outline], walls + ends)


def comb(random):
    """A prism with teeth, notches and corners in line, all on a grid."""
    width = int(random.integers(3, 8))
    top = []
    for x in range(width, -1, -1):
        top += [(x, y) for y in dict.fromkeys(random.integers(1, 4, 1 + (0 < x < width)).tolist())]
    bottom = [(x, -int(random.integers(2))) for x in range(width + 1)]
    return prism(bottom + top, 2)


def revolved(profile, segments):
    """A closed profile of (radius, height), counter-clockwise, turned round Z. Points on the axis become poles."""
    numbers, faces = {}, []
    for i, j in product(range(segments), range(len(profile))):
        ring = [(i, j - 1), (i + 1, j - 1), (i + 1, j), (i, j)]
        keys = dict.fromkeys((a % segments if profile[b][0] else 0, b % len(profile)) for a, b in ring)
        if len(keys) > 2:
            faces.append([numbers.setdefault(key, len(numbers)) for key in keys])
    turn = 2 * np.pi / segments
    points = [(profile[j][0] * np.cos(i * turn), profile[j][0] * np.sin(i * turn), profile[j][1]) for i, j in numbers]
    return Mesh.from_faces(points, faces)


def torus(major=2.0, minor=1.0, segments=8, sides=4):
    angles = np.arange(sides) * 2 * np.pi / sides
    return revolved(np.column_stack([major + minor * np.cos(angles), minor * np.sin(angles)]).tolist(), segments)


def sphere(radius=1.0, segments=8, rings=4):
    angles = np.arange(1, rings) * np.pi / rings
    profile = (radius * np.column_stack([np.sin(angles), -np.cos(angles)])).tolist()
    return revolved([(0, -radius), *profile, (0, radius)], segments)


def cone(radius=1.0, height=1.0, segments=8):
    return revolved([(0, 0), (radius, 0), (0, height)], segments)


def tube(inner=1, outer=2, segments=8):
    return revolved([(inner, 0), (outer, 0), (outer, 2), (inner, 2)], segments)


def grooved(segments=6):
    """A dish whose ridges and grooves end at the same heights."""
    return revolved([(0, 0), (5, 0), (5, 2), (4, 1), (3, 2), (2, 1), (1, 1), (1, 2), (0, 1)], segments)


def terrain(heights):
    """An open sheet of triangles over a unit grid, facing up."""
    rows, columns = heights.shape
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    faces = (first + np.array([0, columns, columns + 1, 0, columns + 1, 1])).reshape(-1, 3)
    return Mesh.from_faces(np.column_stack([*np.indices(heights.shape).reshape(2, -1), heights.ravel()]), faces)


def hills(random, size=5):
    """A block whose top has peaks, pits, saddles and plateaus at three heights."""
    top = terrain(random.integers(1, 4, (size, size)))
    sides = {(face[i - 1], face[i]) for face in top.faces for i in range(3)}
    count = len(top.vertices)
    walls = [(b, a, a + count, b + count) for a, b in sorted(sides) if (b, a) not in sides]
    floor = (np.array(top.faces)[:, ::-1] + count).tolist()
    return Mesh.from_faces(np.vstack([top.vertices, top.vertices * (1, 1, 0)]), top.faces + walls + floor)


def joined(*meshes):
    firsts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes]).tolist()
    faces = [[first + i for i in face] for first, mesh in zip(firsts, meshes, strict=False) for face in mesh.faces]
    return Mesh.from_faces(np.vstack([mesh.vertices for mesh in meshes]), faces)


def moved(mesh, offset):
    return replace(mesh, vertices=mesh.vertices + offset)


def turned(mesh, random):
    return replace(mesh, vertices=Rotation.from_quat(random.normal(size=4)).apply(mesh.vertices))


def inside_out(mesh):
    return Mesh.from_faces(mesh.vertices, [face[:1] + face[:0:-1] for face in mesh.faces], mesh.matrix)


def unwelded(mesh):
    return Mesh(mesh.vertices[mesh.corners], np.arange(len(mesh.corners)), mesh.starts, mesh.matrix)


def without(mesh, faces):
    return Mesh.from_faces(mesh.vertices, [face for i, face in enumerate(mesh.faces) if i not in faces], mesh.matrix)


def sheared(mesh, random):
    """Placed by a matrix that shears, stretches and mirrors."""
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + random.uniform(-0.3, 0.3, (3, 3))) * (-2, 1, 0.7)
    matrix[:3, 3] = random.uniform(-9, 9, 3)
    return replace(mesh, matrix=matrix)


def with_edges(mesh, wires=()):
    """As Blender holds it: float32, with a list of edges."""
    sides = np.sort(np.column_stack([mesh.corners, mesh.next_vertices()]), axis=1)
    edges, corner_edges = np.unique(sides, axis=0, return_inverse=True)
    edges = np.vstack([edges, np.array(wires, int).reshape(-1, 2)])
    return replace(mesh, vertices=mesh.vertices.astype(np.float32), edges=edges, corner_edges=corner_edges.ravel())


def nested_shells(depth=4):
    shells = [box((i,) * 3, (2 * depth - i,) * 3) for i in range(depth)]
    return joined(*(inside_out(shell) if i % 2 else shell for i, shell in enumerate(shells)))


SOLIDS = {
    "voxels": random_voxels,
    "comb": comb,
    "hills": hills,
    "torus": lambda _: torus(),
    "sphere": lambda _: sphere(),
    "grooved": lambda _: grooved(),
    "nested shells": lambda _: nested_shells(),
    "islands in holes": lambda _: joined(tube(3, 4), tube(1, 2), sphere(0.5)),
    "touching": lambda _: joined(box(), box((1, 0, 0), (2, 1, 1)), box((1, 1, 1), (2, 2, 2)), box(UP, (1, 1, 2))),
    "overlapping": lambda _: joined(tube(), box((0, 0, 1), (3, 3, 3)), box((1, 1, 0), (2, 2, 4))),
}


def planes_through(mesh, random, count):
    """Planes in turn: anywhere, through three vertices, of a face, along an edge, and tangent at a vertex."""
    points, faces, found = mesh.world_vertices(), mesh.faces, []
    while len(found) < count:
        face, normal = faces[random.integers(len(faces))], random.normal(size=3)
        a, b, c = points[random.choice(len(points), 3, replace=False)]
        kind = len(found) % 5
        if kind == 0:
            found.append(Plane.from_normal_and_point(normal, random.dirichlet((1, 1, 1)) @ [a, b, c] + 0.01))
        elif kind == 4:
            found.append(Plane.from_normal_and_point(normal, points[(points @ normal).argmax()]))
        else:
            a, b, c = [(a, b, c), points[face[:3]], (*points[face[:2]], c)][kind - 1]
            if np.linalg.norm(np.cross(b - a, c - a)) > 1e-2 * np.ptp([a, b, c], axis=0).max() ** 2:
                found.append(Plane.from_points(a, b, c))
    return found
