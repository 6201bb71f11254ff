"""Colours as they look with a colour-vision deficiency."""

import numpy as np
from numpy.typing import ArrayLike

from singleout.vision.region import Floats

_FILTERS = {"protanopia": "protan", "deuteranopia": "deutan", "tritanopia": "tritan"}
DEFICIENCIES = tuple(_FILTERS)


def simulate(rgb: ArrayLike, deficiency: str) -> Floats:
    """N x 3 sRGB colours, from 0 to 255, as a dichromat sees them.

    The models are coloraide's: Vienot, Brettel and Mollon's for protanopia and deuteranopia, and
    Brettel, Vienot and Mollon's for tritanopia.

    >>> simulate([[255, 0, 0]], "deuteranopia").round()
    array([[147., 147.,   0.]])
    """
    if deficiency not in _FILTERS:
        raise ValueError(f"cvd must be one of {', '.join(DEFICIENCIES)}, got {deficiency!r}")
    from coloraide import Color

    colors, inverse = np.unique(np.reshape(rgb, (-1, 3)) / 255, axis=0, return_inverse=True)
    seen = [Color("srgb", color).filter(_FILTERS[deficiency], out_space="srgb") for color in colors]
    channels: Floats = np.reshape([color.coords() for color in seen], (-1, 3))
    return 255 * channels.clip(0, 1)[inverse]
