"""What users would write instead. Both only find and measure; neither reads a phrase."""

import cv2
import numpy as np
from skimage import color, filters, measure


def opencv(image):
    """Blur, threshold against the corner's colour, and measure each contour."""
    away = cv2.cvtColor(cv2.absdiff(image, (*image[0, 0].tolist(), 0)), cv2.COLOR_RGB2GRAY)
    _, mask = cv2.threshold(cv2.GaussianBlur(away, (3, 3), 0), 0, 255, cv2.THRESH_OTSU)
    found = []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        window = np.s_[y : y + height, x : x + width]
        rgb = np.float32([[cv2.mean(image[window], mask[window])[:3]]]) / 255
        corners = cv2.approxPolyDP(contour, 0.03 * cv2.arcLength(contour, True), True)
        found.append((cv2.moments(contour), cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV), len(corners)))
    return found


def regionprops(image):
    away = np.abs(image.astype(np.int16) - image[0, 0]).max(axis=2)
    labels = measure.label(away > filters.threshold_otsu(away))
    properties = ["bbox", "area", "centroid", "perimeter", "intensity_mean"]
    return measure.regionprops_table(labels, color.rgb2hsv(image), properties=properties)
