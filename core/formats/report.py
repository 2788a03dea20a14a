"""Measurements in a user's unit: as labelled figures, JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..measuring import Measurement
from ..plane import Plane


@dataclass(frozen=True)
class Unit:
    symbol: str = "m"
    scale: float = 1.0
    """How many of these make one unit of the mesh's world."""

    def convert(self, value: Any, power: int) -> Any:
        """A length (power 1), an area (2) or a volume (3) in this unit. Counts have power 0."""
        return value if value is None or not power else (np.multiply(value, self.scale**power) + 0.0).tolist()

    def text(self, value: float, power: int = 1, beside: float = 0.0) -> str:
        """With as many decimals as give it six digits, or give those to a figure that it is read `beside`."""
        converted = self.convert(value, power)
        size = self.convert(beside, power) or abs(converted)
        decimals = max(5 - int(np.floor(np.log10(size))), 0) if size else 0
        digits = np.format_float_positional(round(converted, decimals) + 0.0, trim="-")
        return f"{digits} {self.symbol.replace('um', 'µm')}{['', '²', '³'][power - 1]}"


class Figure(NamedTuple):
    path: str
    """Where it is in a `Measurement` and in the report."""
    power: int

    def of(self, measurement: Measurement) -> Any:
        return attrgetter(self.path)(measurement)


FIGURES = (
    Figure("vertices", 0),
    Figure("closed", 0),
    *(Figure(f"distance.{name}", 1) for name in ("min", "max", "mean", "rms", "peak_to_valley")),
    Figure("area_above", 2),
    Figure("area_below", 2),
    Figure("volume_above", 3),
    Figure("volume_below", 3),
    Figure("section_area", 2),
    Figure("section_perimeter", 1),
    Figure("section_centroid", 1),
    Figure("section_loops", 0),
    Figure("section_holes", 0),
    Figure("section_open_chains", 0),
)


def report(plane: Plane, measurements: Mapping[str, Measurement], unit: Unit) -> dict[str, Any]:
    objects = []
    for name, measurement in measurements.items():
        entry: dict[str, Any] = {"name": name}
        for figure in FIGURES:
            group, _, key = figure.path.rpartition(".")
            holder = entry.setdefault(group, {}) if group else entry
            holder[key] = unit.convert(figure.of(measurement), figure.power)
        objects.append(entry)
    described = {
        "normal": plane.normal.tolist(),
        "constant": unit.convert(plane.constant, 1),
        "dip": plane.dip,
        "dip_direction": plane.dip_direction,
    }
    return {"unit": unit.symbol, "plane": described, "objects": objects}


def to_json(figures: dict[str, Any]) -> str:
    return json.dumps(figures, indent=2, allow_nan=False) + "\n"


def to_csv(figures: dict[str, Any], delimiter: str = ",") -> str:
    """A header, then a row for each object."""
    rows = [
        dict(_cells({**entry, "name": _inert(entry["name"]), "unit": figures["unit"], "plane": figures["plane"]}))
        for entry in figures["objects"]
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _cells(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}_")
        elif key in ("normal", "section_centroid"):
            yield from _cells(dict(zip("xyz", value or [None] * 3, strict=True)), f"{prefix}{key}_")
        else:
            yield prefix + key, value


def _inert(text: str) -> str:
    """Spreadsheets run a cell that begins like a formula, even in quotes. An apostrophe keeps it text."""
    begins_formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(
        tuple("=+-@\uff1d\uff0b\uff0d\uff20")
    )
    return "'" + text if begins_formula else text
