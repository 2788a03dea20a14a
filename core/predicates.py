"""The exact side of a line that a 2-D point is on.

A float filter settles nearly every case, and error-free sums and products settle the rest, still in bulk. The method
is from Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997).
"""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .errors import GeometryError
from .points import CHUNK, Floats, Mask, as_points


def orientation(a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Any:
    """1 where `a`, `b`, `c` run counter-clockwise, -1 where clockwise and 0 where they are exactly in line.

    Each argument is one point or an `(n, 2)` array. The result is an int, or one for each row.
    """
    given = [as_points(each, width=2) for each in (a, b, c)]
    if len({len(each) for each in given if each.ndim == 2}) > 1:
        raise GeometryError("The arrays of points must have the same length")
    rows = np.broadcast_arrays(*np.atleast_2d(*given))
    signs = np.empty(len(rows[0]), np.int8)
    # The exact stage holds some thirty temporaries.
    for start in range(0, len(signs), step := CHUNK // 4):
        x, y = (np.array([each[start : start + step, axis] for each in rows], np.float64) for axis in (0, 1))
        signs[start : start + step] = _filtered_signs(x, y)
    return signs if any(each.ndim == 2 for each in given) else int(signs[0])


def rounding_bound(magnitude: Any) -> Any:
    """The most that `p * q - r * s` is off by, for rounded differences with `|p * q| + |r * s| <= magnitude`."""
    return magnitude * 2.0**-51 + 2.0**-1022  # The second term covers underflow.


def _filtered_signs(x: Floats, y: Floats) -> Floats:
    """Here and below, `x` and `y` are `(3, n)`: one row for each of the three points."""
    with np.errstate(all="ignore"):  # An overflow fails the comparison, and so goes to the exact stage.
        left, right = (x[1] - x[0]) * (y[2] - y[0]), (y[1] - y[0]) * (x[2] - x[0])
        area = left - right
        signs: Floats = np.sign(area)
        doubtful = np.flatnonzero(~(np.abs(area) > rounding_bound(np.abs(left) + np.abs(right))))
        if len(doubtful):
            signs[doubtful] = _exact_signs(x.take(doubtful, 1), y.take(doubtful, 1))
    return signs


def _exact_signs(x: Floats, y: Floats) -> Floats:
    (u, u_is_safe), (v, v_is_safe) = _rescale(x), _rescale(y)
    terms = [
        *_product_terms(_two_sum(u[1], -u[0]), _two_sum(v[2], -v[0])),
        *_product_terms(_two_sum(v[0], -v[1]), _two_sum(u[2], -u[0])),
    ]
    signs, settled = _sign_of_sum(terms or [np.zeros(x.shape[1])])
    for row in np.flatnonzero(~(settled & u_is_safe & v_is_safe)):
        ax, bx, cx, ay, by, cy = map(Fraction, x[:, row].tolist() + y[:, row].tolist())
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        signs[row] = (area > 0) - (area < 0)
    return signs


def _rescale(values: Floats) -> tuple[Floats, Mask]:
    """Bring each column below 1 by a power of two, and say where no product of its parts can then underflow."""
    scaled = np.ldexp(values, -np.frexp(np.abs(values).max(0))[1])
    return scaled, np.logical_and.reduce((np.abs(scaled) > 2.0**-450) | (values == 0))


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded sum, and exactly what rounding took from it."""
    total = a + b
    part_of_b = total - a
    return total, (a - (total - part_of_b)) + (b - part_of_b)


def _halves(values: Floats) -> tuple[Floats, Floats]:
    """Two parts of at most 26 bits, whose products need no rounding."""
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _product_terms(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> list[Floats]:
    """Terms that add up to exactly the product of two sums."""
    terms: list[Floats] = []
    for a, b in product(*([part for part in parts if part.any()] for parts in (first, second))):
        rounded, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
        terms += [rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low]
    return terms


def _sign_of_sum(terms: list[Floats]) -> tuple[Floats, Mask]:
    """Sweep the sum into the last term until that outweighs the others. Also says where it came to do so."""
    for _ in range(16):
        total, errors = terms[0], []
        for term in terms[1:]:
            total, error = _two_sum(total, term)
            if error.any():
                errors.append(error)
        settled = np.abs(total) >= 2 * sum(np.abs(error) for error in errors)
        if settled.all():
            break
        terms = [*errors, total]
    return np.sign(total), settled
