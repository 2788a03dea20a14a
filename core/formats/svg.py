"""Sections as an SVG drawing at true size."""

import re
from collections.abc import Sequence
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ..section import Section
from .drawing import Drawing, Polyline, format_points

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
# XML 1.0 has no way to write these, not even as references.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(sections: Sequence[Section], frame: ArrayLike, millimetres_per_unit: float, title: str = "") -> str:
    """Draw sections as seen from the +Z of a rigid 4x4 `frame`, with a group for each offset.

    The text is ASCII, and one SVG unit is a millimetre. The page is the sections' box plus the width of the line.
    """
    drawing = Drawing.of(sections, frame, millimetres_per_unit)
    number = drawing.number_format(9)
    stroke = drawing.size / 1000
    (left, bottom), (right, top) = drawing.box + np.array([[-stroke], [stroke]]) / 2
    width, height = number % (right - left), number % (top - bottom)
    # Viewers work in float32, so count from the page's corner. SVG's Y runs down.
    corner, flip = np.array([left, top]), np.array([1.0, -1.0])

    def path_data(polyline: Polyline) -> str:
        pairs = format_points(f" {number},{number}", (polyline.points - corner) * flip)
        first, _, rest = pairs[1:].partition(" ")
        return f"M{first} L{rest}{' Z' if polyline.closed else ''}"

    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg {_NAMESPACES} width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">',
        f"<title>{_as_text(title)}</title>",
    ]
    # The fill is faint enough to see every section of a stack through the others.
    style = (
        f'fill="#4878b0" fill-opacity="{0.4 / len(drawing.layers) ** 0.7:.4f}" fill-rule="evenodd"'
        f' stroke="#000000" stroke-width="{number % stroke}" stroke-linejoin="round"'
    )
    for index, (layer, name) in enumerate(zip(drawing.layers, drawing.layer_names("mm"), strict=True), 1):
        lines.append(f'<g id="section-{index}" inkscape:groupmode="layer" inkscape:label="{name}" {style}>')
        # A path for each outline with its holes: in a common one, bodies that overlap would cancel.
        for shape in layer.shapes:
            fill = "" if shape[0].closed else ' fill="none"'
            lines.append(f'<path{fill} d="{" ".join(map(path_data, shape))}"/>')
        lines.append("</g>")
    return "\n".join([*lines, "</svg>", ""])


def _as_text(text: str) -> str:
    # A parser would turn a literal carriage return into a line feed.
    escaped = escape(_NOT_XML.sub("\ufffd", text)).replace("\r", "&#13;")
    return escaped.encode("ascii", "xmlcharrefreplace").decode("ascii")
