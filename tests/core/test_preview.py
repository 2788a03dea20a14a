import numpy as np
import pytest
from solids import (
    SOLIDS,
    hills,
    level,
    moved,
    planes_through,
    sheared,
    terrain,
    torus,
    unwelded,
    with_edges,
)

from planewright.core import GeometryError, Mesh, measure
from planewright.core.viewing.preview import Preview

MESHES = {
    **SOLIDS,
    "many blocks": lambda _: torus(3, 1, 60, 30),
    "open": lambda random: terrain(random.random((20, 20))),
    "unwelded": lambda random: unwelded(hills(random, 9)),
}


@pytest.mark.parametrize("name", MESHES)
def test_a_preview_gives_the_figures_of_measure(name):
    random = np.random.default_rng(0)
    mesh = sheared(with_edges(MESHES[name](random)), random)
    preview = Preview(mesh)
    for plane in [*planes_through(mesh, random, 8), level(99)]:
        glance, found = preview.at(plane), measure(mesh, plane)
        assert (glance.volume_above, glance.volume_below) == pytest.approx(
            (found.volume_above, found.volume_below), abs=1e-7
        )
        assert (glance.section.area, glance.section.perimeter) == pytest.approx(
            (found.section_area, found.section_perimeter)
        )


def test_a_vertex_that_is_not_a_number_is_named():
    with pytest.raises(GeometryError, match="NaN"):
        Preview(moved(torus(), (0, np.nan, 0)))


@pytest.mark.parametrize("points", [[], [(0, 0, 0), (0, 0, 1)]])
def test_a_mesh_with_no_faces_shows_nothing(points):
    glance = Preview(Mesh.from_faces(points, [])).at(level(0.5))
    assert (len(glance.section), glance.volume_above, glance.volume_below) == (0, 0, 0)
