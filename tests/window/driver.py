"""Drive the installed zip in a real Blender window, from a Python that has no bpy.

A scenario is a generator function at the top level of any file. Blender imports that file too, and calls the
function with a `User` (see `user.py`). So the file guards its `import bpy`, and imports anything that Blender may
lack, other than NumPy and pytest, inside the functions that run outside.

    def add_plane(user, height):
        yield from user.run(bpy.ops.planewright.plane_add, source="POINT_NORMAL", point=(0, 0, height))
        yield from user.screenshot("plane.png")
        return bpy.context.scene.planewright.plane.name

    with Window() as window:
        assert window.run(add_plane, 0.5) == "Plane"
"""

import inspect
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
_SIGNS_OF_TROUBLE = ("Traceback (most recent call last)", "Python: Traceback", "RuntimeWarning")


class ScenarioError(AssertionError):
    """A scenario raised, or Blender printed a traceback, crashed or hung."""


def in_window(scenario: Callable[..., Any]) -> Callable[..., None]:
    """Make a scenario a test, run in the `window` fixture."""

    def test(window: "Window") -> None:
        window.run(scenario)

    test.scenario = scenario  # type: ignore[attr-defined]
    return test


def send(path: Path, message: Any) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(message), encoding="utf-8")
    partial.replace(path)


def receive(path: Path) -> Any:
    """The message, or None if there is none yet."""
    if not path.exists():
        return None
    message = json.loads(path.read_text(encoding="utf-8"))
    path.unlink()
    return message


class Window(ExitStack):
    """One Blender with a scratch profile, on a display of its own where there is none."""

    def __init__(self, width: int = 1400, height: int = 900) -> None:
        super().__init__()
        self.size = width, height
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="planewright-window-")))
        """Scratch space that both sides can see."""
        self._variables = {**os.environ, "BLENDER_USER_RESOURCES": str(self.folder / "profile")}
        self._blender: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.callback(self._stop)
        return self

    def run(self, scenario: Callable[..., Any], *arguments: Any, fresh: bool = True, timeout: float = 120) -> Any:
        """Play a scenario, on the factory scene if `fresh`. Its arguments and its result travel as JSON."""
        if self._blender is None:
            self._start()
        request = {"file": inspect.getfile(scenario), "name": scenario.__name__, "arguments": arguments}
        send(self.folder / "request", {**request, "fresh": fresh})
        try:
            reply = self._serve_until_done(time.monotonic() + timeout)
            output = self._output.read()
            if "error" in reply or any(sign in output for sign in _SIGNS_OF_TROUBLE):
                raise ScenarioError(f"{reply.get('error', '')}\nBlender printed:\n{output}")
        except BaseException:
            self._stop()  # It may be in the middle of a drag.
            raise
        sys.stdout.write(output)
        return reply["result"]

    def _serve_until_done(self, deadline: float) -> Any:
        while self._blender and self._blender.poll() is None:
            if time.monotonic() > deadline:
                return {"error": "The scenario did not end in time"}
            if (reply := receive(self.folder / "reply")) is None:
                time.sleep(0.01)
            elif "screenshot" in reply:
                self._screenshot(Path(reply["screenshot"]), reply["crop"])
                send(self.folder / "taken", True)
            else:
                return reply
        return {"error": "Blender ended"}

    def _screenshot(self, path: Path, crop: str) -> None:
        # Blender's own screenshots are blank under Xvfb.
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["import", "-silent", "-window", "root", "-crop", crop, "+repage", "-depth", "8", str(path)]
        subprocess.run(command, env=self._variables, check=True)

    def _start(self) -> None:
        program = shutil.which(os.environ.get("PLANEWRIGHT_BLENDER", "blender"))
        if program is None:
            raise RuntimeError("There is no Blender; put one on the PATH, or name it in PLANEWRIGHT_BLENDER")
        archive = next(ROOT.glob("dist/planewright-*.zip"), None)
        if archive is None:
            raise RuntimeError("There is no zip; run `python3 tools/dev.py build`")
        if sys.platform == "linux" and not self._variables.get("DISPLAY"):
            self._variables["DISPLAY"] = self._start_display()
        shutil.rmtree(self.folder / "profile", ignore_errors=True)
        for name in ("request", "reply", "taken"):
            (self.folder / name).unlink(missing_ok=True)
        command = [
            *(program, "--factory-startup", "--enable-event-simulate", "-noaudio"),
            *("--window-geometry", 0, 0, *self.size, "--python-exit-code", 1),
            *("--python", Path(__file__).with_name("player.py"), "--"),
            *(self.folder, shutil.copy(archive, self.folder), sysconfig.get_path("purelib")),
        ]
        log = self.folder / "blender.log"
        with log.open("wb") as output:
            self._blender = subprocess.Popen(
                list(map(str, command)), cwd=ROOT, env=self._variables, stdout=output, stderr=output
            )
        self._output = self.enter_context(log.open(encoding="utf-8", errors="replace"))

    def _start_display(self) -> str:
        screen = "{}x{}x24".format(*self.size)
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
        server = self.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        self.callback(server.terminate)
        self.callback(self._stop)  # Before its display goes.
        assert server.stdout
        return f":{server.stdout.readline().strip()}"

    def _stop(self) -> None:
        if self._blender:
            self._blender.kill()
            self._blender.wait()
            self._blender = None
