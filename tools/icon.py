"""Write the pick tool's icon, in Blender's format for toolbar icons: coloured triangles on a grid of 255."""

import math
from collections.abc import Iterator
from pathlib import Path

ICON = Path(__file__).resolve().parents[1] / "addon" / "viewport" / "pick_tool.dat"
CORNERS = (52 + 66j, 208 + 96j, 106 + 202j)
WHITE, TINT = (229, 229, 229, 255), (117, 205, 245, 150)


def _outline() -> Iterator[tuple[complex, complex, complex]]:
    for start, end in zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True):
        across = 4j * (end - start) / abs(end - start)
        yield start - across, end - across, end + across
        yield start - across, end + across, start + across
        dot = [start + 19 * math.e ** (1j * math.tau * step / 16) for step in range(17)]
        yield from ((start, dot[step], dot[step + 1]) for step in range(16))


def main() -> None:
    triangles = [(CORNERS, TINT), *((corners, WHITE) for corners in _outline())]
    points = bytes(round(value) for corners, _ in triangles for point in corners for value in (point.real, point.imag))
    colours = b"".join(bytes(colour) * 3 for _, colour in triangles)
    ICON.write_bytes(b"VCO\0" + bytes((255, 255, 0, 0)) + points + colours)


if __name__ == "__main__":
    main()
