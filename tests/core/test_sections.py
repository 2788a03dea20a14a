import numpy as np
import pytest
import trimesh
from judging import (
    volume_above,
)
from solids import (
    SOLIDS,
    UP,
    box,
    cone,
    inside_out,
    level,
    moved,
    nested_shells,
    sheared,
    terrain,
    torus,
    unwelded,
    voxels,
    without,
)

from planewright.core import GeometryError, Mesh, Plane, sections
from planewright.core.sectioning import MAX_SECTIONS
from planewright.core.tessellation import vertex_triangles


def polygon_area(radius, segments):
    return segments * radius**2 * np.sin(2 * np.pi / segments) / 2


def turning_area(loop, normal=UP):
    return np.cross(loop - loop[0], np.roll(loop, -1, 0) - loop[0]).sum(0) @ normal / 2


def test_a_cone_narrows_to_its_tip():
    offsets = [1.5, 0, 0.5, 0.5, 2, 3]
    found = sections(cone(1, 2, 24), level(0), offsets)
    assert [section.offset for section in found] == offsets
    assert [section.area for section in found] == pytest.approx([polygon_area(max(1 - h / 2, 0), 24) for h in offsets])
    assert [len(section) for section in found] == [1, 1, 1, 1, 0, 0]
    assert found[0].centroid == pytest.approx([0, 0, 1.5])


def test_a_torus_gives_a_ring_or_two_discs():
    ring = torus(3, 1, 256, 128)
    (flat,), (upright,) = sections(ring, level(0.6)), sections(ring, Plane((1, 0, 0)))
    assert (len(flat), flat.holes, len(upright), upright.holes) == (2, 1, 2, 0)
    assert (flat.area, flat.perimeter) == pytest.approx((4 * np.pi * 3 * 0.8, 4 * np.pi * 3), rel=1e-3)
    assert upright.area == pytest.approx(2 * polygon_area(1, 128))


@pytest.mark.parametrize(
    "form", [lambda mesh, _: mesh, lambda mesh, _: inside_out(mesh), lambda mesh, _: unwelded(mesh), sheared]
)
def test_outlines_run_counter_clockwise_and_holes_clockwise(form):
    mesh = form(nested_shells(4), np.random.default_rng(0))
    plane = level(4).transformed(mesh.matrix)
    (section,) = sections(mesh, plane)
    turning = np.array([turning_area(loop, plane.normal) for loop in section])
    order = np.argsort(-np.abs(turning))
    assert turning[order] / np.abs(turning).min() == pytest.approx([16, -9, 4, -1])
    assert section.outline[order].tolist() == [-1, order[0], -1, order[2]]
    assert section.area == pytest.approx(turning.sum())


@pytest.mark.parametrize("name", SOLIDS)
def test_sections_agree_with_trimesh_and_with_the_rate_of_change_of_volume(name):
    random = np.random.default_rng(0)
    mesh = sheared(SOLIDS[name](random), random)
    plane = Plane.from_normal_and_point(random.normal(size=3), mesh.world_vertices().mean(0))
    peer = trimesh.Trimesh(mesh.world_vertices(), vertex_triangles(mesh), process=False)
    for section in sections(mesh, plane, random.uniform(-0.7, 0.7, 3)):
        at = plane.offset(section.offset)
        segments = trimesh.intersections.mesh_plane(peer, at.normal, at.coplanar_point)
        assert section.perimeter == pytest.approx(np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).sum())
        slab = volume_above(mesh, at.offset(-1e-5)) - volume_above(mesh, at.offset(1e-5))
        assert section.area == pytest.approx(abs(slab) / 2e-5, rel=1e-4)
        assert section.closed.all()
        assert at.distance_to_point(section.points) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_a_section_takes_in_the_faces_on_its_plane(seed):
    filled = np.random.default_rng(seed).random((4, 4, 3)) < 0.6
    layers = np.pad(filled, ((0, 0), (0, 0), (1, 1)))
    found = sections(voxels(filled), level(0), range(4))
    assert [section.area for section in found] == pytest.approx((layers[..., :-1] | layers[..., 1:]).sum((0, 1)))
    assert all(section.closed.all() for section in found)


@pytest.mark.parametrize("form", [lambda mesh: mesh, inside_out, unwelded])
@pytest.mark.parametrize("height", [0, 1, 1.5, 3])
def test_an_open_sheet_gives_an_open_chain(height, form):
    (section,) = sections(form(terrain(np.indices((4, 6))[0])), level(height))
    assert section.closed.tolist() == [False]
    assert (section.area, section.perimeter) == pytest.approx((0, 5))
    assert np.abs(np.diff(section[0][:, 1])).sum() == pytest.approx(5)


def test_a_hill_gives_closed_contours():
    heights = 3 - np.abs(np.indices((7, 7)) - 3).sum(0)
    for hill in (terrain(heights), inside_out(terrain(heights)), terrain(-heights + 3)):
        (section,) = sections(hill, level(1.5))
        assert section.closed.tolist() == [True]
        assert section.area == pytest.approx(2 * 1.5**2)


def test_nothing_to_section_gives_empty_sections():
    for mesh in (Mesh.from_faces([], []), Mesh.from_faces([(0, 0, 0)], []), moved(box(), UP)):
        assert [(len(section), section.area) for section in sections(mesh, level(0))] == [(0, 0)]
    assert sections(box(), level(0), []) == []


@pytest.mark.parametrize(("offsets", "cause"), [([np.nan], "NaN"), (range(MAX_SECTIONS + 1), "too many")])
def test_bad_offsets_are_named(offsets, cause):
    with pytest.raises(GeometryError, match=cause):
        sections(box(), level(0), offsets)


@pytest.mark.parametrize("name", SOLIDS)
def test_a_stack_is_its_sections_made_one_by_one(name):
    random = np.random.default_rng(0)
    solid = SOLIDS[name](random)
    offsets = np.r_[np.arange(-2, 9, 0.5), 1 + 1e-9, 1 + 1e-5]
    for mesh in (solid, unwelded(solid), without(solid, {1, 4, 9})):
        for plane in (level(0), Plane((1, 2, 3), 0.1)):
            for stacked, offset in zip(sections(mesh, plane, offsets), offsets, strict=True):
                (alone,) = sections(mesh, plane, [offset])
                assert np.array_equal(stacked.points, alone.points)
                for field in ("starts", "closed", "outline"):
                    assert getattr(stacked, field).tolist() == getattr(alone, field).tolist()
                assert (stacked.area, stacked.perimeter) == pytest.approx((alone.area, alone.perimeter))
                assert alone.area < 1e-9 or stacked.centroid == pytest.approx(alone.centroid)
