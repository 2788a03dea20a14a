"""Slice a mesh: which cuts a mode, a gap and a bound call for, and where the parts go."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np

from .bodies import Bodies
from .cutting.assembly import submesh
from .cutting.bounded import Within, nodes_near, nodes_within
from .cutting.caps import Fill
from .cutting.cut import Cut, Rims
from .cutting.levels import ABOVE, BELOW, ON, Levels
from .errors import GeometryError
from .indices import gather, mask_of
from .mesh import Mesh
from .part import Elements, Part
from .plane import Plane
from .points import Floats, Ints, Mask, as_number
from .proximity import close_pairs

Mode: TypeAlias = Literal["SPLIT", "KEEP_ABOVE", "KEEP_BELOW", "CUT_ONLY"]


@dataclass(frozen=True, eq=False)
class Slice:
    """The two capped halves. Either may be empty."""

    above: Part
    below: Part
    open_rims: int


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a slice does to an object."""

    remainder: Part | None = None
    """What the object keeps; None if it stays as it is."""
    split_off: Part | None = None
    keeps_nothing: bool = False
    rims: Rims = field(default_factory=Rims)
    still_joined: bool = False
    """A bounded cut left its two sides joined somewhere else."""


def slice_mesh(mesh: Mesh, plane: Plane, *, fill: Fill | None = "NGONS", gap: float = 0.0) -> Slice:
    """Cut a mesh in two. `gap` takes out a kerf, half on each side; with no `fill` the halves stay open."""
    cuts = Slicer(mesh, plane, fill=fill, gap=gap).cuts()
    above, below = cuts[ABOVE].half(ABOVE, fill), cuts[BELOW].half(BELOW, fill)
    return Slice(above, below, _rims_of(cuts).left_open)


@dataclass(frozen=True, eq=False)
class Slicer:
    mesh: Mesh
    plane: Plane
    mode: Mode = "SPLIT"
    fill: Fill | None = "NGONS"
    gap: float = 0.0
    within: Within | None = None
    hidden: Elements | None = None
    old_caps: Mask | None = None
    """The faces that earlier slices added, so that the same slice made again finds nothing to do."""

    def __post_init__(self) -> None:
        if as_number(self.gap, "gap") < 0:
            raise GeometryError("The gap is negative; give a width of zero or more")
        if self.mode not in get_args(Mode):
            raise GeometryError(f"The mode must be one of {', '.join(get_args(Mode))}, not {self.mode!r}")
        if self.fill not in ("NGONS", "TRIANGLES", None):
            raise GeometryError(f"The fill must be 'NGONS', 'TRIANGLES' or None, not {self.fill!r}")

    def run(self) -> Outcome:
        if self.mode == "CUT_ONLY":
            return self._add_loops()
        return self._slice_whole() if self.within is None else self._slice_bounded(self.within)

    def cuts(self) -> dict[int, Cut]:
        """The cut that bounds each half: one and the same, unless there is a gap."""
        if not self.gap:
            return dict.fromkeys((BELOW, ABOVE), self._cut(ON))
        return {half: self._cut(half) for half in (BELOW, ABOVE)}

    @cached_property
    def _bodies(self) -> Bodies:
        return Bodies(self.mesh)

    @property
    def _home(self) -> int:
        return ABOVE if self.mode == "KEEP_ABOVE" else BELOW

    def _cut(self, half: int, earlier: Part | None = None) -> Cut:
        """The cut at this side of the kerf, through the mesh or through what an earlier cut left of it."""
        hidden = self.hidden or Elements.none_of(self.mesh)
        plane = self.plane.offset(half * self.gap / 2)
        if earlier is not None:
            return Cut(Levels.of(Bodies(earlier), plane), hidden.carried_to(earlier), self._home)
        old_rims = None if self.old_caps is None else self.mesh.corners[np.repeat(self.old_caps, self.mesh.sizes)]
        return Cut(Levels.of(self._bodies, plane, old_rims), hidden, self._home)

    def _slice_whole(self) -> Outcome:
        cuts, home = self.cuts(), self._home
        if self.mode == "SPLIT" and not cuts[BELOW].has(BELOW) and cuts[ABOVE].has(ABOVE):
            home = cuts[ABOVE].home = ABOVE
        if not cuts[home].has(-home):
            return Outcome()
        remainder = cuts[home].half(home, self.fill)
        splits = self.mode == "SPLIT" and home == BELOW and cuts[ABOVE].has(ABOVE)
        split_off = cuts[ABOVE].half(ABOVE, self.fill) if splits else None
        if split_off is not None and not self.gap and not (len(remainder.vertices) and len(split_off.vertices)):
            return Outcome()  # One half held only a film, which is dropped.
        return Outcome(remainder, split_off, not cuts[home].has(home), _rims_of(cuts))

    def _add_loops(self) -> Outcome:
        seeds = self._slabs(self.within)[0] if self.gap and self.within is not None else None
        part = None
        for half in (BELOW, ABOVE) if self.gap else (ON,):
            cut = self._cut(half, part)
            if self.within is None:
                nodes = cut.visible_nodes
            else:
                nodes = nodes_within(cut, self.within) if seeds is None else nodes_near(cut, seeds)
            if cut.adds_anything(nodes):
                part = cut.with_loop(nodes) if part is None else part.then(cut.with_loop(nodes))
        return Outcome(part)

    def _slice_bounded(self, within: Within) -> Outcome:
        if self.gap:
            return self._slice_bounded_kerf(*self._slabs(within))
        cut = self._cut(ON)
        nodes = nodes_within(cut, within)
        if not (nodes & cut.visible_nodes).any():
            return Outcome()
        part, marks = cut.severed(nodes, self.fill, [ABOVE, BELOW])
        return self._share_out(part, marks, np.zeros(len(marks), bool), _rims_of({ABOVE: cut, BELOW: cut}))

    def _slice_bounded_kerf(self, seeds: Floats, cavities: Floats) -> Outcome:
        if not len(seeds):
            return Outcome()
        lower = self._cut(BELOW)
        first, lower_marks = lower.severed(nodes_near(lower, seeds), self.fill, [BELOW])
        upper = self._cut(ABOVE, first)
        second, marks = upper.severed(nodes_near(upper, seeds), self.fill, [ABOVE])
        lower_marks = np.where(marks == ON, second.vertex_origin.carry(lower_marks), ON)
        in_kerf = (lower_marks == ABOVE) | (marks == BELOW)
        in_kerf[close_pairs(second.vertices, cavities, upper.levels.tolerance)[0]] = True
        marks = np.where(in_kerf, ON, marks + lower_marks)
        return self._share_out(first.then(second), marks, in_kerf, _rims_of({ABOVE: upper, BELOW: lower}))

    def _slabs(self, within: Within) -> tuple[Floats, Floats]:
        """The vertices of those slabs of the kerf that the chosen loops run round, and of the cavities in them."""
        middle = self._cut(ON)
        chosen = middle.band.points[nodes_within(middle, within)]
        everything = replace(self, hidden=None)
        slab = everything._cut(ABOVE, everything._cut(BELOW).half(ABOVE, "NGONS"))
        kerf = Cut(Levels.of(Bodies(part := slab.half(BELOW, "NGONS")), self.plane), Elements.none_of(part))
        looped = kerf.with_loop(kerf.visible_nodes)
        bodies = Bodies(looped)
        touched, _ = close_pairs(looped.vertices, chosen, 2 * middle.levels.tolerance)
        body = bodies.of_vertex
        return looped.vertices[np.isin(body, body[touched])], looped.vertices[np.isin(bodies.host[body], body[touched])]

    def _share_out(self, part: Part, marks: Ints, in_kerf: Mask, rims: Rims) -> Outcome:
        """Give each body that a bounded cut freed to its side. The others stay at home."""
        hidden = (self.hidden or Elements.none_of(self.mesh)).carried_to(part)
        visible = submesh(part, ~hidden.faces, np.ones(len(marks), bool), ~hidden.edges) if self.hidden else part
        bodies = Bodies(visible, labels=marks + 1 + 3 * in_kerf)
        above, below, kerf = (mask_of(bodies.of_vertex[at], bodies.count) for at in (marks > 0, marks < 0, in_kerf))
        side = above.astype(np.int8) - below
        if (is_uncut := ~above & ~below).any() and (bodies.host >= 0).any():
            # Cavities, and the islands in them, go with the piece that is round them.
            inner, outer = bodies.enclosures
            rides = is_uncut[inner] & ~is_uncut[outer]
            side[inner[rides]] = side[outer[rides]]
        leaves, is_waste = (side == -self._home)[bodies.of_vertex], (kerf & is_uncut)[bodies.of_vertex]

        def piece_of(vertices: Mask, *, at_home: bool) -> Part:
            faces = np.where(hidden.faces, at_home, gather(vertices, part.corners[part.starts[:-1]]))
            edges = None if part.edges is None else np.where(hidden.edges, at_home, gather(vertices, part.edges[:, 0]))
            loose = mask_of(part.loose_vertices, len(vertices)) & np.where(hidden.vertices, at_home, vertices)
            return part.then(submesh(part, faces, loose, edges))

        remainder = piece_of(~leaves & ~is_waste, at_home=True)
        split_off = piece_of(leaves, at_home=False) if self.mode == "SPLIT" and leaves.any() else None
        if split_off is not None and not len(remainder.vertices):
            remainder, split_off = split_off, None
        return Outcome(remainder, split_off, not len(remainder.vertices), rims, bool((above & below).any()))


def _rims_of(cuts: dict[int, Cut]) -> Rims:
    """The two halves of one cut share their rims, which count once."""
    above, below = cuts[ABOVE].rims[ABOVE], cuts[BELOW].rims[BELOW]
    return Rims(
        max(above.capped, below.capped), max(above.bridged, below.bridged), max(above.left_open, below.left_open)
    )
