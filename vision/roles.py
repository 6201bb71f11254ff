"""What an object on a screen can be. Kept apart, so that naming them loads no screen code."""

ROLES = ("button", "field", "icon", "card", "text", "letter", "digit", "shape")
