"""Seeded random sequences of our operators, among the things that users do between them.

`PLANEWRIGHT_SEQUENCES=first:last` runs other seeds than the quick share.
"""

import contextlib
import os
import random

import bpy
import numpy as np
import pytest
import scenes
from scenes import MODULE, ops, set_mode, snapshot

SEEDS = range(*map(int, os.environ.get("PLANEWRIGHT_SEQUENCES", "0:60").split(":")))
STEPS = 25
NOT_FOR_SCRIPTS = {"pick", "measure_copy"}


def with_nan():
    obj = scenes.cube()
    obj.data.vertices[2].co.y = np.nan
    return obj


def with_everything():
    obj = scenes.primitive("monkey")
    obj.vertex_groups.new().add(range(200), 0.5, "REPLACE")
    obj.shape_key_add()
    obj.shape_key_add().data[0].co.z += 1
    obj.active_shape_key_index = 1
    obj.data.normals_split_custom_set_from_vertices([(0, 0.6, 0.8)] * len(obj.data.vertices))
    obj.modifiers.new("Mirror", "MIRROR").use_clip = True
    return obj


def tangle(dice):
    """Non-manifold: random faces and wires on a small lattice."""
    points = [(x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1)]
    obj = scenes.add(points, [dice.sample(range(27), dice.choice((3, 3, 4, 5, 7))) for _ in range(14)], [(0, 26)])
    obj.data.validate()
    return obj


def linked(folder):
    obj = scenes.cube()
    path = str(folder / f"library{len(bpy.data.libraries)}.blend")
    bpy.data.libraries.write(path, {obj.data})
    with bpy.data.libraries.load(path, link=True) as (theirs, ours):
        ours.meshes = theirs.meshes
    obj.data = ours.meshes[0]
    return obj


def add_mesh(dice, folder):
    set_mode("OBJECT")
    sound = [
        scenes.cube,
        lambda: scenes.grid(4, 2),
        lambda: scenes.primitive("torus", major_segments=8, minor_segments=4),
        lambda: scenes.primitive("cylinder", vertices=6),
        lambda: scenes.add([]),
        lambda: scenes.add([[dice.uniform(-1, 1) for _ in range(3)] for _ in range(9)]),
        lambda: tangle(dice),
        lambda: scenes.duplicate(scenes.cube(), (0.5, 0, 0), selected=dice.random() < 0.5),
        with_everything,
    ]
    dice.choice(sound if dice.random() < 0.93 else [with_nan, lambda: linked(folder)])()


def any_object(dice):
    return dice.choice(list(bpy.context.view_layer.objects))


def choose_objects(dice, _):
    set_mode("OBJECT")
    for obj in scenes.meshes():
        obj.select_set(dice.random() < 0.6)
        if obj.select_get():
            bpy.context.view_layer.objects.active = obj


def switch_mode(dice, _):
    set_mode(dice.choice(("OBJECT", "EDIT")))


def pick_vertices(dice, _):
    set_mode("EDIT")
    obj = bpy.context.object
    bpy.ops.mesh.select_mode(type="VERT")
    count = len(scenes.local_points(obj))
    scenes.pick(obj, dice.sample(range(count), min(count, dice.choice((3, 3, 3, 2, 6, 400)))))
    if dice.random() < 0.15:
        bpy.ops.mesh.hide()
    if dice.random() < 0.25:
        bpy.ops.mesh.select_mode(type=dice.choice(("EDGE", "FACE")))


def transform(dice, _):
    set_mode("OBJECT")
    obj = any_object(dice)
    obj.location = [dice.choice((0, 0, 0.5, -1)) for _ in range(3)]
    obj.rotation_euler = [dice.choice((0, 0, np.pi / 2, 0.3)) for _ in range(3)]
    obj.scale = [dice.choice((1,) * 20 + (-1, 2, 0.5) * 3 + (0,)) for _ in range(3)]


def delete(dice, _):
    set_mode("OBJECT")
    with bpy.context.temp_override(selected_objects=[any_object(dice)]):
        bpy.ops.object.delete()


def rename(dice, _):
    set_mode("OBJECT")
    any_object(dice).name = dice.choice(("Plane", "=A1", "面", "x" * 80, "Cube Above"))


def save_and_reload(_, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))


def disable_and_enable(*_):
    bpy.ops.preferences.addon_disable(module=MODULE)
    bpy.ops.preferences.addon_enable(module=MODULE)


OTHER_STEPS = [add_mesh, choose_objects, switch_mode, transform, delete, rename, save_and_reload, disable_and_enable]
OTHER_STEPS += [pick_vertices] * 4


def random_options(dice, name, folder):
    options = {}
    for each in getattr(ops, name).get_rna_type().properties:
        if each.identifier == "filepath":
            suffixes = ("csv", "json") if name == "measure_export" else ("svg", "dxf")
            options["filepath"] = str(folder / f"export.{dice.choice(suffixes)}")
        elif each.is_hidden or dice.random() < 0.6:
            continue
        elif each.type == "ENUM":
            options[each.identifier] = dice.choice(each.enum_items.keys())
        elif each.type == "BOOLEAN":
            options[each.identifier] = dice.random() < 0.5
        elif each.type == "INT":
            options[each.identifier] = dice.randint(1, 5)
        elif each.type == "FLOAT":
            numbers = [dice.choice((0, 0, 1, -1, 0.5, 0.13, 1e-7)) for _ in range(max(each.array_length, 1))]
            options[each.identifier] = numbers if each.array_length else numbers[0]
        elif each.identifier == "plane" and dice.random() < 0.3 and bpy.context.view_layer.objects:
            options["plane"] = any_object(dice).name
    return options


def is_broken(obj):
    """It fails Blender's own check, or has a shape key of the wrong length."""
    if obj.data.is_editmode:
        obj.update_from_editmode()
    data = obj.data.copy()
    broken = data.validate(verbose=True, clean_customdata=False)
    keys = data.shape_keys
    broken |= any(len(key.data) != len(data.vertices) for key in (keys.key_blocks if keys else ()))
    bpy.data.batch_remove([data, keys] if keys else [data])
    return broken


def run_operator(dice, folder, tally):
    names = [name for name in dir(ops) if not NOT_FOR_SCRIPTS & {name, name.split("_")[0]}]
    name = dice.choice(names + ["slice"] * 8 + ["plane_add"] * 3 + ["project"])
    were_sound = not any(map(is_broken, scenes.meshes()))
    options, before = random_options(dice, name, folder), snapshot()
    print(name, options)
    try:
        # In a viewport an operator's own undo step opens the redo panel, which takes a window.
        with scenes.in_viewport():
            getattr(ops, name)(**options)
        bpy.ops.ed.undo_push()
        tally["done"] += 1
    except RuntimeError as refusal:
        message = str(refusal)
        tally["refused"] += 1
    else:
        assert not were_sound or not [obj.name for obj in scenes.meshes() if is_broken(obj)]
        return
    assert "Traceback" not in message
    assert ";" in message or ":" in message.removeprefix("Error:"), "a cause and a remedy"
    assert snapshot() == before, message


@pytest.fixture(scope="module")
def tally():
    counts = {"done": 0, "refused": 0, "other steps": 0}
    yield counts
    print("\nstress:", counts)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_sequence(seed, tmp_path, capfd, tally):
    dice = random.Random(seed)
    add_mesh(dice, tmp_path)
    scenes.plane((0, 0, dice.choice((0, 0.2))), dice.choice([(0, 0, 1), (1, 1, 0), (1, 2, 3)]))
    bpy.ops.ed.undo_push()
    for _ in range(STEPS):
        roll = dice.random()
        if roll < 0.55 and len(bpy.data.objects) < 30:
            run_operator(dice, tmp_path, tally)
            continue
        tally["other steps"] += 1
        # Blender turns down some of these, such as editing a linked mesh or undoing at the start.
        with contextlib.suppress(RuntimeError, TypeError, AttributeError, IndexError):
            if roll > 0.9:
                dice.choice((bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo))()
                continue
            step = dice.choice(OTHER_STEPS)
            print(step.__name__)
            step(dice, tmp_path)
        if roll <= 0.9:
            bpy.ops.ed.undo_push()
    output = "".join(capfd.readouterr())
    assert "Traceback" not in output, "a handler failed"
    assert "Warning: " not in "".join(line for line in output.splitlines() if ".py:" in line), "Python warned"
