"""From text to an expression tree."""
