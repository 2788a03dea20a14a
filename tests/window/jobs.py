"""The four jobs of the manual, done as its guides say. Given a folder, each also takes its pictures."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from tests.window.scenes import click_points, take_tool

with suppress(ImportError):
    import bpy
    import bmesh


def add_grid(points, wrap=False):
    """A surface of quads through `(rows, columns, 3)` points, in an otherwise empty scene."""
    rows, columns, _ = points.shape
    index = np.arange(rows * columns).reshape(rows, columns)
    if wrap:
        index = np.column_stack([index, index[:, 0]])
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    data = bpy.data.meshes.new("Model")
    data.from_pydata(points.reshape(-1, 3).tolist(), [], quads.reshape(-1, 4).tolist())
    bpy.data.batch_remove(bpy.data.objects[:])
    obj = bpy.data.objects.new("Model", data)
    bpy.context.scene.collection.children[0].objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    return obj


def lathe(profile, segments):
    radius, height = np.transpose(profile)[:, :, None]
    turn = np.arange(segments) * 2 * np.pi / segments
    return np.stack([radius * np.cos(turn), radius * np.sin(turn), height + 0 * turn], axis=-1)


def close_ends(obj):
    whole = bmesh.new()
    whole.from_mesh(obj.data)
    bmesh.ops.holes_fill(whole, edges=whole.edges, sides=0)
    whole.to_mesh(obj.data)
    whole.free()


def world_points(obj):
    obj.update_from_editmode()
    matrix = np.array(obj.matrix_world, float)
    return np.array([vertex.co for vertex in obj.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]


def nearest(obj, *points):
    vertices = world_points(obj)
    return [vertices[np.linalg.norm(vertices - point, axis=1).argmin()] for point in points]


def search(user, words):
    """Run a command through F3."""
    yield from user.move((user.region.x + 300, user.region.y + 500))
    yield from user.press("F3")
    for letter in words:
        user.window.event_simulate(
            "SPACE" if letter == " " else letter.upper(), "PRESS", unicode=letter, x=user.mouse[0], y=user.mouse[1]
        )
    yield from user.wait(0.1)
    yield from user.press("RET")


def click_vertices(user, points):
    for place, point in enumerate(points):
        yield from user.move(user.pixel(point))
        for value in ("PRESS", "RELEASE"):
            yield from user.event("LEFTMOUSE", value, shift=place > 0)


def picture(user, folder, name):
    if folder:
        yield from user.move((user.region.x + 150, user.region.y + 600))
        yield from user.wait(0.5)
        yield from user.screenshot(Path(folder, f"{name}.png"), user.area)


def begin(user, **view):
    yield from user.look(**view)
    yield from user.show_sidebar()
    with user.in_viewport():
        bpy.ops.ed.undo_push()


def printing(user, pictures=None):
    """Returns the STL files of the whole and of the two pieces."""
    head = [(9 * np.sin(turn), 51 - 9 * np.cos(turn)) for turn in np.linspace(0.6, 2.9, 8)]
    stem = [(17, 0), (17, 4), (14, 6), (15, 9), (10, 14), (7, 22), (5.5, 31), (5, 38), (10, 39), (10, 41), (5, 42)]
    close_ends(add_grid(lathe(stem + head, 24), wrap=True))
    whole = str(user.folder / "Pawn.stl")
    bpy.ops.wm.stl_export(filepath=whole)
    bpy.data.batch_remove(bpy.data.objects[:])
    units = bpy.context.scene.unit_settings
    units.scale_length, units.length_unit = 0.001, "MILLIMETERS"
    yield from user.run(bpy.ops.wm.stl_import, filepath=whole)
    pawn = bpy.context.object
    yield from begin(user, towards=(8, 0, 28), side=(0.3, -3, 1.3), distance=125)

    yield from take_tool(user)
    yield from click_points(user, *nearest(pawn, (-9.7, -2.6, 14), (-2.6, -9.7, 14), (6.8, -1.8, 22)))
    yield from search(user, "measure against plane")
    yield from picture(user, pictures, "printing-plane")
    yield from user.run(bpy.ops.planewright.slice, lay_flat=True)
    yield from user.look(towards=(30, 0, 15), side=(0.3, -3, 1.5), distance=170)
    yield from picture(user, pictures, "printing-pieces")
    bpy.ops.wm.stl_export(filepath=str(user.folder / "piece.stl"), use_batch=True, export_selected_objects=True)
    return whole, sorted(map(str, user.folder.glob("piece*.stl")))


def scan(user, pictures=None):
    random = np.random.default_rng(4)
    x, y = np.meshgrid(*[np.linspace(-1, 1, 161)] * 2)
    reach = np.hypot(x / 0.75, y / 0.62) * (1 + 0.08 * np.sin(5 * np.arctan2(y, x)))
    height = 0.6 * np.sqrt(np.maximum(1 - reach**2, 0)) * (1 + 0.15 * np.sin(6 * x) * np.cos(5 * y))
    obj = add_grid(np.stack([x, y, height + random.normal(0, 0.002, x.shape)], axis=-1))
    holed = bmesh.new()
    holed.from_mesh(obj.data)
    bmesh.ops.delete(holed, geom=[face for face in holed.faces if random.random() < 0.02], context="FACES")
    holed.to_mesh(obj.data)
    holed.free()
    obj.name, obj.rotation_euler, obj.location = "Scan", (0.35, -0.25, 0.3), (0, 0, 0.5)
    yield from begin(user, towards=(0.3, 0.2, 0.4), distance=5)

    yield from user.press("TAB")
    yield from user.press("A")
    yield from user.run(bpy.ops.planewright.plane_add, fit="ROBUST")
    yield from user.press("TAB")
    yield from search(user, "level on plane")
    floor = world_points(obj)[:, 2] < 0.01
    assert abs(world_points(obj)[floor, 2].mean()) < 1e-4
    bpy.context.scene.planewright.tolerance = 0.01
    yield from search(user, "show deviation map")
    assert user.space.shading.color_type == "VERTEX"
    yield from picture(user, pictures, "scan-map")
    yield from search(user, "hide deviation map")
    yield from user.run(bpy.ops.planewright.slice, mode="KEEP_ABOVE", offset=0.02)
    assert abs(world_points(obj)[:, 2].min() - 0.02) < 1e-5
    caps = [face for face in obj.data.polygons if obj.data.attributes["planewright_cap"].data[face.index].value]
    assert len(caps) == 1
    assert abs(caps[0].area / (np.pi * 0.75 * 0.62) - 1) < 0.05
    yield from user.look(towards=(0.3, 0.2, 0.2), side=(2, -3, -1.2), distance=4)
    yield from picture(user, pictures, "scan-capped")


def modelling(user, pictures=None):
    x, y = np.meshgrid(np.linspace(0, 3, 7), np.linspace(-2, 2, 9))
    top = (x < 1.6) & (np.abs(y) < 1.1)
    bumps = np.random.default_rng(1).uniform(-0.15, 0.15, x.shape)
    obj = add_grid(np.stack([x, y, top * (1.2 + 0.25 * y + bumps)], axis=-1))
    obj.data.uv_layers.new()
    obj.modifiers.new("Mirror", "MIRROR").use_clip = True
    obj.shape_key_add(name="Basis")
    obj.shape_key_add(name="Raised").data.foreach_set("co", (world_points(obj) + np.outer(top, (0, 0, 1))).ravel())
    obj.data.shape_keys.key_blocks["Raised"].value = 0
    before, maps = world_points(obj), [corner.uv[:] for corner in obj.data.uv_layers[0].data]
    yield from begin(user, towards=(1, 0.5, 0.3), side=(2, -3, 3), distance=10)

    yield from user.press("TAB")
    yield from user.press("A", alt=True)
    corners = nearest(obj, (0.5, -1, 1), (1.5, -1, 1), (1.5, 1, 1.5))
    yield from click_vertices(user, corners)
    yield from search(user, "add plane")
    yield from user.run(bpy.ops.planewright.select_by_plane, side="ON", distance=0.5)
    yield from user.run(bpy.ops.planewright.project, direction="EDGES")
    yield from picture(user, pictures, "modelling")
    after = world_points(obj)
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    assert np.abs((after[top.ravel()] - corners[0]) @ normal).max() < 1e-5
    assert np.array_equal(after[~top.ravel()], before[~top.ravel()])
    assert np.abs(after[x.ravel() == 0, 0]).max() < 1e-6
    # The long wall's edges run from the row at y = -1.5 to the row at y = -1.
    edges = [np.diff(points.reshape(9, 7, 3)[1:3, :3], axis=0)[0] for points in (before, after)]
    assert np.abs(np.cross(*edges)).max() < 1e-5

    yield from user.press("Z", ctrl=True)
    assert np.array_equal(world_points(bpy.context.object), before)
    yield from user.press("Z", ctrl=True, shift=True)
    yield from user.press("TAB")
    obj = bpy.context.object
    basis, raised = (np.array([point.co for point in key.data]) for key in obj.data.shape_keys.key_blocks)
    assert np.allclose(basis, after, atol=1e-6)
    assert np.allclose(raised - basis, np.outer(top, (0, 0, 1)), atol=1e-6)
    assert [corner.uv[:] for corner in obj.data.uv_layers[0].data] == maps


def survey(user, pictures=None):
    """A cone of radius 8 and height 6, and a pit of radius 3 and depth 2. Returns the CSV and the DXF."""
    x, y = np.meshgrid(*[np.linspace(-30, 30, 121)] * 2)
    pile, pit = 6 * np.maximum(1 - np.hypot(x, y) / 8, 0), 2 * np.maximum(1 - np.hypot(x - 12, y + 8) / 3, 0)
    outside = 4 * np.exp(-((x + 24) ** 2 + (y - 20) ** 2) / 20)
    obj = add_grid(np.stack([x, y, 0.03 * x + pile - pit + outside], axis=-1))
    obj.name, obj.location = "Terrain", (41_000, 52_000, 310)
    user.space.clip_start = 1
    origin = np.array(obj.location)
    yield from begin(user, towards=origin + np.array([9, 0, 0]), side=(0.4, -3, 2.6), distance=112)

    yield from take_tool(user)
    yield from click_points(user, *nearest(obj, *(origin + np.array([(-24, -14, -0.7), (26, -14, 0.8), (0, 26, 0)]))))
    bpy.context.scene.planewright.measure_within = "TRIANGLE"
    yield from user.run(bpy.ops.planewright.measure, within="TRIANGLE")
    yield from picture(user, pictures, "survey")
    figures, drawing = str(user.folder / "pile.csv"), str(user.folder / "pile.dxf")
    yield from user.run(bpy.ops.planewright.measure_export, filepath=figures, within="TRIANGLE")
    yield from user.run(bpy.ops.planewright.section_export, filepath=drawing, count=5, spacing=1, offset=1)
    return figures, drawing
