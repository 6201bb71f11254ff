"""Video: where frames come from, and what stays the same from one frame to the next."""
