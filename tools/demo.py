"""Select, project, slice and measure a mesh with the installed add-on, print the figures and save a .blend."""

import argparse
import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from tools.installed import install

import bpy
import bmesh
import numpy as np
from numpy.typing import NDArray

from .environments import ROOT

# The stubs do not know the add-on's operators.
ops: Any = bpy.ops
context: Any = bpy.context

IMPORTERS = {
    ".stl": ops.wm.stl_import,
    ".obj": ops.wm.obj_import,
    ".ply": ops.wm.ply_import,
    ".gltf": ops.import_scene.gltf,
    ".glb": ops.import_scene.gltf,
}


class DemoError(Exception):
    """The mesh cannot be used."""


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev.py demo", description=__doc__)
    parser.add_argument("mesh", nargs="?", type=Path, help="an STL, OBJ, PLY or glTF file; default: a built-in torus")
    path = parser.parse_args().mesh
    sys.stdout.reconfigure(line_buffering=True, errors="replace")  # type: ignore[union-attr]
    try:
        if path:
            _require_mesh_file(path)
        with contextlib.redirect_stdout(io.StringIO()):
            install()
            ops.wm.read_homefile(use_factory_startup=True, use_empty=True)
            obj = _import(path) if path else _torus()
        print(f"\nBlender {bpy.app.version_string}: {_described(obj)}")
        _demonstrate(obj)
        saved = ROOT / "dist" / f"demo-{path.stem if path else 'torus'}.blend"
        saved.parent.mkdir(exist_ok=True)
        context.preferences.filepaths.save_version = 0
        _call(ops.wm.save_as_mainfile, filepath=str(saved))
    except DemoError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    print(f"\nSaved {saved.relative_to(ROOT)}")
    return 0


def _demonstrate(obj: Any) -> None:
    corners = _three_vertices(obj)
    ops.object.mode_set(mode="EDIT")
    _click(obj, corners)
    _step(f"Make the plane of vertices {', '.join(map(str, corners))}", ops.planewright.plane_add)
    _step("Select inside their triangle", ops.planewright.select_in_triangle)
    ops.object.mode_set(mode="OBJECT")

    _step("Measure", ops.planewright.measure)
    _print_figures()

    # On a copy, so that the slice gets the mesh as it was measured.
    ops.object.duplicate()
    copy = context.object
    copy.name = f"{obj.name} Projected"
    ops.object.mode_set(mode="EDIT")
    _step("Project the selection onto the plane, in a copy", ops.planewright.project)
    ops.object.mode_set(mode="OBJECT")
    copy.matrix_world.translation.x += 1.25 * obj.dimensions.length

    _select_only(obj)
    _step("Slice, with caps", ops.planewright.slice)
    for piece in context.scene.objects:
        if piece.type == "MESH" and piece != copy:
            _select_only(piece)
            figures = _report()
            print(f"  {_described(piece)}, {_enclosed(figures['objects'][0], figures['unit'])}")


def _require_mesh_file(path: Path) -> None:
    if not path.is_file():
        raise DemoError(f'"{path}" {"is not a file" if path.exists() else "does not exist"}; give the path of a mesh')
    if path.suffix.lower() not in IMPORTERS:
        raise DemoError(f'"{path.name}" is not of a kind that the demo reads; use {", ".join(IMPORTERS)}')


def _torus() -> Any:
    ops.mesh.primitive_torus_add(major_segments=96, minor_segments=48, minor_radius=0.4)
    return context.object


def _import(path: Path) -> Any:
    """All the file's meshes as one object, as they are shown."""
    # glTF splits vertices at every seam, and brings meshes of its own to draw bones with.
    is_gltf = path.suffix.lower() in (".gltf", ".glb")
    options = {"merge_vertices": True, "disable_bone_shape": True, "loglevel": 40} if is_gltf else {}
    try:
        _call(IMPORTERS[path.suffix.lower()], filepath=str(path), **options)
    except DemoError as error:
        raise DemoError(f'Blender could not read "{path.name}": {error}') from error
    meshes = [obj for obj in context.view_layer.objects if obj.type == "MESH" and len(obj.data.vertices)]
    if not meshes:
        raise DemoError(f'Blender found no mesh in "{path.name}"')
    _select_only(*meshes)
    ops.object.make_single_user(obdata=True)
    ops.object.convert(target="MESH")
    if len(meshes) > 1:
        ops.object.join()
    return context.object


def _three_vertices(obj: Any) -> list[int]:
    """A wide triangle whose plane passes near the middle of the mesh, so that both sides get a share."""
    points = np.empty((len(obj.data.vertices), 3))
    obj.data.vertices.foreach_get("co", points.ravel())
    middle = points.mean(0)
    first = _farthest(points - middle)
    from_first = points - points[first]
    second = _farthest(np.cross(from_first, middle - points[first]))
    across = np.cross(from_first, from_first[second])
    widths, misses = np.linalg.norm(across, axis=1), np.abs(across @ (middle - points[first]))
    if not widths.max() > 0:
        raise DemoError(f'"{obj.name}" has no three vertices that make a triangle')
    wide = np.flatnonzero(widths > widths.max() / 2)
    return [first, second, int(wide[np.argmin(misses[wide] / widths[wide])])]


def _farthest(vectors: NDArray[Any]) -> int:
    return int(np.linalg.norm(vectors, axis=1).argmax())


def _click(obj: Any, vertices: list[int]) -> None:
    ops.mesh.select_all(action="DESELECT")
    edited: Any = bmesh.from_edit_mesh(obj.data)
    edited.verts.ensure_lookup_table()
    for index in vertices:
        edited.verts[index].select = True
        edited.select_history.add(edited.verts[index])
    bmesh.update_edit_mesh(obj.data)


def _select_only(*objects: Any) -> None:
    for obj in context.view_layer.objects:
        obj.select_set(obj in objects)
    context.view_layer.objects.active = objects[0]


def _call(operator: Any, **options: Any) -> list[str]:
    """Run an operator, and return its reports."""
    with contextlib.redirect_stdout(io.StringIO()) as reports:
        try:
            operator(**options)
        except RuntimeError as error:
            raise DemoError(str(error).strip().splitlines()[0].removeprefix("Error: ")) from error
    return [line.removeprefix("Info: ") for line in reports.getvalue().splitlines() if line]


def _step(title: str, operator: Any) -> None:
    print(f"\n{title}")
    for line in _call(operator):
        print(f"  {line}")


def _report() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "figures.json")
        _call(ops.planewright.measure_export, filepath=str(path))
        return json.loads(path.read_text(encoding="utf-8"))


def _print_figures() -> None:
    report = _report()
    unit, plane, (figures,) = report["unit"], report["plane"], report["objects"]
    rows = {
        "Normal": ", ".join(f"{round(component, 6) + 0.0:g}" for component in plane["normal"]),
        "Dip": f"{plane['dip']:.2f}°",
        "Surface": "closed" if figures["closed"] else "open",
        **{f"Distance, {name}": f"{figures['distance'][name]:.6g} {unit}" for name in ("min", "max", "mean", "rms")},
    }
    powers = {"area_above": "²", "area_below": "²", "volume_above": "³", "volume_below": "³"}
    for name, power in {**powers, "section_area": "²", "section_perimeter": ""}.items():
        rows[name.replace("_", " ").capitalize()] = f"{figures[name]:.6g} {unit}{power}"
    for label, text in rows.items():
        print(f"  {label:19}{text}")


def _described(obj: Any) -> str:
    return f'"{obj.name}" has {len(obj.data.vertices):,} vertices and {len(obj.data.polygons):,} faces'


def _enclosed(figures: Any, unit: str) -> str:
    volume = figures["volume_above"] + figures["volume_below"]
    return f"closed, {volume:.6g} {unit}³" if figures["closed"] else "open"


if __name__ == "__main__":
    sys.exit(main())
