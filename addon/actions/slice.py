"""Cut meshes with the plane. Every cut is worked out before anything is written."""

from dataclasses import dataclass
from typing import Any

import bpy

from ...core import Part, Plane
from ...core.bounded import Within
from ...core.cut import Rims
from ...core.slicing import Outcome, Slicer
from ..job import Job
from ..meshes.attributes import read_flags
from ..meshes.caps import CAP_ATTRIBUTE
from ..meshes.flags import select_edges
from ..meshes.reading import Source, differences, edited_key, mesh_of
from ..meshes.scratch import scratch
from ..meshes.selection import select_domain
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
    if not options.apply_modifiers:
        _refuse_multires(job)
        job.name_differences(warn=True)
    placed = chosen(job, options.plane, options.within)
    plane = placed.plane.offset(as_typed(options.offset))
    keys = {obj: edited_key(obj) for obj in job.targets}

    job.enter_context(job.object_mode())
    sources = [_source(job, obj, key, as_shown=options.apply_modifiers) for obj, key in keys.items()]
    if options.within == "SELECTION" and not any(source.selected().any() for source in sources):
        raise RefusalError("Nothing is selected; select part of the loop to cut, or slice within All")
    plans = [
        _Plan(source, _slicer(job, source, placed, plane, options).run())
        for source in job.with_progress(sources, len(sources))
    ]
    filled = [plan for plan in plans if len(plan.source.positions)]
    if filled and all(plan.outcome.keeps_nothing for plan in filled):
        raise RefusalError(f'That would keep nothing: no part lies on that side of "{placed.name}"; keep the other')

    writer, pieces = PieceWriter(job, plane, material), []
    for plan in plans:
        pieces += writer.write(plan.source, plan.outcome)
    _select_cut(job, pieces, options.mode)
    if options.lay_flat and options.mode != "CUT_ONLY":
        lay_on_cuts(job, pieces, plane)
    _report(job, plans, placed.name, options)


def _refuse_multires(job: Job) -> None:
    for obj in job.targets:
        for modifier in obj.modifiers:
            if isinstance(modifier, bpy.types.MultiresModifier) and modifier.total_levels:
                raise RefusalError(
                    f'A cut would lose the sculpted detail in the Multires modifier "{modifier.name}" of '
                    f'"{obj.name}"; apply it, or slice with Apply Modifiers'
                )


def _source(job: Job, obj: bpy.types.Object, key: bpy.types.ShapeKey | None, *, as_shown: bool) -> Source:
    if not as_shown or not differences(obj):
        if as_shown:
            _refuse_multires(job)
        return Source(obj, mesh_of(obj), key)
    depsgraph = job.context.evaluated_depsgraph_get()
    applied = bpy.data.meshes.new_from_object(
        obj.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
    )
    return Source(obj, job.enter_context(scratch(applied)))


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
    for obj, part in pieces:
        select_edges(mesh_of(obj), part, part.cut_edges if mode == "CUT_ONLY" else part.open_edges)
    if pieces and job.editing and select_domain(job.scene) == "FACE":
        job.assign(job.scene.tool_settings, "mesh_select_mode", (False, True, False))


def _report(job: Job, plans: list[_Plan], plane_name: str, options: Any) -> None:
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
    if emptied := [f'"{plan.source.obj.name}"' for plan in changed if plan.outcome.keeps_nothing]:
        job.warnings.append(f"Nothing was kept of {listed(emptied)}")
    if any(plan.outcome.still_joined for plan in changed):
        job.warnings.append("The two sides are still joined elsewhere; cut those loops too, to free a piece")
