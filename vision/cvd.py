"""Colours as they look with a colour-vision deficiency."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from singleout.vision.region import Floats

_FILTERS = {"protanopia": "protan", "deuteranopia": "deutan", "tritanopia": "tritan"}
DEFICIENCIES = tuple(_FILTERS)

# In CIEDE2000. Colours this close can be told apart side by side, but not named apart.
NAMEABLE = 11.0
# Lightness counts for half, since a green may be lighter or darker than a red.
LIGHTNESS_TOLERANCE = 2
# Colours that keep more of their difference than this are as distinct as they are for anyone.
KEPT = 0.6


def check_deficiency(deficiency: str) -> None:
    if deficiency not in _FILTERS:
        raise ValueError(f"cvd must be one of {', '.join(DEFICIENCIES)}, got {deficiency!r}")


def simulate(rgb: ArrayLike, deficiency: str) -> Floats:
    """N x 3 sRGB colours, from 0 to 255, as a dichromat sees them.

    The models are coloraide's: Vienot, Brettel and Mollon's for protanopia and deuteranopia, and
    Brettel, Vienot and Mollon's for tritanopia.

    >>> simulate([[255, 0, 0]], "deuteranopia").round()
    array([[147., 147.,   0.]])
    """
    check_deficiency(deficiency)
    from coloraide import Color

    colors, inverse = np.unique(np.reshape(rgb, (-1, 3)) / 255, axis=0, return_inverse=True)
    seen = [Color("srgb", color).filter(_FILTERS[deficiency], out_space="srgb") for color in colors]
    channels: Floats = np.reshape([color.coords() for color in seen], (-1, 3))
    return np.asarray(255 * channels.clip(0, 1)[inverse])


def confusable(rgb: Floats, index: int, deficiency: str) -> NDArray[np.bool_]:
    """Which of N x 3 sRGB colours the deficiency makes look like the one at `index`.

    >>> confusable(np.array([[200, 70, 50], [80, 140, 45], [0, 0, 255]]), 0, "deuteranopia")
    array([ True,  True, False])
    """
    from skimage.color import deltaE_ciede2000, rgb2lab

    def differences(colors: Floats) -> Floats:
        lab = rgb2lab(colors / 255)
        return np.asarray(deltaE_ciede2000(lab[[index]], lab, kL=LIGHTNESS_TOLERANCE))

    return differences(simulate(rgb, deficiency)) <= np.minimum(NAMEABLE, KEPT * differences(rgb))
