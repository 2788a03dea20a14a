from dataclasses import replace

import numpy as np
import pytest
from solids import SOLIDS, inside_out, planes_through, sheared, terrain, torus, unwelded

from planewright.core import Plane, measure
from planewright.core.viewing.preview import Preview

MESHES = {
    **SOLIDS,
    "many blocks": lambda _: torus(3, 1, 60, 30),
    "inside out": lambda _: inside_out(torus()),
    "unwelded": lambda _: unwelded(torus()),
    "open": lambda random: terrain(random.random((20, 20))),
}


@pytest.mark.parametrize("name", MESHES)
def test_a_glance_at_a_moved_mesh_gives_the_figures_of_measure(name):
    random = np.random.default_rng(0)
    mesh = sheared(MESHES[name](random), random)
    preview = Preview(mesh)
    move = sheared(mesh, random).matrix * (-1, 1, 1, 1)
    moved = replace(mesh, matrix=move @ mesh.matrix)
    middle = moved.world_vertices().mean(0)
    slanted = [Plane.from_normal_and_point(random.normal(size=3), middle) for _ in range(8)]
    for plane in [*planes_through(moved, random, 8), *slanted]:
        glance, found = preview.at(plane, move), measure(moved, plane)
        assert (glance.volume_above, glance.volume_below, glance.area) == pytest.approx(
            (found.volume_above, found.volume_below, found.section_area), abs=1e-4
        )
        if plane in slanted:  # The perimeter also counts an edge that only touches the plane, which is not drawn.
            length = np.linalg.norm(glance.segments[::2] - glance.segments[1::2], axis=1).sum()
            assert length == pytest.approx(found.section_perimeter)
        assert np.abs(plane.distance_to_point(glance.segments)).max(initial=0) <= moved.tolerance(plane)
