import numpy as np
import pytest

from planewright.core.formats.report import Unit
from planewright.core.viewing.deviation import DeviationScale

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("vision", VISION)
def test_the_map_can_be_read_with_any_colour_vision(vision):
    distances = np.linspace(0.11, 1, 10)
    above, below = (
        (DeviationScale(1, 0.1).colours(sign * distances, linear=True)[:, :3] @ np.transpose(VISION[vision])).clip(0, 1)
        for sign in (1, -1)
    )
    assert np.linalg.norm(above[:, None] ** 0.45 - below**0.45, axis=2).min() > 0.2
    for side in (above, below):
        assert (np.diff(side @ (0.2126, 0.7152, 0.0722)) < 0).all()


def test_the_tolerance_band_ends_sharply_and_the_limit_holds():
    inside, edge, outside, limit, beyond = DeviationScale(2, 0.5).colours(np.array([0, -0.5, -0.5001, 2, 99]))
    assert np.array_equal(inside, edge)
    assert np.abs(outside - edge).max() > 0.15
    assert np.array_equal(limit, beyond)


@pytest.mark.parametrize(
    ("unit", "arguments", "text"),
    [
        (Unit(), (1234.56789,), "1234.57 m"),
        (Unit("mm", 1000), (2, 3), "2000000000 mm³"),
        (Unit("um", 1e6), (1.5e-12, 2), "1.5 µm²"),
        (Unit(), (-1e-9, 1, 3.0), "0 m"),
        (Unit(), (5e6 + 0.1234, 1, 100.0), "5000000.123 m"),
        (Unit(), (0,), "0 m"),
    ],
)
def test_figures_as_text(unit, arguments, text):
    assert unit.text(*arguments) == text
