from contextlib import suppress

import pytest

from tests.window.driver import ScenarioError, in_window

with suppress(ImportError):
    import bpy


def break_a_timer(user):
    bpy.app.timers.register(lambda: 1 / 0)
    yield from user.wait()


def test_a_traceback_outside_the_scenario_fails_it(window):
    with pytest.raises(ScenarioError, match="ZeroDivisionError"):
        window.run(break_a_timer)


@in_window
def test_clicks_and_keys_arrive(user):
    yield from user.click(user.pixel(bpy.data.objects["Light"].location))
    assert bpy.context.view_layer.objects.active.name == "Light"
    before = yield from user.see()
    yield from user.press("DEL")
    assert "Light" not in bpy.context.scene.objects
    assert ((yield from user.see()) != before).any()
