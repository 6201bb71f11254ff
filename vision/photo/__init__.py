"""Objects on a surface, found in a photograph with no neural model."""

from singleout.vision.photo.segment import survey

__all__ = ["survey"]
