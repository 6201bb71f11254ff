"""An outline as radius against angle, once position, size, stretch and shear are taken out.

Whitening by the covariance turns every triangle into an equilateral one, every parallelogram into
a square and every ellipse into a circle, so few templates are needed and only rotation is left.
"""

from functools import cache

import numpy as np

from singleout.vision.region import Floats
from singleout.vision.shapes.silhouettes import Moments, Outlines, Singles

PIXEL_VARIANCE = 1 / 12
# Radians put between outlines, so that one call interpolates them all and none affects the next.
_APART = 2.0**20


def signatures(outlines: Outlines, moments: Moments, angles: int) -> Singles:
    """N x `angles` radii, from -pi on, each row of unit length."""
    xx, xy, yy = moments.covariance.T
    root = np.sqrt(np.abs(xx * yy - xy * xy)) + PIXEL_VARIANCE
    # The inverse square root of a 2 x 2 matrix is, but for scale, its adjugate plus root(det).
    each = np.array([*moments.centroid_xy.T, yy + root, xy, xx + root], np.float32)
    each[2:] /= root**1.5  # to radii near 1, whatever the size
    x0, y0, a, b, c = each.repeat(outlines.counts, axis=1)
    x, y = outlines.x - x0, outlines.y - y0
    u, v = a * x - b * y, c * y - b * x
    offsets = np.arange(0, len(xx) * _APART, _APART)
    turn = np.arctan2(v, u) + offsets.repeat(outlines.counts)
    order = turn.argsort(kind="stable")  # quick, as it is in long runs already
    wanted = offsets[:, None] + _turns(angles)
    lengths = np.sqrt(u * u + v * v).take(order)
    radii: Singles = np.interp(wanted, turn.take(order), lengths).astype(np.float32)
    radii /= np.sqrt(np.vecdot(radii, radii) + 1e-18)[:, None]
    return radii


@cache
def _turns(angles: int) -> Floats:
    return np.linspace(-np.pi, np.pi, angles, endpoint=False)
