import csv
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import trimesh

from tests.window import jobs


def test_printing(window):
    whole, pieces = window.run(jobs.printing)
    pieces = [trimesh.load_mesh(path) for path in pieces]
    assert len(pieces) == 2
    for piece in pieces:
        assert piece.is_volume
        on_floor = np.abs(piece.triangles[:, :, 2]).max(1) < 1e-4
        assert piece.bounds[0, 2] == pytest.approx(0, abs=1e-4)
        assert piece.area_faces[on_floor].sum() > 50
    assert sum(piece.volume for piece in pieces) == pytest.approx(trimesh.load_mesh(whole).volume, rel=1e-5)


def test_scan_clean_up(window):
    window.run(jobs.scan)  # It checks each step as it goes.


def test_modelling(window):
    window.run(jobs.modelling)  # It checks each step as it goes.


def test_survey(window):
    figures, drawing = window.run(jobs.survey)
    (row,) = csv.DictReader(Path(figures).read_text().splitlines())
    assert float(row["volume_above"]) == pytest.approx(np.pi * 8**2 * 6 / 3, rel=0.01)
    assert float(row["volume_below"]) == pytest.approx(np.pi * 3**2 * 2 / 3, rel=0.01)
    widest = {}
    for outline in ezdxf.readfile(drawing).modelspace():
        width = np.ptp(outline.get_points("xy"), axis=0)[1]
        widest[outline.dxf.layer] = max(widest.get(outline.dxf.layer, 0), width)
    assert list(widest.values()) == pytest.approx([16 * (1 - height / 6) for height in range(1, 6)], abs=0.1)
