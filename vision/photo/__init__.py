"""Objects on a surface, found in a photograph with no neural model."""
