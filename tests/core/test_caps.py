import numpy as np
import pytest
import shapely
from judging import (
    area_vectors,
    areas,
    assert_solid,
    assert_valid,
    border,
    volume,
)
from solids import (
    UP,
    box,
    comb,
    inside_out,
    joined,
    level,
    moved,
    prism,
    terrain,
    tube,
    unwelded,
    voxels,
    with_edges,
    without,
)

from planewright.core import Mesh, Plane, slice_mesh
from planewright.core.slicing import Slicer


def perforated(columns, rows):
    filled = np.ones((2 * columns + 1, 2 * rows + 1, 1), bool)
    filled[1::2, 1::2] = False
    return voxels(filled)


def cap_outlines(half):
    return [
        shapely.Polygon(half.vertices[face, :2]) for face, is_cap in zip(half.faces, half.caps, strict=True) if is_cap
    ]


@pytest.mark.parametrize(
    ("mesh", "count"),
    [
        (box(), 1),
        (comb(np.random.default_rng(0)), 1),
        (joined(box(), box((2, 0, 0), (3, 1, 1))), 2),
        (tube(), 2),
        (joined(tube(3, 4), tube(1, 2), box((-0.5, -0.5, 0), (0.5, 0.5, 1))), 5),
        (perforated(2, 1), 2),
        (perforated(5, 1), 2),
        (perforated(3, 3), 2),
    ],
)
def test_caps_are_the_fewest_simple_polygons(mesh, count):
    result = slice_mesh(mesh, level(0.5))
    for half in (result.above, result.below):
        outlines = cap_outlines(half)
        assert len(outlines) == count
        assert all(outline.is_valid for outline in outlines)
        assert sum(outline.area for outline in outlines) == pytest.approx(shapely.union_all(outlines).area)


@pytest.mark.parametrize("fill", ["NGONS", "TRIANGLES"])
@pytest.mark.parametrize("mesh", [voxels(np.ones((40, 2, 1), bool)), perforated(4, 3)])
def test_caps_keep_every_rim_vertex_and_have_no_slivers(mesh, fill):
    below = slice_mesh(mesh, level(0.5), fill=fill).below
    assert_solid(below)
    on_caps = set(below.corners[np.repeat(below.caps, below.sizes)].tolist())
    assert on_caps == set(np.flatnonzero(below.vertices[:, 2] == 0.5).tolist())
    assert area_vectors(below)[below.caps, 2].min() > 0.49
    assert fill == "NGONS" or (below.sizes[below.caps] == 3).all()


def test_a_face_on_the_plane_is_not_capped_over():
    step = voxels(np.array([[[True, True]], [[True, False]]]))
    result = slice_mesh(step, level(1))
    assert [areas(half)[half.caps].sum() for half in (result.above, result.below)] == [1, 1]


def test_a_loop_that_crosses_itself_is_still_closed():
    angles = np.arange(5) * 4 * np.pi / 5
    star = prism(np.column_stack([np.cos(angles), np.sin(angles)]))
    for fill in ("NGONS", "TRIANGLES"):
        assert_solid(slice_mesh(star, level(0.5), fill=fill).below)


def test_a_body_with_no_thickness_is_not_parted():
    wafer = with_edges(box((0, 0, 0), (1, 1, 1e-8)))
    assert Slicer(wafer, level(0)).run().remainder is None


def test_without_a_fill_the_rim_stays_open_and_is_marked():
    below = slice_mesh(with_edges(box()), level(0.5), fill=None).below
    assert not below.caps.any()
    assert {frozenset(edge) for edge in border(below)} == set(map(frozenset, below.edges[below.cut_edges].tolist()))


@pytest.mark.parametrize("holes", [[1], [1, 41, 81]])
@pytest.mark.parametrize("form", [lambda mesh: mesh, unwelded, inside_out])
def test_small_holes_on_the_rim_are_bridged(holes, form):
    whole = prism([(np.cos(angle), np.sin(angle)) for angle in np.arange(100) * np.pi / 50])
    outcome = Slicer(with_edges(form(without(whole, holes))), level(0.5)).run()
    assert (outcome.rims.capped, outcome.rims.bridged, outcome.rims.left_open) == (1, 1, 0)
    for half in (outcome.remainder, outcome.split_off):
        assert_valid(half)
        assert areas(half)[half.caps] == pytest.approx([areas(whole)[-1]], rel=1e-5)


def test_a_rim_with_a_wide_gap_is_left_open_and_counted():
    mesh = with_edges(joined(without(box(), [0]), box((2, 0, 0), (3, 1, 1))))
    outcome = Slicer(mesh, level(0.5)).run()
    assert (outcome.rims.capped, outcome.rims.left_open) == (1, 1)
    below = outcome.remainder
    assert below.caps.sum() == 1
    assert below.open_edges.sum() == 3
    assert below.vertices[below.edges[below.open_edges], 0].max() == 1


@pytest.mark.parametrize("seed", range(4))
def test_an_open_sheet_is_simply_cut(seed):
    random = np.random.default_rng(seed)
    sheet = with_edges(terrain(random.uniform(0, 0.3 * seed, (8, 8))))
    outcome = Slicer(sheet, Plane.from_normal_and_point((1, 0.3, 0), (3.3, 3, 0))).run()
    assert (outcome.rims.capped, outcome.rims.left_open) == (0, 0)
    assert areas(outcome.remainder).sum() + areas(outcome.split_off).sum() == pytest.approx(areas(sheet).sum())


def test_sheets_side_by_side_are_not_capped_to_each_other():
    sheet = terrain(np.zeros((30, 3)))
    outcome = Slicer(with_edges(joined(sheet, inside_out(moved(sheet, UP)))), Plane((0, 1, 0), -0.5)).run()
    assert (outcome.rims.capped, outcome.rims.left_open) == (0, 0)


@pytest.mark.parametrize("plane", [level(0.1), Plane((0, 0.02, 1), -0.3), Plane((0, 1, 0), -3.5)])
def test_the_troughs_of_a_wavy_sheet_are_not_capped(plane):
    outcome = Slicer(with_edges(terrain(np.sin(np.indices((30, 30))[0]))), plane).run()
    assert outcome.split_off.face_count
    assert (outcome.rims.capped, outcome.rims.left_open) == (0, 0)


def test_a_border_that_lies_in_the_plane_stays_open():
    cup = with_edges(without(box(), [5]))
    assert not slice_mesh(cup, level(1)).below.caps.any()


def test_faces_that_are_wound_the_wrong_way_do_not_open_the_rim():
    whole = tube(segments=12)
    faces = [face[::-1] if index % 7 == 0 else face for index, face in enumerate(whole.faces)]
    result = slice_mesh(Mesh.from_faces(whole.vertices, faces), level(0.5))
    assert result.open_rims == 0
    assert area_vectors(result.below)[result.below.caps, 2].sum() == pytest.approx(volume(whole) / 2)
