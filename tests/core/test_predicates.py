from fractions import Fraction

import numpy as np
import pytest

from planewright.core.errors import GeometryError
from planewright.core.predicates import orientation


def rational_sign(*points):
    (ax, ay), (bx, by), (cx, cy) = ([Fraction(float(value)) for value in point] for point in points)
    area = ax * by - ay * bx + bx * cy - by * cx + cx * ay - cy * ax
    return (area > 0) - (area < 0)


def assert_exact(a, b, c):
    expected = [rational_sign(*row) for row in zip(*np.broadcast_arrays(a, b, c), strict=True)]
    assert orientation(a, b, c).tolist() == expected
    assert orientation(b, c, a).tolist() == expected
    assert (-orientation(b, a, c)).tolist() == expected
    return expected


def test_counter_clockwise_is_positive():
    assert [orientation((0, 0), (1, 0), (5, y)) for y in (1, 0, -1)] == [1, 0, -1]


def test_neighbouring_floats_beside_a_line():
    steps = np.mgrid[:32, :32].reshape(2, -1).T
    assert set(assert_exact((12, 12), (24, 24), 0.5 + steps * 2.0**-53)) == {-1, 0, 1}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_points_rounded_onto_a_line(dtype):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 600, 2)) * 10.0 ** random.integers(-15, 15, (2, 600, 1))
    assert_exact(a.astype(dtype), b.astype(dtype), (a + (b - a) * random.random((600, 1))).astype(dtype))


@pytest.mark.parametrize("scale", [5e-322, 1e-310, 1e-162, 1e-155, 1e154, 1.7e308])
def test_overflow_and_underflow(scale):
    random = np.random.default_rng(1)
    a, b = random.uniform(-1, 1, (2, 200, 2)) * scale
    share = random.random((200, 1))
    assert_exact(a, b, a * share + b * (1 - share))


def test_huge_and_tiny_coordinates_together():
    values = [0, 5e-324, -1e-300, 1e-140, 1e-20, 0.1, -1, 3, 1e20, 1e150, 1.7e308, -1.7e308]
    assert_exact(*np.random.default_rng(2).choice(values, (3, 2000, 2)))


def test_many_points_exactly_on_a_line():
    along = np.random.default_rng(3).normal(size=(50_000, 1))
    assert not orientation((0.1, 0.2), (0.7, 1.4), along * (1, 2)).any()


def test_no_points():
    assert orientation((0, 0), (1, 0), np.empty((0, 2))).shape == (0,)


@pytest.mark.parametrize("c", [(np.nan, 0), (0, 0, 0), np.zeros((3, 2))])
def test_bad_input(c):
    with pytest.raises(GeometryError):
        orientation((0, 0), np.ones((2, 2)), c)
