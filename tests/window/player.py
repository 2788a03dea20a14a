"""Runs inside Blender: installs the zip, then plays each scenario that `driver.py` asks for, a step per redraw."""

import importlib.util
import inspect
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

folder, archive, packages = sys.argv[sys.argv.index("--") + 1 :]
# Last, so that they add pytest and replace nothing.
sys.path += [str(Path(__file__).resolve().parents[2]), packages]
sys.dont_write_bytecode = True

import pytest  # noqa: E402

from tests.window.driver import receive, send  # noqa: E402
from tests.window.user import User  # noqa: E402


def play(request: dict[str, Any]) -> Any:
    user = User(Path(folder))
    if request["fresh"]:
        yield from user.start_afresh()
    spec = importlib.util.spec_from_file_location(Path(request["file"]).stem, request["file"])
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    scenario = getattr(module, request["name"])
    result = getattr(scenario, "scenario", scenario)(user, *request["arguments"])
    if inspect.isgenerator(result):
        result = yield from result
    yield from user.wait()
    return result


def describe(error: BaseException) -> str:
    """The traceback, and the variables where it ends, since pytest does not rewrite these asserts."""
    *_, (frame, _line) = traceback.walk_tb(error.__traceback__)
    variables = [f"  {name} = {value!r:.300}\n" for name, value in frame.f_locals.items()]
    return "".join([*traceback.format_exception(error), *variables])


def serve() -> Iterator[float | None]:
    while True:
        while (request := receive(Path(folder, "request"))) is None:
            yield 0.02
        try:
            result = yield from play(request)
            sys.stdout.flush()
            send(Path(folder, "reply"), {"result": result})
        except (Exception, pytest.fail.Exception) as error:
            sys.stdout.flush()
            send(Path(folder, "reply"), {"error": describe(error)})


preferences = bpy.context.preferences
preferences.view.show_splash = preferences.view.show_tooltips = preferences.use_preferences_save = False
preferences.view.smooth_view = 0
bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
assert hasattr(bpy.context.scene, "planewright"), "The extension could not be enabled"
steps = serve()
bpy.app.timers.register(lambda: next(steps) or 0.001, first_interval=0.1, persistent=True)
