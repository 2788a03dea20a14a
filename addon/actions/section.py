"""Cross-sections, as an object or as a drawing."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...core import Section, to_dxf, to_svg
from ...core.indices import starts_of
from ...core.points import Floats, transform
from ...core.sectioning import MAX_SECTIONS, each_section
from ..files import export_path, write_text
from ..job import Job
from ..meshes import attributes
from ..meshes.attributes import TOPOLOGY
from ..meshes.instances import all_that_is_shown
from ..planes import Placed
from ..refusal import RefusalError
from ..transforms import as_array, as_matrix
from ..units import as_typed, metres_per_unit, scene_unit
from ..words import counted
from .plane import chosen


def add(job: Job, options: Any) -> None:
    placed, sections = _sections(job, options)
    if not sections:
        job.warnings.append(f'Nothing to add: "{placed.name}" does not meet the mesh there')
        return
    data = job.new(bpy.data.meshes.new(f"{job.targets[0].name} Section"))
    obj = job.new(bpy.data.objects.new(data.name, data))
    obj.matrix_basis = as_matrix(placed.frame)
    obj.show_in_front = True
    _write_loops(data, sections, np.linalg.inv(as_array(obj.matrix_basis)))
    job.link(obj)
    job.remarks.append(f'Added "{obj.name}": {_summary(sections, placed)}')


def export(job: Job, options: Any) -> None:
    path = export_path(options.filepath, (".svg", ".dxf"))
    placed, sections = _sections(job, options)
    if not sections:
        raise RefusalError(f'There is nothing to write: "{placed.name}" does not meet the mesh there; move it')
    title, unit = ", ".join(obj.name for obj in job.targets), scene_unit(job.scene)
    if path.suffix.lower() == ".svg":
        write_text(path, to_svg(sections, placed.frame, 1000 * metres_per_unit(job.scene), title))
    else:
        write_text(path, to_dxf(sections, placed.frame, unit.scale, unit.symbol, title))
    job.remarks.append(f"Wrote {_summary(sections, placed)} to {path}")


def _sections(job: Job, options: Any) -> tuple[Placed, list[Section]]:
    """Those that meet a target, in the order of the stack."""
    if options.count > MAX_SECTIONS:
        raise RefusalError(f"{options.count:,} sections are too many; ask for {MAX_SECTIONS:,} at most")
    if options.count > 1 and not options.spacing:
        raise RefusalError("The spacing is zero, so the sections would all be the same; give a spacing")
    placed, depsgraph = chosen(job, options.plane, "ALL"), job.context.evaluated_depsgraph_get()
    offsets = as_typed(options.offset) + np.arange(options.count) * as_typed(options.spacing)

    def of_every_target() -> Iterator[Section]:
        for obj in job.targets:
            with all_that_is_shown(obj, depsgraph) as mesh:
                yield from each_section(mesh, placed.plane, offsets)

    found = [each for each in job.with_progress(of_every_target(), len(offsets) * len(job.targets)) if len(each)]
    if found and (missed := len(offsets) - len({section.offset for section in found})):
        job.warnings.append(f"{missed:,} of the {len(offsets):,} sections miss the mesh")
    return placed, sorted(found, key=lambda section: abs(section.offset - offsets[0]))


def _summary(sections: list[Section], placed: Placed) -> str:
    count, loops = len({section.offset for section in sections}), sum(map(len, sections))
    return f'{counted(count, "section")} with {counted(loops, "loop")} along "{placed.name}"'


def _write_loops(data: bpy.types.Mesh, sections: list[Section], to_local: Floats) -> None:
    sizes = np.array([len(section.points) for section in sections])
    edges = np.vstack([section.edges + first for section, first in zip(sections, starts_of(sizes), strict=False)])
    data.vertices.add(int(sizes.sum()))
    data.edges.add(len(edges))
    points = transform(to_local, np.vstack([section.points for section in sections]))
    attributes.write(data, "position", *TOPOLOGY["position"], points)
    attributes.write(data, ".edge_verts", *TOPOLOGY[".edge_verts"], edges)
    offsets = np.repeat([section.offset for section in sections], sizes)
    attributes.write(data, "planewright_offset", "FLOAT", "POINT", offsets)
    data.update()
