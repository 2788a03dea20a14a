"""What a scenario can do in the window. Call each method that returns `Steps` with `yield from`.

Positions are the window's pixels, from its lower left corner.
"""

import importlib
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from types import ModuleType
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from .driver import receive, send

MODULE = "bl_ext.user_default.planewright"
Steps = Generator[float | None, None, Any]
Position = Sequence[float]


class User:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """Scratch space that both sides can see."""
        self.mouse = (0, 0)

    @property
    def window(self) -> Any:
        return bpy.context.window_manager.windows[0]

    @property
    def area(self) -> Any:
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def region(self) -> Any:
        return next(region for region in self.area.regions if region.type == "WINDOW")

    @property
    def space(self) -> Any:
        return self.area.spaces.active

    @property
    def view(self) -> Any:
        return self.space.region_3d

    def module(self, name: str) -> ModuleType:
        """One of the installed add-on's modules, such as `addon.planes`."""
        return importlib.import_module(f"{MODULE}.{name}")

    def in_viewport(self) -> AbstractContextManager[Any]:
        """The context of the 3D Viewport. Don't yield inside it."""
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region)

    def wait(self, seconds: float = 0.0) -> Steps:
        """Let Blender handle its events and redraw."""
        yield seconds
        yield None
        yield None

    def start_afresh(self) -> Steps:
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        yield from self.wait()
        yield from self.move((self.region.x + 200, self.region.y + 100))

    def run(self, operator: Callable[..., Any], **options: Any) -> Steps:
        """Run an operator in the viewport, with an undo step and a redo panel."""
        with self.in_viewport():
            result = operator("EXEC_DEFAULT", True, **options)
        yield from self.wait()
        return result

    def look(self, towards: Position = (0, 0, 0), side: Position = (2, -3, 2), distance: float = 8.0) -> Steps:
        """Look at a point from the direction `side`."""
        self.view.view_location, self.view.view_distance = towards, distance
        self.view.view_rotation = Vector(side).to_track_quat("Z", "Y")
        yield from self.wait()

    def show_sidebar(self) -> Steps:
        self.space.show_region_ui = True
        yield from self.wait(0.3)
        sidebar = next(region for region in self.area.regions if region.type == "UI")
        sidebar.active_panel_category = "Planewright"
        sidebar.tag_redraw()
        yield from self.wait()

    def open_redo_panel(self) -> Steps:
        """It starts closed. Returns its region."""
        panel = next(region for region in self.area.regions if region.type == "HUD")
        yield from self.click((panel.x + 60, panel.y + 12))
        yield from self.wait(0.3)
        return panel

    def pixel(self, point: Position) -> Any:
        """Where a world point appears, as an array."""
        return np.add(location_3d_to_region_2d(self.region, self.view, Vector(point)), (self.region.x, self.region.y))

    def event(self, kind: str, value: str, **modifiers: Any) -> Steps:
        self.window.event_simulate(kind, value, x=self.mouse[0], y=self.mouse[1], **modifiers)
        yield from self.wait()

    def move(self, to: Position, **modifiers: bool) -> Steps:
        self.mouse = round(to[0]), round(to[1])
        yield from self.event("MOUSEMOVE", "NOTHING", **modifiers)

    def press(self, key: str, **modifiers: Any) -> Steps:
        """Tap a key or a button, by Blender's name for it: `press("Z", ctrl=True)`."""
        yield from self.event(key, "PRESS", **modifiers)
        yield from self.event(key, "RELEASE")

    def click(self, at: Position, button: str = "LEFTMOUSE", **modifiers: bool) -> Steps:
        yield from self.move(at)
        yield from self.press(button, **modifiers)

    def drag(
        self, start: Position, end: Position, button: str = "LEFTMOUSE", release: bool = True, **modifiers: bool
    ) -> Steps:
        """The modifiers go down once the drag has begun."""
        yield from self.move(start)
        yield from self.event(button, "PRESS")
        for name in modifiers:
            yield from self.event(f"LEFT_{name.upper()}", "PRESS", **modifiers)
        for position in np.linspace(start, end, 4)[1:]:
            yield from self.move(position, **modifiers)
        if release:
            yield from self.event(button, "RELEASE", **modifiers)
            for name in modifiers:
                yield from self.event(f"LEFT_{name.upper()}", "RELEASE")

    def screenshot(self, path: str | Path, of: Any = None) -> Steps:
        """Save the window, or one area or region of it. A relative path starts at the project's root."""
        yield from self.wait(0.05)
        x, y, width, height = (of.x, of.y, of.width, of.height) if of else (0, 0, self.window.width, self.window.height)
        crop = f"{width}x{height}+{x}+{self.window.height - y - height}"
        send(self.folder / "reply", {"screenshot": str(Path(path).absolute()), "crop": crop})
        while not receive(self.folder / "taken"):
            yield 0.01

    def see(self) -> Steps:
        """The window as `[y, x]` RGB bytes."""
        path = self.folder / "seen.rgb"
        yield from self.screenshot(path)
        return np.fromfile(path, np.uint8).reshape(self.window.height, self.window.width, 3)[::-1].astype(int)
