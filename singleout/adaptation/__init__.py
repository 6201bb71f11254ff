"""Adapt a vocabulary to what the people in a corpus said and chose."""
