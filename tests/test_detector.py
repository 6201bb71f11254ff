"""The pretrained models, on scikit-image's sample photographs."""

import pickle

import numpy as np
import pytest
from skimage import data

import singleout
from singleout.vision.extras import has_extra

pytestmark = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")
