"""Each action is one undo step, and one that fails leaves the scene as it was."""

import sys

import bpy
import pytest
import scenes
from scenes import ops, pick, set_mode, snapshot

ACTIONS = [
    ("plane_add", {"source": "CURSOR"}),
    ("plane_flip", {}),
    ("select_in_triangle", {}),
    ("select_by_plane", {}),
    ("project", {}),
    ("project", {"side": "ABOVE"}),
    ("slice", {}),
    ("slice", {"mode": "CUT_ONLY"}),
    ("slice", {"apply_modifiers": True, "lay_flat": True}),
    ("measure", {}),
    ("section", {}),
    ("level", {}),
]


def furnish(mode):
    """Two meshes, of which one has keys, weights and a linked duplicate. Three of its vertices are selected."""
    plain, rich = scenes.cube(location=(0, 3, 0)), scenes.primitive("ico_sphere", subdivisions=1)
    plain.modifiers.new("Triangles", "TRIANGULATE")
    for obj in (plain, rich):
        obj.vertex_groups.new().add(range(5), 0.5, "REPLACE")
        obj.shape_key_add()
        obj.shape_key_add().data[0].co.z = 4
    scenes.duplicate(rich, (9, 0, 0))
    scenes.plane((0, 0, 0.1), (1, 0, 3))
    pick(rich, [0, 3, 9])
    if mode == "OBJECT":
        set_mode(mode)


@pytest.mark.parametrize(("name", "options"), ACTIONS)
def test_one_undo_step(name, options, mode):
    furnish(mode)
    set_mode("OBJECT")
    bpy.ops.ed.undo_push()
    set_mode(mode)
    bpy.ops.ed.undo_push()
    before = snapshot()
    getattr(ops, name)("EXEC_DEFAULT", True, **options)
    after = snapshot()
    bpy.ops.ed.undo()
    assert snapshot() == before
    bpy.ops.ed.redo()
    assert snapshot() == after


CLEANUP = ("discard", "enter_edit_mode", "on_failure", "on_success", "new", "scratch", "wind_up")


class InjectedError(Exception):
    pass


def calls_of(run, fail_at=None):
    """The add-on's functions that a run calls before it winds up. The one at `fail_at` raises instead."""
    called, winding_up = [], []

    def watch(frame, _event, _argument):
        code = frame.f_code
        if code.co_qualname == "ExitStack.__exit__" and type(frame.f_locals["self"]).__name__ == "Job":
            winding_up.append(True)
        is_step = not code.co_flags & 0x20 and "<" not in code.co_name  # Not generators or lambdas.
        is_cleanup = code.co_name in CLEANUP
        if (
            "/planewright/addon/" in code.co_filename
            and is_step
            and not (is_cleanup or winding_up or in_handler(frame))
        ):
            called.append(code.co_qualname)
            if len(called) - 1 == fail_at:
                raise InjectedError

    def in_handler(frame):
        return frame is not None and (frame.f_code.co_filename.endswith("handlers.py") or in_handler(frame.f_back))

    sys.settrace(watch)
    try:
        run()
    finally:
        sys.settrace(None)
    return called


@pytest.mark.parametrize(("name", "options"), [each for each in ACTIONS if each[0] != "plane_flip"])
def test_an_exception_at_any_point_changes_nothing(name, options, mode):
    def run():
        getattr(ops, name)(**options)

    furnish(mode)
    calls_of(run)  # The first run imports the action.
    bpy.ops.wm.read_homefile(use_empty=True)
    furnish(mode)
    calls = calls_of(run)
    first = calls.index("Job.__init__") + 1
    # The first and the last call of each function.
    points = {
        at for order in (list, reversed) for at in {calls[at]: at for at in order(range(first, len(calls)))}.values()
    }
    bpy.ops.wm.read_homefile(use_empty=True)
    furnish(mode)
    before = snapshot()
    for point in sorted(points):
        with pytest.raises(RuntimeError, match="InjectedError"):
            calls_of(run, point)
        assert snapshot() == before, calls[point]
