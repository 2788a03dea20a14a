"""What a movement of the mouse means for a plane that is being slid or tilted."""

import numpy as np

from ..plane import Plane
from ..points import Floats, cross, unit
from .camera import Camera

# The cosine below which a ring counts as seen edge on, and the sine below which an axis counts as seen end on.
_GLANCING = 0.2


def slide(frame: Floats, distance: float) -> Floats:
    """The world matrix that moves a rigid frame along its Z."""
    move = np.eye(4)
    move[:3, 3] = frame[:3, 2] * distance
    return move


def tilt(frame: Floats, axis: int, angle: float) -> Floats:
    """The world matrix that turns a rigid frame counter-clockwise about one of its own axes, in radians."""
    skew, origin, move = np.cross(np.eye(3), frame[:3, axis]), frame[:3, 3], np.eye(4)
    move[:3, :3] += np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew
    move[:3, 3] = origin - move[:3, :3] @ origin
    return move


def slid_by(camera: Camera, origin: Floats, direction: Floats, start: Floats, end: Floats) -> float:
    """How far along a line the mouse went between two pixels. Where the line points at the eye, up is towards it."""
    facing = float(direction @ camera.towards_eye(origin))
    if 1 - facing**2 < _GLANCING**2:
        return float((end[1] - start[1]) * camera.pixel_size(origin) * np.sign(facing))
    # Only the mouse's way along the line counts, as the line appears on the screen.
    through = Plane.from_normal_and_point(camera.towards_eye(origin) - facing * direction, origin)
    at, ahead = (camera.pixel(origin + direction * camera.pixel_size(origin) * step) for step in (0, 1))
    if at is None or ahead is None:
        return 0.0
    way = (ahead - at) / np.linalg.norm(ahead - at)
    first, last = (camera.point_on(through, at + way * (way @ (pixel - at))) for pixel in (start, end))
    return 0.0 if first is None or last is None else float((last - first) @ direction)


def turned_by(camera: Camera, origin: Floats, axis: Floats, radius: float, start: Floats, end: Floats) -> float:
    """The angle by which the mouse turned a ring of `radius` pixels. One seen edge on is rolled by its near side."""
    towards_eye = camera.towards_eye(origin)
    if abs(axis @ towards_eye) < _GLANCING:
        way = unit(camera.view[:3, :3] @ cross(axis, towards_eye))[:2]
        return float((end - start) @ way / radius)
    ring = Plane.from_normal_and_point(axis, origin)
    first, last = (camera.point_on(ring, pixel) for pixel in (start, end))
    if first is None or last is None:
        return 0.0
    a, b = first - origin, last - origin
    return float(np.arctan2(cross(a, b) @ axis, a @ b))


def round_step(least: float) -> float:
    """The smallest power of ten that is at least this."""
    return float(10 ** np.ceil(np.log10(least)))
