"""Running the small networks that ship beside this file. `fitting/screens` trains them."""

import numpy as np
from numpy.typing import NDArray

from singleout.vision.networks import session

Singles = NDArray[np.float32]


def run(name: str, batch: Singles) -> Singles:
    """The named network's output for a batch of pictures, channels first."""
    return np.asarray(session(__package__, name).run(None, {"pixels": batch})[0])


def classes(name: str) -> list[str]:
    """What each of the network's outputs stands for."""
    return str(session(__package__, name).get_modelmeta().custom_metadata_map["classes"]).split(",")
