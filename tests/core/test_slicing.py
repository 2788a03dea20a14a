from dataclasses import replace

import numpy as np
import pytest
from judging import (
    areas,
    assert_clean_halves,
    assert_solid,
    assert_valid,
    border,
    fan_triangles,
    sides,
    volume,
    volume_above,
)
from solids import (
    SOLIDS,
    box,
    comb,
    cone,
    hills,
    inside_out,
    level,
    moved,
    planes_through,
    prism,
    random_voxels,
    sheared,
    torus,
    turned,
    unwelded,
    with_edges,
    without,
)

from planewright.core import GeometryError, Mesh, Plane, slice_mesh
from planewright.core.slicing import Slicer

FORMS = {
    "plain": lambda mesh, _: mesh,
    "turned": turned,
    "far": lambda mesh, random: moved(turned(mesh, random), (300, -200, 100)),
    "tiny": lambda mesh, random: replace(mesh, vertices=turned(mesh, random).vertices / 1000),
    "inside out": lambda mesh, _: inside_out(mesh),
    "sheared": sheared,
}


def places(mesh):
    """Each face as the places of its corners, in order."""
    return {tuple(map(tuple, mesh.vertices[face].tolist())) for face in mesh.faces}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SOLIDS)
def test_both_halves_are_clean(name, form):
    random = np.random.default_rng([list(SOLIDS).index(name), list(FORMS).index(form)])
    mesh = with_edges(FORMS[form](SOLIDS[name](random), random))
    for index, plane in enumerate(planes_through(mesh, random, 10)):
        result = slice_mesh(mesh, plane, fill=("NGONS", "TRIANGLES")[index % 2])
        assert_clean_halves(mesh, plane, result, volume_above(mesh, plane))


@pytest.mark.parametrize("name", SOLIDS)
def test_an_unwelded_solid_is_capped_and_keeps_its_seams(name):
    random = np.random.default_rng(1)
    mesh = with_edges(turned(SOLIDS[name](random), random))
    soup = with_edges(unwelded(mesh))
    for plane in planes_through(mesh, random, 10):
        result = slice_mesh(soup, plane)
        assert_clean_halves(soup, plane, result, volume_above(mesh, plane), welded=True)
        for half in (result.above, result.below):
            source = np.repeat(half.face_origin.carry(np.arange(soup.face_count)), half.sizes)
            pairs = np.column_stack([half.corners, source])[np.repeat(~half.caps, half.sizes)]
            assert len(np.unique(pairs, axis=0)) == len(np.unique(pairs[:, 0]))


@pytest.mark.parametrize("seed", range(6))
def test_warped_faces_give_closed_halves(seed):
    random = np.random.default_rng(seed)
    flat = (comb(random), torus(), random_voxels(random))[seed % 3]
    mesh = with_edges(moved(flat, random.uniform(-0.1, 0.1, flat.vertices.shape)))
    for plane in planes_through(mesh, random, 15):
        result = slice_mesh(mesh, plane)
        for half, side in ((result.above, 1), (result.below, -1)):
            assert_solid(half)
            assert (plane.distance_to_point(half.vertices) * side > -1e-4).all()
        assert volume(result.above) + volume(result.below) == pytest.approx(volume(mesh), rel=0.15)


@pytest.mark.parametrize("name", SOLIDS)
def test_faces_that_are_not_crossed_stay_exactly_as_they_were(name):
    random = np.random.default_rng(2)
    mesh = with_edges(SOLIDS[name](random))
    for plane in planes_through(mesh, random, 5):
        heights = plane.distance_to_point(mesh.vertices)
        crossed = [i for i, face in enumerate(mesh.faces) if heights[face].min() < -1e-5 and heights[face].max() > 1e-5]
        result = slice_mesh(mesh, plane)
        assert places(without(mesh, crossed)) <= places(result.above) | places(result.below)


@pytest.mark.parametrize("name", SOLIDS)
def test_the_same_cut_again_finds_nothing_to_do(name):
    random = np.random.default_rng(3)
    mesh = with_edges(turned(SOLIDS[name](random), random))
    for plane in planes_through(mesh, random, 4):
        result = slice_mesh(mesh, plane)
        for half, keep in ((result.above, "KEEP_ABOVE"), (result.below, "KEEP_BELOW")):
            for mode in ("SPLIT", keep, "CUT_ONLY"):
                assert Slicer(half, plane, mode, old_caps=half.caps).run().remainder is None


@pytest.mark.parametrize("name", SOLIDS)
def test_cut_only_adds_a_loop_and_leaves_the_shape(name):
    random = np.random.default_rng(4)
    mesh = with_edges(SOLIDS[name](random))
    for plane in planes_through(mesh, random, 5):
        looped = Slicer(mesh, plane, "CUT_ONLY").run().remainder or mesh
        assert_solid(looped)
        assert (volume(looped), areas(looped).sum()) == pytest.approx((volume(mesh), areas(mesh).sum()), rel=1e-5)
        heights = plane.distance_to_point(looped.vertices)
        assert all(heights[face].min() > -1e-4 or heights[face].max() < 1e-4 for face in looped.faces)
        assert Slicer(looped, plane, "CUT_ONLY").run().remainder is None
        if looped is not mesh:
            assert looped.cut_edges.any()
            assert np.abs(heights[looped.edges[looped.cut_edges]]).max() < 1e-4


@pytest.mark.parametrize("name", SOLIDS)
def test_a_gap_takes_out_a_kerf(name):
    random = np.random.default_rng(5)
    mesh = with_edges(SOLIDS[name](random))
    for plane in [level(1.5), *planes_through(mesh, random, 3)]:
        result = slice_mesh(mesh, plane, gap=1)
        assert_solid(result.above)
        assert_solid(result.below)
        assert volume(result.above) == pytest.approx(volume_above(mesh, plane.offset(0.5)), abs=1e-3)
        assert volume(result.below) == pytest.approx(volume_above(mesh, -plane.offset(-0.5)), abs=1e-3)


def test_cut_only_with_a_gap_adds_two_loops():
    looped = Slicer(with_edges(box()), level(0.5), "CUT_ONLY", gap=0.5).run().remainder
    assert_solid(looped)
    assert sorted(looped.vertices[looped.edges[looped.cut_edges], 2].mean(1)) == [0.25] * 4 + [0.75] * 4


@pytest.mark.parametrize(
    ("mode", "height", "gap", "kept", "split_off"),
    [
        ("SPLIT", 0.25, 0, 0.25, 0.75),
        ("KEEP_ABOVE", 0.25, 0, 0.75, None),
        ("KEEP_BELOW", 0.25, 0, 0.25, None),
        ("SPLIT", 0, 0, None, None),
        ("SPLIT", 1, 0, None, None),
        ("KEEP_ABOVE", 0, 0, None, None),
        ("KEEP_BELOW", 0, 0, 0, None),
        ("SPLIT", 0, 0.5, 0.75, None),
        ("SPLIT", 1, 0.5, 0.75, None),
        ("SPLIT", 0.5, 2, 0, None),
    ],
)
def test_where_the_parts_go(mode, height, gap, kept, split_off):
    outcome = Slicer(with_edges(box()), level(height), mode, gap=gap).run()
    assert [part and volume(part) for part in (outcome.remainder, outcome.split_off)] == pytest.approx(
        [kept, split_off]
    )
    assert outcome.keeps_nothing == (kept == 0)


def test_a_notch_that_touches_the_plane_parts_its_face():
    mesh = prism([(0, 0), (4, 0), (4, 3), (2, 1), (0, 3)])
    for plane in (Plane((0, 1, 0), -1), Plane((0, -1, 0), 1)):
        assert_clean_halves(mesh, plane, slice_mesh(mesh, plane), volume_above(mesh, plane))


def test_unwelded_faces_that_meet_in_a_notch_give_two_caps():
    mesh = prism([(0, 0), (4, 0), (4, 3), (2, 1), (0, 3)])
    soup, plane = unwelded(mesh), Plane.from_points((0, 1, 1), (4, 1, 1), (0, 3, 0))
    result = slice_mesh(soup, plane, fill="TRIANGLES")
    assert_clean_halves(soup, plane, result, volume_above(mesh, plane), welded=True)
    assert result.below.caps.sum() == 2


@pytest.mark.parametrize("depth", [2e-6, 5e-6, 1e-4])
def test_the_tip_of_a_needle_keeps_an_area(depth):
    random = np.random.default_rng(6)
    needle = cone(0.002, 1, 12)
    for _ in range(5):
        mesh = with_edges(turned(needle, random))
        tip = mesh.vertices[needle.vertices[:, 2].argmax()].astype(float)
        result = slice_mesh(mesh, Plane.from_normal_and_point(tip, tip * (1 - depth)))
        for half in (result.above, result.below):
            assert_solid(half)
            assert areas(half).min() > 1e-14 * mesh.diagonal**2


@pytest.mark.parametrize("seed", range(8))
def test_details_as_fine_as_the_tolerance_leave_the_halves_closed(seed):
    random = np.random.default_rng(seed)
    coarse = (hills(random, 6), random_voxels(random, 5))[seed % 2]
    triangles = Mesh.from_faces(coarse.vertices, fan_triangles(coarse))
    # Whole rows of cells shrink to a few steps of float32.
    steps = np.where(random.random((7, 3)) < 0.5, random.uniform(0, 1e-5, (7, 3)), 1).cumsum(0)
    mesh = with_edges(
        turned(replace(triangles, vertices=np.take_along_axis(steps, coarse.vertices.astype(int), 0)), random)
    )
    for index, plane in enumerate(planes_through(mesh, random, 10)):
        result = slice_mesh(mesh, plane, fill=("NGONS", "TRIANGLES")[index % 2])
        for half in (result.above, result.below):
            assert_valid(half)
            assert not border(half)
            assert max(sides(half).values(), default=1) == 1
        assert volume(result.above) + volume(result.below) == pytest.approx(volume(mesh), abs=1e-3)


def test_map_coordinates_do_not_blur_heights():
    mesh = with_edges(box((5e6, 4e5, 0), (5e6 + 64, 4e5 + 64, 0.01)))
    assert volume(slice_mesh(mesh, level(0.004)).above) == pytest.approx(64 * 64 * 0.006, rel=1e-5)


def test_loose_edges_and_points_go_to_their_sides():
    cube = box()
    extra = [(2, 0, 0), (2, 0, 1), (3, 0, 0.9), (4, 0, 0.9), (5, 0, 0.1), (6, 0, 0.8), (7, 0, 0.25)]
    mesh = with_edges(replace(cube, vertices=np.vstack([cube.vertices, extra])), [(8, 9), (10, 11)])
    result = slice_mesh(mesh, level(0.25))
    for half, wires, points in ((result.above, [0.75, 1], [6]), (result.below, [0.25], [5, 7])):
        assert_valid(half)
        assert sorted(np.linalg.norm(np.diff(half.vertices[half.wires], axis=1), axis=2).ravel()) == wires
        assert half.vertices[half.loose_vertices, 0].tolist() == points


def test_a_loose_edge_is_not_doubled_by_the_cut():
    mesh = with_edges(box(), [(0, 3)])
    result = slice_mesh(mesh, Plane.from_points(*mesh.vertices[[0, 3, 4]]))
    assert_solid(result.above)
    assert_solid(result.below)


def test_an_empty_mesh_has_empty_halves():
    result = slice_mesh(Mesh.from_faces([], []), level(0))
    assert len(result.above.vertices) == len(result.below.vertices) == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"gap": -1}, "negative"), ({"gap": np.nan}, "NaN"), ({"fill": "QUADS"}, "fill"), ({"mode": "KEEP"}, "mode")],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(GeometryError, match=cause):
        Slicer(box(), level(0.5), **options)
