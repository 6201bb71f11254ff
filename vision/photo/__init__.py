"""Objects on a surface, found in a photograph with no pretrained model."""
