"""From an expression tree to each object's degree."""
