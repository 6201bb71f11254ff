"""From pixels to measurements. Knows no phrases."""
