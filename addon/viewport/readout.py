"""The plates in the viewport's corner: the live section's figures, and the deviation map's legend."""

from typing import NamedTuple

import numpy as np

from ...core.formats.report import Unit
from ...core.viewing.deviation import DeviationScale
from .canvas import Screen, plate, text_width, write
from .live_section import LiveSection
from .theme import colour, font_size

# In units of the font's size.
_LINE, _PADDING, _GAP, _BAR_WIDTH, _BAR_HEIGHT = 1.55, 0.75, 1.6, 1.3, 14.0
_BANDS = 48


class Row(NamedTuple):
    label: str
    value: str = ""
    role: str = "text"


def section_rows(section: LiveSection, unit: Unit) -> list[Row]:
    notes = [Row(note, role="warning") for note in section.notes]
    if not section.is_complete:
        return [Row("Updating the section…"), *notes]
    if not section.glances:
        return notes
    area, above, below = np.sum([(each.area, each.volume_above, each.volume_below) for each in section.glances], axis=0)
    is_open = not area and any(len(each.segments) for each in section.glances)
    return [
        Row("Section Area", "Open" if is_open else unit.text(area, 2)),
        Row("Volume Above", unit.text(above, 3, above + below)),
        Row("Volume Below", unit.text(below, 3, above + below)),
        *notes,
    ]


def draw_rows(screen: Screen, rows: list[Row], right: float, bottom: float) -> float:
    """Returns the plate's top."""
    size = font_size()
    # Room for the longest figure, so that the plate holds still while they change.
    figure = max(text_width("0.00000 mm³"), *(text_width(row.value) for row in rows))
    width = max(text_width(row.label) + (figure + _GAP * size if row.value else 0) for row in rows)
    left, top = right - width - 2 * _PADDING * size, bottom + (len(rows) * _LINE + _PADDING) * size
    plate(screen, left, bottom, right, top)
    for number, row in enumerate(rows):
        y = top - (_PADDING / 2 + (number + 0.5) * _LINE) * size
        write(row.label, left + _PADDING * size, y, colour(row.role, 0.7 if row.value else 1))
        write(row.value, right - _PADDING * size - text_width(row.value), y, colour(row.role))
    return top


def legend_marks(scale: DeviationScale, unit: Unit) -> list[tuple[float, str]]:
    """Distances and their texts, from the top down. A band too thin for two texts gets one."""

    def text(distance: float) -> str:
        return unit.text(distance, 1, 100 * distance)

    limit, tolerance = scale.limit, scale.tolerance
    if tolerance / limit * _BAR_HEIGHT >= _LINE:
        band = [(tolerance, f"+{text(tolerance)}"), (-tolerance, f"−{text(tolerance)}")]
    else:
        band = [(0.0, f"±{text(tolerance)}" if tolerance else "0")]
    return [(limit, f"+{text(limit)}"), *band, (-limit, f"−{text(limit)}")]


def draw_legend(
    screen: Screen, scale: DeviationScale, unit: Unit, is_current: bool, right: float, bottom: float
) -> float:
    """Returns the plate's left."""
    size, marks = font_size(), legend_marks(scale, unit)
    titles = [Row("Deviation")] + [Row("Out of date", role="warning")] * (not is_current)
    indent = (_BAR_WIDTH + 0.8) * size
    width = max(*(indent + text_width(text) for _, text in marks), *(text_width(row.label) for row in titles))
    left = round(right - width - _PADDING * size)
    low = bottom + (_PADDING + 0.5) * size
    high = low + _BAR_HEIGHT * size
    top = high + (len(titles) * _LINE + _PADDING + 0.5) * size
    plate(screen, left - _PADDING * size, bottom, right, top)
    for number, row in enumerate(titles):
        write(row.label, left, top - (_PADDING / 2 + (number + 0.5) * _LINE) * size, colour(row.role))

    def height(distance: float) -> float:
        return low + (high - low) * (distance / scale.limit + 1) / 2

    opacity, edge = 1.0 if is_current else 0.4, left + _BAR_WIDTH * size
    ramp = np.linspace(scale.tolerance, scale.limit, _BANDS // 2 + 1)
    stops = np.r_[-ramp[::-1], ramp]
    tints = scale.colours((stops[:-1] + stops[1:]) / 2).tolist()
    for start, end, (red, green, blue, _) in zip(map(height, stops), map(height, stops[1:]), tints, strict=False):
        screen.polygon([(left, start), (edge, start), (edge, end), (left, end)], (red, green, blue, opacity))
    for distance in (scale.limit, scale.tolerance, -scale.tolerance, -scale.limit):
        screen.lines([(edge, height(distance)), (edge + 0.4 * size, height(distance))], colour("text", opacity))
    for distance, text in marks:
        write(text, left + indent, height(distance), colour("text", opacity))
    return left - _PADDING * size
