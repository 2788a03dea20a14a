"""Planewright's geometry, on NumPy arrays. Nothing here needs Blender."""

from .errors import GeometryError
from .plane import Plane
from .section import Section

__all__ = ["GeometryError", "Plane", "Section"]
