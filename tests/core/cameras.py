"""Cameras like a viewport's, built from their textbook matrices."""

import numpy as np

from planewright.core import Plane
from planewright.core.viewing.camera import Camera


def camera(eye=(4, -6, 4), target=(0, 0, 0), perspective=True, near=0.01, far=1000.0):
    view = np.linalg.inv(Plane.from_normal_and_point(np.subtract(eye, target), eye).frame(eye))
    if perspective:
        depth = [[0, 0, (far + near) / (near - far), 2 * far * near / (near - far)], [0, 0, -1, 0]]
    else:
        depth = [[0, 0, 2 / (near - far), (far + near) / (near - far)], [0, 0, 0, 1]]
    zoom = 1.4 if perspective else 0.2
    return Camera(view, np.array([[zoom, 0, 0, 0], [0, 1.5 * zoom, 0, 0], *depth]), (1200, 800))
