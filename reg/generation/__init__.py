"""From a target to an expression tree, and from a tree to English."""
