"""The entry points, the scene that they make, and its answers."""
