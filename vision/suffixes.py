"""The endings of the names of picture files."""

PICTURE_SUFFIXES = frozenset(
    [
        *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".heic", ".heif"),
        *(".gif", ".bmp", ".tif", ".tiff", ".jp2", ".ppm", ".pgm", ".tga"),
    ]
)
