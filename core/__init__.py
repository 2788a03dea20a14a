"""Planewright's geometry, on NumPy arrays. Nothing here needs Blender."""

from .errors import GeometryError
from .fit import Fit, fit, fit_plane
from .formats.dxf import to_dxf
from .formats.svg import to_svg
from .measuring import Measurement, measure
from .mesh import Mesh
from .part import Part
from .plane import Plane
from .predicates import orientation
from .section import Section
from .sectioning import sections
from .slicing import Slice, slice_mesh
from .triangle import Triangle

__all__ = [
    "Fit",
    "GeometryError",
    "Measurement",
    "Mesh",
    "Part",
    "Plane",
    "Section",
    "Slice",
    "Triangle",
    "fit",
    "fit_plane",
    "measure",
    "orientation",
    "sections",
    "slice_mesh",
    "to_dxf",
    "to_svg",
]
