"""SVG and DXF, read back with svgelements and ezdxf."""

import io
import xml.etree.ElementTree as ET

import ezdxf
import numpy as np
import pytest
import svgelements
from ezdxf import recover
from ezdxf.enums import InsertUnits
from scipy.spatial.transform import Rotation

from planewright.core.errors import GeometryError
from planewright.core.formats.dxf import to_dxf
from planewright.core.formats.svg import to_svg
from planewright.core.section import Section

SVG = "{http://www.w3.org/2000/svg}"
FRAME = np.eye(4)
FRAME[:3, :3] = Rotation.from_euler("xyz", (130, -20, 50), degrees=True).as_matrix()
ELL = np.array([(0, 0), (40, 0), (40, 10), (10, 10), (10, 30), (0, 30)], float)
HOLE = np.array([(2, 2), (2, 8), (8, 8), (8, 2)], float)
CHAIN = np.array([(20, 20), (30, 25), (35, 15)], float)
TITLES = [
    "",
    "<a b='c'>&amp;\"]]></title>",
    "Grüße 断面 🙂",
    "\\U+0041 ^J %%d %s",
    "0\nEOF\r\n\x00\x1b\x85\u2028\udc80",
]


def section(loops, offset=0.0, closed=None, outline=None, frame=FRAME):
    flat = np.vstack([np.empty((0, 2)), *loops])
    points = np.column_stack([flat, np.full(len(flat), offset)]) @ frame[:3, :3].T + frame[:3, 3]
    starts = np.cumsum([0, *map(len, loops)])
    closed, outline = np.array(closed or [True] * len(loops), bool), np.array(outline or [-1] * len(loops), int)
    return Section(offset, points, starts, closed, outline, 0.0, 0.0, None)


def stack():
    return [
        section([HOLE, ELL, CHAIN], closed=[True, True, False], outline=[1, -1, -1]),
        section([ELL / 2], -2.5),
        section([], 7),
        section([ELL + 1]),
    ]


def read_svg(text):
    """The groups, at one pixel to the millimetre."""
    drawing = svgelements.SVG.parse(io.BytesIO(text.encode("ascii")), ppi=25.4)
    return [element for element in drawing if isinstance(element, svgelements.Group)]


def loops_of(path):
    return [
        np.array([tuple(step.end) for step in loop if not isinstance(step, svgelements.Close)])
        for loop in path.as_subpaths()
    ]


def read_dxf(text):
    _, auditor = recover.read(io.BytesIO(text.encode("ascii")))
    assert (auditor.errors, auditor.fixes) == ([], [])
    document = ezdxf.read(io.StringIO(text))
    auditor = document.audit()
    assert (auditor.errors, auditor.fixes) == ([], [])
    return document


@pytest.mark.parametrize("size", [1e-7, 1e-3, 1, 1e3])
def test_svg_is_true_to_size_and_seen_from_above(size):
    text = to_svg([section([(ELL + np.array([1e4, -1 / 3])) * size])], FRAME, 1000)
    expected = ELL * size * 1000
    page = ET.fromstring(text).attrib
    width, height = page["viewBox"].split()[2:]
    assert (page["width"], page["height"]) == (f"{width}mm", f"{height}mm")
    assert (float(width), float(height)) == pytest.approx(expected.max(0), rel=0.002)

    (loop,) = loops_of(read_svg(text)[0][0])
    assert (loop > 0).all()
    assert (loop < (float(width), float(height))).all()
    assert (loop - loop[0]) * (1, -1) == pytest.approx(expected, rel=1e-5, abs=1e-6 * size)


def test_svg_groups_holes_overlaps_and_chains():
    first, second, empty = read_svg(to_svg(stack(), FRAME, 1))
    assert (len(second), len(empty)) == (1, 0)
    assert second.values["{http://www.inkscape.org/namespaces/inkscape}label"] == "Section 2 at -2.5 mm"
    holed, chain, overlapping = first
    assert [len(loop) for loop in loops_of(holed)] == [len(ELL), len(HOLE)]
    assert holed.values["fill-rule"] == "evenodd"
    assert len(loops_of(overlapping)) == 1
    closes = [sum(isinstance(step, svgelements.Close) for step in path) for path in first]
    assert closes == [2, 0, 1]
    assert chain.fill.value is None
    assert holed.fill.value is not None


@pytest.mark.parametrize("title", TITLES, ids=ascii)
def test_svg_title_stays_text(title):
    root = ET.fromstring(to_svg(stack(), FRAME, 1, title).encode("ascii"))
    assert [child.tag for child in root] == [SVG + "title"] + [SVG + "g"] * 3
    assert (root[0].text or "") == title.translate(dict.fromkeys([0, 0x1B, 0xDC80], "\ufffd"))


def test_dxf_layers_elevations_and_chains():
    document = read_dxf(to_dxf(stack(), FRAME, 10, "mm"))
    level, lower, empty = "Section 1 at 0 mm", "Section 2 at -25 mm", "Section 3 at 70 mm"
    assert all(name in document.layers for name in (level, lower, empty))
    expected = [(level, ELL, 0), (level, HOLE, 0), (level, CHAIN, 0), (level, ELL + 1, 0), (lower, ELL / 2, -25)]
    for polyline, (layer, loop, elevation) in zip(document.modelspace(), expected, strict=True):
        assert (polyline.dxf.layer, polyline.closed) == (layer, loop is not CHAIN)
        vertices = np.array([vertex.xyz for vertex in polyline.vertices_in_wcs()])
        assert vertices == pytest.approx(np.column_stack([loop * 10, [elevation] * len(loop)]), abs=1e-9)
    assert document.header["$EXTMIN"] == pytest.approx((0, 0, -25))
    assert document.header["$EXTMAX"] == pytest.approx((410, 310, 0))


@pytest.mark.parametrize("size", [1e-9, 1, 1e6])
def test_dxf_keeps_its_digits_and_the_frames_origin(size):
    frame = FRAME.copy()
    frame[:3, 3] = np.array([100, -200, 300]) * size
    loop = (ELL / 7 + 1000) * size
    (polyline,) = read_dxf(to_dxf([section([loop], frame=frame)], frame, 1, "m")).modelspace()
    assert np.abs(np.array(polyline.get_points("xy")) - loop).max() < 1e-10 * size


@pytest.mark.parametrize(
    ("unit", "name"),
    [
        *[("um", "Microns"), ("mm", "Millimeters"), ("cm", "Centimeters"), ("m", "Meters"), ("km", "Kilometers")],
        *[("thou", "Mils"), ("in", "Inches"), ("ft", "Feet"), ("mi", "Miles")],
    ],
)
def test_dxf_states_its_unit(unit, name):
    document = read_dxf(to_dxf(stack(), FRAME, 1, unit))
    assert document.units == InsertUnits[name]
    assert document.header["$MEASUREMENT"] == unit.endswith("m")


def test_dxf_handles_are_distinct_and_every_reference_is_to_one():
    lines = to_dxf(stack(), FRAME, 1, "m").splitlines()
    tags = list(zip(map(int, lines[::2]), lines[1::2], strict=True))
    seed, *handles = (int(value, 16) for code, value in tags if code in (5, 105))
    assert len(set(handles)) == len(handles)
    assert max(handles) < seed
    assert {int(value, 16) for code, value in tags if code in (330, 340, 350, 390)} <= {0, *handles}


@pytest.mark.parametrize("title", [*TITLES, "é" * 1000], ids=lambda title: ascii(title[:30]))
def test_dxf_title_stays_text(title):
    document = read_dxf(to_dxf(stack(), FRAME, 1, "m", title))
    assert len(document.modelspace()) == 5
    written = document.header["$PROJECTNAME"]
    assert len(written) <= 255
    read = ezdxf.decode_dxf_unicode(written).encode("utf-16", "surrogatepass").decode("utf-16")
    assert read == title[:36].translate(dict.fromkeys([*range(32), 0xDC80], " "))


@pytest.mark.parametrize("write", [to_svg, lambda *arguments: to_dxf(*arguments, "m")], ids=["svg", "dxf"])
@pytest.mark.parametrize(
    ("sections", "frame", "scale", "cause"),
    [
        ([], FRAME, 1, "nothing to draw"),
        ([section([])], FRAME, 1, "nothing to draw"),
        ([section([ELL[:1]]), section([ELL * 0])], FRAME, 1, "nothing to draw"),
        ([section([ELL * np.nan])], FRAME, 1, "NaN"),
        (stack(), FRAME, 0, "scale"),
        (stack(), np.diag([-1, 1, 1, 1]), 1, "rigid"),
        (stack(), np.diag([2, 2, 2, 1]), 1, "rigid"),
    ],
)
def test_refusals(write, sections, frame, scale, cause):
    with pytest.raises(GeometryError, match=cause):
        write(sections, frame, scale)


def test_unknown_unit():
    with pytest.raises(GeometryError, match="thou"):
        to_dxf(stack(), FRAME, 1, "cubit")
