"""The jobs. Each is a name, what it starts from, our way, a check of our result, and the peers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import blender_peers as blender
from . import checks, ours, shapes, stage
from . import library_peers as library
from .ours import STACK, STACK_OPTIONS, core, export, on_mesh, on_points, operator
from .stage import Setting
from .timing import Check, Job, Way

OBJECT, EDIT = Setting(), Setting(editing=True)
THREE = replace(EDIT, select=stage.three)
FRONT = replace(EDIT, select=stage.front)
FEW = replace(EDIT, select=stage.few)
PRISM = Setting(plane_from_three=True)
SCAN = Setting(shapes.scan, editing=True)

SLICE, MEASURE, PROJECT = operator("slice", mode="KEEP_BELOW"), operator("measure"), operator("project")
BMESH_BISECT, BISECT = blender.bmesh_bisect(), blender.bisect()
FLATTENERS = [blender.scale_to_zero, blender.flatten]
HALVERS = [library.trimesh_halves, library.manifold_halves]
STACKERS = [library.manifold_sections(STACK), library.trimesh_sections(STACK)]
TRIMESH = library.trimesh_figures

OBJECT_SLICE = Job("slice with cap, Object Mode", OBJECT, SLICE, checks.capped, [BMESH_BISECT, blender.boolean], 3)
EDIT_SLICE = Job("slice with cap, Edit Mode", EDIT, SLICE, checks.capped, [BISECT], 2)
OBJECT_MEASURE = Job("measure, Object Mode", OBJECT, MEASURE, checks.measured, [TRIMESH], 3)


def main() -> Iterator[Job]:
    yield OBJECT_SLICE
    yield EDIT_SLICE
    yield Job("project, Edit Mode, all selected", EDIT, PROJECT, checks.projected, FLATTENERS, 2)
    peers = [blender.scale_to_zero_from_object_mode, blender.numpy_projection]
    yield Job("project, Object Mode", OBJECT, PROJECT, checks.projected, peers)
    select = operator("select_in_triangle")
    yield Job("select in triangle, Edit Mode", THREE, select, checks.selected_some, [blender.triangle_loop], 1.2)
    yield OBJECT_MEASURE
    yield Job("`core.slice_mesh`, both halves", OBJECT, on_mesh(core.slice_mesh), checks.has_halves, HALVERS, 3)
    yield Job("`core.sections`, 100 planes", OBJECT, on_mesh(core.sections, STACK), checks.has_sections, STACKERS, 2)


def features() -> Iterator[Job]:
    for group in (_planes, _selections, _projections, _slices, _measurements, _sections, _in_core):
        yield from group()


def awkward() -> Iterator[Job]:
    settings = {
        "shuffled order": Setting(shapes.shuffled),
        "triangle soup": Setting(shapes.soup),
        "huge n-gons": Setting(shapes.gear),
        "a loop per 100 faces": Setting(shapes.pillars),
        "a tenth on the plane": Setting(shapes.terrace),
        "300 objects": Setting(copies=300),
        "8 UV maps": Setting(extra=stage.uv_maps),
        "8 shape keys": Setting(extra=stage.shape_keys),
        "8 vertex groups": Setting(extra=stage.vertex_groups),
        "custom normals": Setting(extra=stage.custom_normals),
    }
    for name, setting in settings.items():
        sliced = checks.cut if setting.shape is shapes.soup else checks.capped
        # The peers' time grows with the square of the number of loops.
        limit = 300_000 if setting.shape is shapes.pillars else float("inf")
        script, bisect, figures = (replace(peer, most_faces=limit) for peer in (BMESH_BISECT, BISECT, TRIMESH))
        yield Job(f"{name}: slice, Object Mode", setting, SLICE, sliced, [script])
        yield Job(f"{name}: slice, Edit Mode", replace(setting, editing=True), SLICE, sliced, [bisect])
        yield Job(f"{name}: measure, Object Mode", setting, MEASURE, checks.measured, [figures])
    yield Job("100 selected: project", FEW, PROJECT, checks.projected, FLATTENERS)
    yield Job("100 selected: add plane", FEW, operator("plane_add"), checks.added_object, [blender.svd_script])
    yield Job("100 selected: slice", FEW, SLICE, checks.capped)
    measure = operator("measure", within="SELECTION")
    yield Job("100 selected: measure the selection", FEW, measure, checks.measured_part("SELECTION"))


def scaling() -> Iterator[Job]:
    yield from (OBJECT_SLICE, EDIT_SLICE, OBJECT_MEASURE)


def _both_modes(
    name: str, way: Way, check: Check, peers: Sequence[Way] = (), setting: Setting = OBJECT
) -> Iterator[Job]:
    yield Job(f"{name}, Object Mode", setting, way, check, peers)
    yield Job(f"{name}, Edit Mode", replace(setting, editing=True), way, check, peers)


def _planes() -> Iterator[Job]:
    add = operator("plane_add")
    yield Job("add plane, three vertices, Edit Mode", THREE, add, checks.added_object, [blender.plane_loop])
    for method in ("LEAST_SQUARES", "ROBUST", "MINIMUM_ZONE"):
        by_svd = method == "LEAST_SQUARES"
        add = operator("plane_add", fit=method)
        yield Job(f"add plane, {method}, Edit Mode", SCAN, add, checks.found_floor, [blender.svd_script] * by_svd)
        yield Job(f"`core.fit_plane`, {method}", SCAN, ours.fit(method), checks.is_floor, [library.svd] * by_svd)
    yield from _both_modes("level", operator("level"), checks.levelled)


def _selections() -> Iterator[Job]:
    by_plane, in_front = operator("select_by_plane"), operator("select_in_triangle", front_only=True)
    yield Job("select by plane, Edit Mode", THREE, by_plane, checks.selected_some, [blender.side_loop])
    yield Job("select in triangle, front only, Edit Mode", THREE, in_front, checks.selected_some)
    yield Job("select extreme vertex, Edit Mode", FEW, operator("select_extreme"), checks.selected_one)


def _projections() -> Iterator[Job]:
    for axis, direction in {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}.items():
        along, loop = operator("project", direction=axis), blender.projection_loop(direction)
        yield Job(f"project along {axis}, Object Mode", OBJECT, along, checks.projected)
        yield Job(f"project along {axis}, Edit Mode", EDIT, along, checks.projected, [loop])
    top = replace(EDIT, select=stage.top)
    yield Job("project half, Edit Mode", top, PROJECT, checks.projected, FLATTENERS)
    yield Job("project along EDGES, Edit Mode", top, operator("project", direction="EDGES"), checks.projected)
    yield from _both_modes("project what is ABOVE", operator("project", side="ABOVE"), checks.cut)


def _slices() -> Iterator[Job]:
    split, loop = operator("slice"), operator("slice", mode="CUT_ONLY")
    yield Job("slice, SPLIT, Object Mode", OBJECT, split, checks.split, [blender.bmesh_bisect(keep=("below", "above"))])
    yield Job("slice, SPLIT, Edit Mode", EDIT, split, checks.split)
    yield Job("slice, CUT_ONLY, Object Mode", OBJECT, loop, checks.remeshed, [blender.bmesh_bisect(keep=())])
    yield Job("slice, CUT_ONLY, Edit Mode", EDIT, loop, checks.remeshed, [blender.bisect(cut_only=True)])
    triangles = operator("slice", mode="KEEP_BELOW", fill="TRIANGLES")
    yield Job("slice, triangle caps, Object Mode", OBJECT, triangles, checks.capped, [BMESH_BISECT])
    yield Job("slice, triangle caps, Edit Mode", EDIT, triangles, checks.capped, [BISECT])
    yield from _both_modes("slice with a gap", operator("slice", gap=0.05), checks.split)
    yield Job("slice and lay flat, Object Mode", OBJECT, operator("slice", lay_flat=True), checks.added_object)
    in_selection, in_prism = (operator("slice", mode="KEEP_BELOW", within=part) for part in ("SELECTION", "TRIANGLE"))
    yield Job("slice within SELECTION, Edit Mode", FRONT, in_selection, checks.remeshed, [BISECT])
    yield from _both_modes("slice within TRIANGLE", in_prism, checks.remeshed, setting=PRISM)


def _measurements() -> Iterator[Job]:
    yield Job("measure, Edit Mode", EDIT, MEASURE, checks.measured, [TRIMESH])
    in_selection, in_prism = (operator("measure", within=part) for part in ("SELECTION", "TRIANGLE"))
    yield Job("measure within SELECTION, Edit Mode", FRONT, in_selection, checks.measured_part("SELECTION"))
    yield from _both_modes("measure within TRIANGLE", in_prism, checks.measured_part("TRIANGLE"), setting=PRISM)
    for suffix in ("json", "csv"):
        yield Job(f"export {suffix.upper()}, Object Mode", OBJECT, export("measure_export", suffix), checks.wrote_file)
    yield from _both_modes("show deviation map", operator("deviation_show"), checks.coloured)
    yield from _both_modes("hide deviation map", ours.hide_deviation, checks.uncoloured)


def _sections() -> Iterator[Job]:
    yield from _both_modes("section", operator("section"), checks.added_object, [library.trimesh_section])
    stack = operator("section", **STACK_OPTIONS)
    yield Job("100 sections, Object Mode", OBJECT, stack, checks.added_object, STACKERS[:1])
    for suffix in ("svg", "dxf"):
        one, many = export("section_export", suffix), export("section_export", suffix, **STACK_OPTIONS)
        peers = [library.trimesh_drawing(suffix)]
        yield Job(f"export section as {suffix.upper()}, Object Mode", OBJECT, one, checks.wrote_file, peers)
        yield Job(f"export 100 sections as {suffix.upper()}, Object Mode", OBJECT, many, checks.wrote_file)
    yield Job("live section, first step", OBJECT, ours.first_live_section, checks.has_sections)
    for drag in (ours.sliding, ours.tilting):
        live, peers = ours.live_section(drag), [library.trimesh_live_section(drag)]
        yield Job(f"live section, ten steps {drag.__name__}", OBJECT, live, checks.has_sections, peers)


def _in_core() -> Iterator[Job]:
    triangle = core.Triangle(*stage.CORNERS)
    yield Job("`core.Triangle.contains`", OBJECT, on_points(triangle.contains), checks.has_some)
    yield Job("`core.measure`", OBJECT, on_mesh(core.measure), checks.has_volumes, [TRIMESH])
    yield Job("`core.measure`, open scan", SCAN, on_mesh(core.measure), checks.has_areas)
    yield Job("`core.measure` within a triangle", OBJECT, on_mesh(core.measure, triangle), checks.has_areas)
    yield Job(
        "`core.sections`, one plane", OBJECT, on_mesh(core.sections), checks.has_sections, [library.trimesh_section]
    )
    triangles = on_mesh(core.slice_mesh, fill="TRIANGLES")
    yield Job("`core.slice_mesh`, triangle caps", OBJECT, triangles, checks.has_halves, HALVERS)
    yield Job("`core.slice_mesh` with a gap", OBJECT, on_mesh(core.slice_mesh, gap=0.05), checks.has_halves)


SUITES = {suite.__name__: suite for suite in (main, features, awkward, scaling)}
