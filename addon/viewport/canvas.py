"""Lines, areas, dots and text, drawn only with calls that work on OpenGL, Vulkan and Metal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.points import Floats, transform
from ...core.viewing.camera import Camera
from ..transforms import as_matrix
from .theme import Colour, colour, font_size, ui_scale

if TYPE_CHECKING:  # The stubs of these two say that every function returns None.
    blf: Any
    gpu: Any
else:
    import blf
    import gpu

_FONT = 0
# What lies on a surface is drawn this many pixels' worth nearer, so that it does not flicker with it.
_LIFT = 2.0
# The same, in steps of the depth buffer, which are coarse far from a close clipping plane.
_DEPTH_STEPS = 4 * 2.0**-23


class Screen:
    """Draws at pixels. Widths and radii are multiplied by the UI scale."""

    def lines(self, ends: ArrayLike, tint: Colour, width: float = 1.0) -> None:
        """`ends` holds the two ends of each line, one after the other."""
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width * ui_scale())
        self._draw(shader, "LINES", self._placed(ends), tint)

    def loop(self, corners: ArrayLike, tint: Colour, width: float = 1.0) -> None:
        self.lines(np.roll(np.repeat(corners, 2, axis=0), -1, axis=0), tint, width)

    def polygon(self, corners: ArrayLike, tint: Colour) -> None:
        """A convex one."""
        placed = self._placed(corners)
        self._draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", placed[_fan(len(placed))], tint)

    def dots(self, centres: Floats, tint: Colour, radius: float, sides: int = 16) -> None:
        """As polygons: the size of a point is set in a different way in each version and backend."""
        turns = (np.arange(sides) + 0.5) * 2 * np.pi / sides
        disc = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(sides)])[_fan(sides)] * radius * ui_scale()
        placed, pixel_sizes = self._placed_dots(centres, radius)
        corners = placed[:, None] + pixel_sizes[:, None, None] * disc
        self._draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", corners.reshape(-1, 3), tint)

    def _placed(self, points: ArrayLike) -> Floats:
        return np.pad(np.asarray(points, np.float64), ((0, 0), (0, 1)))

    def _placed_dots(self, centres: Floats, _radius: float) -> tuple[Floats, Floats]:
        return self._placed(centres), np.ones(len(centres))

    def _draw(self, shader: Any, kind: Any, corners: Floats, tint: Colour) -> None:
        if not len(corners):
            return
        layout = gpu.types.GPUVertFormat()
        layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
        buffer = gpu.types.GPUVertBuf(layout, len(corners))
        buffer.attr_fill("pos", np.ascontiguousarray(corners, np.float32))
        shader.uniform_float("color", tint)
        gpu.state.blend_set("ALPHA")  # Drawing text turns it off.
        gpu.types.GPUBatch(type=kind, buf=buffer).draw(shader)


class Space(Screen):
    """Draws at world points. They go to the eye's space in float64, so they hold still far from the origin."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera

    def passes(self, behind: float) -> Iterator[float]:
        """Gives the opacity for what is hidden by the scene and then for what is in view, each with its depth test."""
        for test, opacity in (("GREATER", behind), ("LESS_EQUAL", 1.0)):
            gpu.state.depth_test_set(test)
            yield opacity
        gpu.state.depth_test_set("NONE")

    def _placed(self, points: ArrayLike, lift: float = _LIFT) -> Floats:
        world = np.asarray(points, np.float64)
        placed = transform(self.camera.view, world)
        if self.camera.is_perspective:
            placed *= 1 - lift * 2 / (self.camera.projection[0, 0] * self.camera.size[0])
        else:
            placed[:, 2] += lift * self.camera.pixel_size(world)
        return placed

    def _placed_dots(self, centres: Floats, radius: float) -> tuple[Floats, Floats]:
        return self._placed(centres, _LIFT + 2 * radius), self.camera.pixel_size(centres)


@contextmanager
def on_screen() -> Iterator[Screen]:
    blend = gpu.state.blend_get()
    try:
        yield Screen()
    finally:
        gpu.state.blend_set(blend)


@contextmanager
def in_space(camera: Camera) -> Iterator[Space]:
    projection = camera.projection.copy()
    projection[2] -= _DEPTH_STEPS * projection[3]
    test, mask = gpu.state.depth_test_get(), gpu.state.depth_mask_get()
    with on_screen(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(as_matrix(projection))
        gpu.state.depth_test_set("NONE")
        gpu.state.depth_mask_set(False)
        try:
            yield Space(camera)
        finally:
            gpu.state.depth_test_set(test)
            gpu.state.depth_mask_set(mask)


def text_width(text: str) -> float:
    blf.size(_FONT, font_size())
    return float(blf.dimensions(_FONT, text)[0])


def write(text: str, x: float, y: float, tint: Colour) -> None:
    """`y` is the middle of the line."""
    blf.size(_FONT, font_size())
    blf.color(_FONT, *tint)
    blf.position(_FONT, round(x), round(y - 0.36 * font_size()), 0)
    blf.draw(_FONT, text)


def plate(screen: Screen, left: float, bottom: float, right: float, top: float) -> None:
    """A rounded backing that keeps text legible over any scene."""
    radius, turns = 4 * ui_scale(), np.linspace(0, np.pi / 2, 4) + np.arange(4)[:, None] * np.pi / 2
    x = np.array([right - radius, left + radius, left + radius, right - radius])[:, None] + radius * np.cos(turns)
    y = np.array([top - radius, top - radius, bottom + radius, bottom + radius])[:, None] + radius * np.sin(turns)
    screen.polygon(np.column_stack([x.ravel(), y.ravel()]), colour("panel", 0.85))


def label(screen: Screen, text: str, pixel: Floats, way: Floats) -> None:
    """Text on a plate, a little way from a pixel in this direction."""
    size = font_size()
    half = np.array([(text_width(text) + size) / 2, 0.85 * size])
    middle = pixel + way / np.abs(way).max() * (half + 0.6 * size)
    plate(screen, *(middle - half), *(middle + half))
    write(text, middle[0] - half[0] + size / 2, middle[1], colour("text"))


def _fan(count: int) -> Any:
    return np.array([(0, corner, corner + 1) for corner in range(1, count - 1)]).ravel()
