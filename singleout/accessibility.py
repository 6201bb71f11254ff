"""Whether an instruction that singles out an object does so for everyone."""

from singleout.scene.findings import Finding, color_vision, wcag

__all__ = ["Finding", "color_vision", "wcag"]
