"""Objects on a surface, found in a photograph with no neural model."""

from singleout.vision.photo.segment import find_objects

__all__ = ["find_objects"]
