"""Sections as a DXF drawing at true size, in the AutoCAD 2000 format: the oldest that states its unit."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeAlias

from numpy.typing import ArrayLike

from ..errors import GeometryError
from ..section import Section
from .drawing import Drawing, format_points

INSUNITS = {"um": 13, "mm": 4, "cm": 5, "m": 6, "km": 7, "thou": 9, "in": 1, "ft": 2, "mi": 3}
_IMPERIAL = {"thou", "in", "ft", "mi"}
_LONGEST_TEXT = 255

# Every object has a handle. These are referred to from elsewhere; the others are counted out from _FIRST_HANDLE.
_MODEL_SPACE, _PAPER_SPACE, _ROOT, _GROUPS, _PLOT_STYLES, _NORMAL_PLOT_STYLE = "ABCDEF"
_FIRST_HANDLE = 0x10

_Tag: TypeAlias = tuple[int, object]


def to_dxf(sections: Sequence[Section], frame: ArrayLike, scale: float, unit: str, title: str = "") -> str:
    """Draw sections in the XY of a rigid 4x4 `frame`, with a layer for each offset and a polyline for each loop.

    `scale` takes lengths to `unit`, which is a key of `INSUNITS`. The text is ASCII.
    """
    if unit not in INSUNITS:
        raise GeometryError(f"The unit must be one of {', '.join(INSUNITS)}, not {unit!r}")
    drawing = Drawing.of(sections, frame, scale)
    names = drawing.layer_names(unit)
    handles = (f"{number:X}" for number in count(_FIRST_HANDLE))
    body = [
        _section("CLASSES", *_classes()),
        _section("TABLES", *_tables(drawing, names, handles)),
        _section("BLOCKS", *_blocks(handles)),
        _section("ENTITIES", *_polylines(drawing, names, handles)),
        _section("OBJECTS", *_objects()),
    ]
    header = _section("HEADER", *_header(drawing, unit, title, free_handle=next(handles)))
    return "".join([header, *body, _tags((0, "EOF"))])


def _tags(*tags: _Tag) -> str:
    return "".join(f"{code:3}\n{value}\n" for code, value in tags)


def _point(code: int, *coordinates: float) -> list[_Tag]:
    return [(code + 10 * axis, float(value)) for axis, value in enumerate(coordinates)]


def _section(name: str, *parts: str) -> str:
    return "".join([_tags((0, "SECTION"), (2, name)), *parts, _tags((0, "ENDSEC"))])


def _as_text(text: str) -> str:
    """One line of ASCII, with UTF-16 escapes for all else and for the characters that begin DXF's own escapes."""
    line = ""
    for character in text:
        if character < " " or character == "\x7f" or "\ud800" <= character <= "\udfff":
            written = " "
        elif character.isascii() and character not in "\\^%":
            written = character
        else:
            written = "".join(f"\\U+{code}" for code in character.encode("utf-16-be").hex(" ", 2).upper().split())
        if len(line) + len(written) > _LONGEST_TEXT:
            break
        line += written
    return line


def _header(drawing: Drawing, unit: str, title: str, free_handle: str) -> Iterator[str]:
    elevations = [layer.elevation for layer in drawing.layers if layer.shapes]
    yield _tags((9, "$ACADVER"), (1, "AC1015"))
    yield _tags((9, "$DWGCODEPAGE"), (3, "ANSI_1252"))
    yield _tags((9, "$EXTMIN"), *_point(10, *drawing.box[0], min(elevations)))
    yield _tags((9, "$EXTMAX"), *_point(10, *drawing.box[1], max(elevations)))
    yield _tags((9, "$HANDSEED"), (5, free_handle))
    yield _tags((9, "$MEASUREMENT"), (70, int(unit not in _IMPERIAL)))
    yield _tags((9, "$INSUNITS"), (70, INSUNITS[unit]))
    yield _tags((9, "$PROJECTNAME"), (1, _as_text(title)))


def _classes() -> Iterator[str]:
    """The kinds of object that hold the plot style, which every layer must have."""
    for kind, name in ("ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault"), ("ACDBPLACEHOLDER", "AcDbPlaceHolder"):
        yield _tags((0, "CLASS"), (1, kind), (2, name), (3, "ObjectDBX Classes"), (90, 0), (280, 0), (281, 0))


def _tables(drawing: Drawing, names: list[str], handles: Iterator[str]) -> Iterator[str]:
    """All nine tables, with the entries that AutoCAD will not open a file without."""
    view = [*_point(10, 0, 0), *_point(11, 1, 1), *_point(12, *drawing.box.mean(0))]
    view += [(40, 1.1 * drawing.size), (41, 1.0)]
    solid: list[_Tag] = [(3, ""), (72, 65), (73, 0), (40, 0.0)]
    pen: list[_Tag] = [(62, 7), (6, "Continuous"), (370, -3), (390, _NORMAL_PLOT_STYLE)]
    font: list[_Tag] = [(40, 0.0), (41, 1.0), (50, 0.0), (71, 0), (42, 2.5), (3, "txt"), (4, "")]
    tables: list[tuple[str, str, list[str], list[_Tag]]] = [
        ("VPORT", "Viewport", ["*Active"], view),
        ("LTYPE", "Linetype", ["ByBlock", "ByLayer", "Continuous"], solid),
        ("LAYER", "Layer", ["0", *names], pen),
        ("STYLE", "TextStyle", ["Standard"], font),
        ("VIEW", "View", [], []),
        ("UCS", "UCS", [], []),
        ("APPID", "RegApp", ["ACAD"], []),
        ("DIMSTYLE", "DimStyle", ["Standard"], []),
        ("BLOCK_RECORD", "Block", ["*Model_Space", "*Paper_Space"], []),
    ]
    for kind, subclass, entries, tags in tables:
        table = next(handles)
        yield _tags((0, "TABLE"), (2, kind), (5, table), (330, 0), (100, "AcDbSymbolTable"), (70, len(entries)))
        if kind == "DIMSTYLE":
            yield _tags((100, "AcDbDimStyleTable"))
        own_handles = [_MODEL_SPACE, _PAPER_SPACE] if kind == "BLOCK_RECORD" else handles
        for name, handle in zip(entries, own_handles, strict=False):
            yield _tags((0, kind), (105 if kind == "DIMSTYLE" else 5, handle), (330, table))
            yield _tags((100, "AcDbSymbolTableRecord"), (100, f"AcDb{subclass}TableRecord"), (2, name))
            if kind != "BLOCK_RECORD":
                yield _tags((70, 0), *tags)
        yield _tags((0, "ENDTAB"))


def _entity(kind: str, handle: str, owner: str, layer: str, subclass: str) -> str:
    return _tags((0, kind), (5, handle), (330, owner), (100, "AcDbEntity"), (8, layer), (100, subclass))


def _blocks(handles: Iterator[str]) -> Iterator[str]:
    for name, record in ("*Model_Space", _MODEL_SPACE), ("*Paper_Space", _PAPER_SPACE):
        yield _entity("BLOCK", next(handles), record, "0", "AcDbBlockBegin")
        yield _tags((2, name), (70, 0), *_point(10, 0, 0, 0), (3, name), (1, ""))
        yield _entity("ENDBLK", next(handles), record, "0", "AcDbBlockEnd")


def _polylines(drawing: Drawing, names: list[str], handles: Iterator[str]) -> Iterator[str]:
    number = drawing.number_format(12)
    vertex = _tags((10, number), (20, number))
    for layer, name in zip(drawing.layers, names, strict=True):
        start = _entity("LWPOLYLINE", "%s", _MODEL_SPACE, name, "AcDbPolyline")
        start += _tags((90, "%d"), (70, "%d"), (38, float(layer.elevation)))
        for shape in layer.shapes:
            for points, closed in shape:
                yield start % (next(handles), len(points), closed)
                yield format_points(vertex, points)


def _objects() -> Iterator[str]:
    dictionary = (100, "AcDbDictionary"), (281, 1)
    yield _tags((0, "DICTIONARY"), (5, _ROOT), (330, 0), *dictionary)
    yield _tags((3, "ACAD_GROUP"), (350, _GROUPS), (3, "ACAD_PLOTSTYLENAME"), (350, _PLOT_STYLES))
    yield _tags((0, "DICTIONARY"), (5, _GROUPS), (330, _ROOT), *dictionary)
    yield _tags((0, "ACDBDICTIONARYWDFLT"), (5, _PLOT_STYLES), (330, _ROOT), *dictionary)
    yield _tags((3, "Normal"), (350, _NORMAL_PLOT_STYLE), (100, "AcDbDictionaryWithDefault"), (340, _NORMAL_PLOT_STYLE))
    yield _tags((0, "ACDBPLACEHOLDER"), (5, _NORMAL_PLOT_STYLE), (330, _PLOT_STYLES))
