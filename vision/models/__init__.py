"""Pretrained models, for any noun and any look. Importing this package does not load torch."""
