import numpy as np
import pytest
from cameras import camera

from planewright.core import Plane
from planewright.core.points import transform
from planewright.core.viewing.dragging import round_step, slid_by, slide, tilt, turned_by
from planewright.core.viewing.sheet import outermost, sheet_under

both_projections = pytest.mark.parametrize("perspective", [True, False])
X, Y, Z = np.eye(3)
ORIGIN = np.array([0.3, 0.2, -0.1])


@both_projections
def test_pixels_and_points_are_inverse(perspective):
    view = camera(perspective=perspective)
    assert view.pixel(np.zeros(3)) == pytest.approx((600, 400))
    assert view.depth_range == pytest.approx((0.01, 1000))
    assert view.point_at(view.pixel(ORIGIN), view.depth(ORIGIN)) == pytest.approx(ORIGIN)
    assert view.point_on(Plane.from_normal_and_point(Z, ORIGIN), view.pixel(ORIGIN)) == pytest.approx(ORIGIN)
    beside = ORIGIN + view.view[0, :3] * view.pixel_size(ORIGIN)
    assert view.pixel(beside) - view.pixel(ORIGIN) == pytest.approx((1, 0))
    assert view.pixel(ORIGIN + view.towards_eye(ORIGIN)) == pytest.approx(view.pixel(ORIGIN))


def test_nothing_appears_behind_the_eye():
    assert camera().pixel(np.array([8, -12, 8])) is None
    assert camera().point_on(Plane(Z, -5), (600, 400)) is None


@both_projections
def test_a_slide_keeps_the_grip_under_the_mouse(perspective):
    view = camera(perspective=perspective)
    start, end = view.pixel(ORIGIN + Y), view.pixel(ORIGIN - 0.7 * Y)
    sideways = (end - start)[::-1] * (1, -1)
    assert slid_by(view, ORIGIN, Y, start, end) == pytest.approx(-1.7)
    assert slid_by(view, ORIGIN, Y, start, end + sideways) == pytest.approx(-1.7)


@pytest.mark.parametrize("sign", [1, -1])
def test_moving_up_brings_a_plane_seen_face_on_nearer(sign):
    view, origin = camera(eye=(0, 0, 5)), np.zeros(3)
    moved = slid_by(view, origin, sign * Z, np.array([600, 400]), np.array([600, 410]))
    assert moved == pytest.approx(sign * 10 * view.pixel_size(origin))


@both_projections
def test_a_ring_turns_with_the_mouse(perspective):
    view = camera(perspective=perspective)
    start, end = (view.pixel(ORIGIN + np.cos(angle) * Y + np.sin(angle) * Z) for angle in (2.9, 3.4))
    assert turned_by(view, ORIGIN, X, 50, start, end) == pytest.approx(0.5)


def test_a_ring_seen_edge_on_is_rolled():
    # From above, the near side of a ring about Y goes to the right as the ring turns counter-clockwise.
    turned = turned_by(camera(eye=(0, 0, 5)), np.zeros(3), Y, 50, np.array([600, 400]), np.array([625, 430]))
    assert turned == pytest.approx(0.5)


def test_moves_are_in_the_frames_own_axes():
    frame = Plane.from_normal_and_point((1, 2, 3), ORIGIN).frame(ORIGIN)
    x, y, z = frame[:3, :3].T
    assert transform(slide(frame, 2), ORIGIN) == pytest.approx(ORIGIN + 2 * z)
    assert pytest.approx(np.array([x, z, -y, ORIGIN])) == (tilt(frame, 0, np.pi / 2) @ frame)[:3].T


def test_steps_are_powers_of_ten():
    assert [round_step(least) for least in (0.004, 0.011, 1, 30)] == pytest.approx([0.01, 0.1, 1, 100])


def test_the_sheet_lies_in_the_plane_and_reaches_under_every_point():
    random = np.random.default_rng(0)
    for _ in range(50):
        points = random.uniform(-1, 1, (500, 3)) * (3, 2, 1)
        plane = Plane(random.normal(size=3), 0.3)
        frame = plane.frame()
        sheet, feet = (
            transform(np.linalg.inv(frame), each) for each in (sheet_under(frame, outermost(points)), points)
        )
        assert sheet[:, 2] == pytest.approx(0, abs=1e-12)
        assert ((sheet[0] < feet) & (feet < sheet[2]))[:, :2].all()
        assert np.ptp(sheet, axis=0).max() <= 1.21 * np.ptp(feet, axis=0).max()
