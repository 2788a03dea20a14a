"""Cut meshes with the plane. Every cut is worked out before anything is written."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core import Part, Plane
from ...core.cutting.bounded import Within
from ...core.cutting.cut import Rims
from ...core.cutting.levels import vertices_on_side
from ...core.part import Elements
from ...core.slicing import Outcome, Slicer
from ..job import Job
from ..meshes.attributes import SELECT, read_flags, write_elements
from ..meshes.caps import CAP_ATTRIBUTE
from ..meshes.instances import instances_of
from ..meshes.reading import Source, differences, edited_key, mesh_of
from ..meshes.selection import select_domain, select_edges
from ..meshes.writing import copy_properties
from ..planes import Placed
from ..refusal import RefusalError
from ..units import as_typed
from ..words import counted, listed
from .level import lay_on_cuts
from .pieces import PieceWriter
from .plane import chosen


@dataclass(frozen=True, eq=False)
class _Plan:
    source: Source
    outcome: Outcome


def run(job: Job, options: Any) -> None:
    job.require_local()
    material = bpy.data.materials.get(options.cap_material)
    if options.cap_material and not material:
        raise RefusalError(f'There is no material named "{options.cap_material}"; choose another, or none')
    placed = chosen(job, options.plane, options.within)
    _refuse_multires(job, applying=options.apply_modifiers)
    if not options.apply_modifiers:
        job.name_differences(warn=True)
    plane = placed.plane.offset(as_typed(options.offset))
    keys = {obj: edited_key(obj) for obj in job.targets}

    job.enter_context(job.object_mode())
    writer = PieceWriter(job, plane, material)
    sources = [_source(job, obj, key, as_shown=options.apply_modifiers) for obj, key in keys.items()]
    if options.within == "SELECTION":
        _refuse_empty_selection(sources)
    plans = [
        _Plan(source, _slicer(job, source, placed, plane, options).run())
        for source in job.with_progress(sources, len(sources))
    ]
    filled = [plan for plan in plans if len(plan.source.positions)]
    if filled and all(plan.outcome.keeps_nothing for plan in filled):
        if options.mode == "SPLIT":
            raise RefusalError("That would keep nothing: the gap is wider than the mesh; make it smaller")
        raise RefusalError(f'That would keep nothing: no part lies on that side of "{placed.name}"; keep the other')

    _report(job, plans, plane, placed.name, options)
    pieces = [piece for plan in plans for piece in writer.write(plan.source, plan.outcome)]
    _select_cut(job, pieces, options.mode)
    if options.lay_flat and options.mode != "CUT_ONLY":
        lay_on_cuts(job, pieces, plane)


def _refuse_multires(job: Job, *, applying: bool) -> None:
    for obj in job.targets:
        for modifier in obj.modifiers:
            is_sculpted = isinstance(modifier, bpy.types.MultiresModifier) and modifier.total_levels
            if is_sculpted and not (applying and modifier.show_viewport):
                raise RefusalError(
                    f'A cut would lose the sculpted detail in the Multires modifier "{modifier.name}" of '
                    f'"{obj.name}"; show it, and slice with Apply Modifiers'
                )


def _source(job: Job, obj: bpy.types.Object, key: bpy.types.ShapeKey | None, *, as_shown: bool) -> Source:
    if not as_shown or not differences(obj):
        return Source(obj, mesh_of(obj), key)
    depsgraph = job.context.evaluated_depsgraph_get()
    if any(True for _ in instances_of(obj, depsgraph)):
        raise RefusalError(f'"{obj.name}" shows instances, which would be lost; add a Realize Instances node')
    applied = bpy.data.meshes.new_from_object(
        obj.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
    )
    job.scratch(applied)
    copy_properties(applied, mesh_of(obj))
    return Source(obj, applied)


def _refuse_empty_selection(sources: list[Source]) -> None:
    if any(source.selected().any() for source in sources):
        return
    if any(read_flags(mesh_of(source.obj), SELECT["POINT"], "POINT").any() for source in sources):
        raise RefusalError("The modifiers do not keep the selection; slice within Triangle, or apply them first")
    raise RefusalError("Nothing is selected; select part of the loop to cut, or slice within All")


def _slicer(job: Job, source: Source, placed: Placed, plane: Plane, options: Any) -> Slicer:
    within: Within | None = None
    if options.within != "ALL":
        within = source.selected() if options.within == "SELECTION" else placed.triangle
    has_caps = CAP_ATTRIBUTE in source.data.attributes
    return Slicer(
        source.mesh,
        plane,
        mode=options.mode,
        fill=options.fill if options.use_fill else None,
        gap=as_typed(options.gap),
        within=within,
        hidden=source.hidden() if job.editing else None,
        old_caps=read_flags(source.data, CAP_ATTRIBUTE, "FACE") if has_caps else None,
    )


def _select_cut(job: Job, pieces: list[tuple[bpy.types.Object, Part]], mode: str) -> None:
    """Select the new loops, or in Edit Mode the rims that were left open."""
    if mode != "CUT_ONLY" and not (job.editing and any(part.open_edges.any() for _, part in pieces)):
        return
    for obj in set(job.targets).difference(dict(pieces)) if pieces and job.editing else ():
        source = Source(obj, mesh_of(obj))
        job.on_failure(write_elements, source.data, SELECT, source.selection())
        write_elements(source.data, SELECT, Elements.none_of(source.mesh))
    for obj, part in pieces:
        select_edges(mesh_of(obj), part, part.cut_edges if mode == "CUT_ONLY" else part.open_edges)
    if pieces and job.editing and select_domain(job.scene) == "FACE":
        job.assign(job.scene.tool_settings, "mesh_select_mode", (False, True, False))


def _report(job: Job, plans: list[_Plan], plane: Plane, plane_name: str, options: Any) -> None:
    changed = [plan for plan in plans if plan.outcome.remainder is not None]
    if not changed:
        cause = "has its edges already, or misses" if options.mode == "CUT_ONLY" else "does not pass through"
        region = {"ALL": "the mesh", "SELECTION": "the selection", "TRIANGLE": "the mesh in its triangle"}
        job.warnings.insert(0, f'Nothing to cut: "{plane_name}" {cause} {region[options.within]}')
        return
    rims = sum((plan.outcome.rims for plan in changed), Rims())
    done = f'Sliced {counted(len(changed), "mesh")} with "{plane_name}"'
    if rims.capped:
        done += f", and capped {counted(rims.capped, 'rim')}"
    job.remarks.append(done + (f" ({rims.bridged:,} across small holes)" if rims.bridged else ""))
    if rims.left_open:
        cause = "has wide gaps or hidden faces" if job.editing else "has wide gaps"
        job.warnings.append(f"Left {counted(rims.left_open, 'rim')} open, where the mesh {cause}")
    if job.editing and options.mode != "CUT_ONLY" and options.within == "ALL":
        leaving = "BELOW" if options.mode == "KEEP_ABOVE" else "ABOVE"
        if count := sum(_hidden_faces_on(plan.source, plane, leaving) for plan in changed):
            job.warnings.append(f"Left {counted(count, 'hidden face')} {leaving.lower()} the plane in the source")
    if bound := [f'"{each.name}"' for plan in changed for each in plan.source.obj.modifiers if _is_bound(each)]:
        job.warnings.append(f"Bind the modifier {listed(bound)} again")
    if emptied := [f'"{plan.source.obj.name}"' for plan in changed if plan.outcome.keeps_nothing]:
        job.warnings.append(f"Nothing was kept of {listed(emptied)}")
    if any(plan.outcome.still_joined for plan in changed):
        job.warnings.append("The two sides are still joined elsewhere; cut those loops too, to free a piece")


def _hidden_faces_on(source: Source, plane: Plane, side: str) -> int:
    if (hidden := source.hidden()) is None:
        return 0
    return int((hidden.faces & source.mesh.over_faces(np.logical_or, vertices_on_side(source.mesh, plane, side))).sum())


def _is_bound(modifier: bpy.types.Modifier) -> bool:
    return any(getattr(modifier, name, False) for name in ("is_bound", "is_bind"))
