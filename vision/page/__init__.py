"""A live page or app as its own finder: what it says is on the screen."""
