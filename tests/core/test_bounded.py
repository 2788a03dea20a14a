from dataclasses import replace

import numpy as np
import pytest
from judging import (
    areas,
    assert_solid,
    assert_valid,
    fan_triangles,
    volume,
    volume_above,
)
from solids import (
    SOLIDS,
    box,
    inside_out,
    joined,
    level,
    planes_through,
    sheared,
    torus,
    tube,
    unwelded,
    voxels,
    with_edges,
)

from planewright.core import Mesh, Plane, Triangle
from planewright.core.part import Elements
from planewright.core.slicing import Slicer

LEGS = np.zeros((5, 1, 4), bool)
LEGS[[0, 2, 4]] = LEGS[:, :, 3] = True
ROUND_FIRST_LEG = Triangle((-1, -1, 0), (1.9, -1, 0), (0.5, 3, 0))
INSIDE_FIRST_LEG = Triangle((0.4, 0.4, 0), (0.6, 0.4, 0), (0.5, 0.6, 0))
BOUNDS = {
    "selection": lambda mesh: mesh.vertices[:, 0] == 0,
    "triangle round it": lambda _: ROUND_FIRST_LEG,
    "triangle inside it": lambda _: INSIDE_FIRST_LEG,
}


def table():
    """Three legs of 1 by 1 by 3 under a top of 5 by 1 by 1."""
    return with_edges(voxels(LEGS))


def hiding(mesh, faces):
    """Faces hidden as Blender hides them: with the edges and vertices that no other face has."""
    shown = np.repeat(~faces, mesh.sizes)
    vertices = ~np.isin(np.arange(len(mesh.vertices)), mesh.corners[shown])
    return Elements(vertices, ~np.isin(np.arange(len(mesh.edges)), mesh.corner_edges[shown]), faces)


def centres(mesh):
    return np.array([mesh.vertices[face].mean(0) for face in mesh.faces])


@pytest.mark.parametrize("form", [lambda mesh: mesh, unwelded, inside_out], ids=["plain", "unwelded", "inside out"])
@pytest.mark.parametrize(("height", "gap"), [(1.5, 0), (1, 0), (1.5, 0.5), (1.5, 1), (1, 0.5)])
@pytest.mark.parametrize("bound", BOUNDS)
def test_only_the_chosen_leg_is_cut(bound, height, gap, form):
    mesh = with_edges(form(table()))
    foot = height - gap / 2
    rest = abs(volume(mesh)) - foot - gap
    for mode, expected in {"SPLIT": [foot, rest], "KEEP_ABOVE": [rest], "KEEP_BELOW": [foot]}.items():
        outcome = Slicer(mesh, level(height), mode, gap=gap, within=BOUNDS[bound](mesh)).run()
        parts = [part for part in (outcome.remainder, outcome.split_off) if part is not None]
        assert [abs(volume(part)) for part in parts] == pytest.approx(expected)
        assert not outcome.still_joined
        for part in parts:
            assert_solid(part, welded=form is unwelded)
            assert (part.vertices[part.vertices[:, 0] > 1, 2] % 1 == 0).all()


@pytest.mark.parametrize("gap", [0, 0.5])
@pytest.mark.parametrize("bound", BOUNDS)
def test_cut_only_rings_the_chosen_leg(bound, gap):
    mesh = table()
    looped = Slicer(mesh, level(1.5), "CUT_ONLY", gap=gap, within=BOUNDS[bound](mesh)).run().remainder
    assert_solid(looped)
    assert len(looped.vertices) - len(mesh.vertices) == looped.cut_edges.sum() == (8 if gap else 4)
    assert looped.vertices[looped.edges[looped.cut_edges], 0].max() == 1


@pytest.mark.parametrize("gap", [0, 0.4])
@pytest.mark.parametrize("name", SOLIDS)
def test_with_everything_selected_it_is_the_whole_cut(name, gap):
    random = np.random.default_rng(0)
    mesh = with_edges(SOLIDS[name](random))
    everything = np.ones(len(mesh.vertices), bool)
    for plane in planes_through(mesh, random, 4):
        outcome = Slicer(mesh, plane, gap=gap, within=everything).run()
        parts = [part for part in (outcome.remainder or mesh, outcome.split_off) if part is not None]
        for part in parts:
            assert_solid(part)
        left = sum(map(volume, parts))
        outside_kerf = volume_above(mesh, plane.offset(gap / 2)) + volume_above(mesh, -plane.offset(-gap / 2))
        # A kerf goes only where the plane itself has a loop.
        assert outside_kerf - 1e-3 < left < volume(mesh) + 1e-3
        assert not outcome.still_joined


@pytest.mark.parametrize("name", SOLIDS)
def test_any_selection_leaves_closed_parts(name):
    random = np.random.default_rng(1)
    mesh = with_edges(SOLIDS[name](random))
    for plane in planes_through(mesh, random, 8):
        outcome = Slicer(mesh, plane, within=random.random(len(mesh.vertices)) < 0.1).run()
        parts = [part for part in (outcome.remainder or mesh, outcome.split_off) if part is not None]
        for part in parts:
            assert_solid(part)
        assert sum(map(volume, parts)) == pytest.approx(volume(mesh), rel=1e-5)


@pytest.mark.parametrize("gap", [0, 0.2])
def test_a_ring_that_is_cut_once_stays_one_piece(gap):
    ring = with_edges(torus())
    outcome = Slicer(ring, Plane((0, 1, 0)), gap=gap, within=ring.vertices[:, 0] > 2).run()
    assert outcome.still_joined
    assert outcome.split_off is None
    assert_solid(outcome.remainder)
    assert outcome.remainder.caps.sum() == 2
    assert volume(ring) - volume(outcome.remainder) == pytest.approx(2 * gap, abs=1e-4)


@pytest.mark.parametrize("form", [lambda mesh: mesh, unwelded], ids=["plain", "unwelded"])
@pytest.mark.parametrize("gap", [0, 0.2])
@pytest.mark.parametrize("mode", ["SPLIT", "KEEP_ABOVE", "CUT_ONLY"])
def test_the_same_bounded_cut_again_finds_nothing_to_do(mode, gap, form):
    in_ring = Triangle((2, 0.3, 0), (2.1, 0.3, 0), (2, 0.3, 0.1))
    for mesh, plane, within in ((table(), level(1.5), ROUND_FIRST_LEG), (torus(), in_ring.plane, in_ring)):
        slicer = Slicer(with_edges(form(mesh)), plane, mode, gap=gap, within=within)
        kept = slicer.run().remainder
        assert replace(slicer, mesh=kept, old_caps=kept.caps).run().remainder is None


@pytest.mark.parametrize("gap", [0, 2])
def test_unwelded_faces_that_touch_the_plane_at_a_corner_do_not_hold_the_sides_together(gap):
    block = voxels(np.ones((1, 1, 4), bool))
    soup = with_edges(unwelded(Mesh.from_faces(block.vertices, fan_triangles(block))))
    outcome = Slicer(soup, level(2), gap=gap, within=soup.vertices[:, 0] == 0).run()
    assert [volume(outcome.remainder), volume(outcome.split_off)] == pytest.approx([2 - gap / 2] * 2)


def test_an_outline_takes_its_holes_along():
    pipe = with_edges(joined(tube(), box((5, 0, 0), (6, 1, 2))))
    outcome = Slicer(pipe, level(0.5), within=np.isclose(pipe.vertices[:, 0], 2)).run()
    assert_solid(outcome.split_off)
    assert volume(outcome.split_off) == pytest.approx(volume(tube()) * 0.75)


def test_a_cavity_goes_with_the_piece_round_it():
    mesh = with_edges(joined(box((0, 0, 0), (3, 3, 6)), inside_out(box((1, 1, 4), (2, 2, 5)))))
    outcome = Slicer(mesh, level(2), within=mesh.vertices[:, 0] == 0).run()
    assert [volume(outcome.remainder), volume(outcome.split_off)] == pytest.approx([18, 35])


def test_a_cavity_inside_the_kerf_goes_with_it():
    mesh = with_edges(joined(box((0, 0, 0), (3, 3, 6)), inside_out(box((1, 1, 3.25), (2, 2, 3.75)))))
    outcome = Slicer(mesh, level(3), gap=2, within=mesh.vertices[:, 0] == 0).run()
    assert [volume(outcome.remainder), volume(outcome.split_off)] == pytest.approx([18, 18])


def test_a_triangle_is_in_world_space():
    mesh = sheared(table(), np.random.default_rng(0))
    corners = np.c_[INSIDE_FIRST_LEG.corners[:, :2], np.full(3, 1.5), np.ones(3)] @ mesh.matrix[:3].T
    triangle = Triangle(*corners)
    outcome = Slicer(mesh, level(1.5).transformed(mesh.matrix), within=triangle).run()
    assert volume(outcome.remainder) == pytest.approx(1.5 * np.linalg.det(mesh.matrix))


@pytest.mark.parametrize("mode", ["SPLIT", "KEEP_ABOVE", "CUT_ONLY"])
@pytest.mark.parametrize("gap", [0, 0.5])
def test_a_bound_that_touches_no_loop_changes_nothing(mode, gap):
    mesh = table()
    for within in (np.zeros(len(mesh.vertices), bool), Triangle((9, 9, 0), (10, 9, 0), (9, 10, 0))):
        assert Slicer(mesh, level(1.5), mode, gap=gap, within=within).run().remainder is None
    assert Slicer(mesh, level(9), mode, gap=gap, within=ROUND_FIRST_LEG).run().remainder is None


@pytest.mark.parametrize("mode", ["SPLIT", "KEEP_ABOVE", "KEEP_BELOW", "CUT_ONLY"])
@pytest.mark.parametrize("gap", [0, 0.5])
@pytest.mark.parametrize("bounded", [False, True])
def test_hidden_faces_stay_whole_in_the_source(mode, gap, bounded):
    random = np.random.default_rng(0)
    mesh = table()
    within = np.ones(len(mesh.vertices), bool) if bounded else None
    for plane in [level(1.5), *planes_through(mesh, random, 4)]:
        hidden = hiding(mesh, random.random(mesh.face_count) < 0.25)
        outcome = Slicer(mesh, plane, mode, gap=gap, within=within, hidden=hidden).run()
        if (kept := outcome.remainder) is None:
            continue
        assert_valid(kept)
        is_hidden = hidden.carried_to(kept).faces
        assert (
            sorted(kept.face_origin.carry(np.arange(mesh.face_count))[is_hidden])
            == np.flatnonzero(hidden.faces).tolist()
        )
        assert areas(kept)[is_hidden] == pytest.approx(1, rel=1e-5)
        if outcome.split_off is not None:
            assert_valid(outcome.split_off)
            assert not hidden.carried_to(outcome.split_off).faces.any()


def test_a_rim_that_hidden_faces_interrupt_is_left_open():
    mesh = table()
    outcome = Slicer(mesh, level(1.5), hidden=hiding(mesh, (centres(mesh) == (0, 0.5, 1.5)).all(1))).run()
    assert (outcome.rims.capped, outcome.rims.left_open) == (2, 1)
    assert outcome.remainder.open_edges.any()


def test_a_body_that_is_wholly_hidden_is_left_alone():
    mesh = with_edges(joined(box(), box((2, 0, 0), (3, 1, 1))))
    outcome = Slicer(mesh, level(0.25), hidden=hiding(mesh, centres(mesh)[:, 0] > 1)).run()
    assert_solid(outcome.remainder)
    assert [volume(outcome.remainder), volume(outcome.split_off)] == pytest.approx([1.25, 0.75])
    assert (outcome.rims.capped, outcome.rims.left_open) == (1, 0)
