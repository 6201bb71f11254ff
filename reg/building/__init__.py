"""From the grammar's matches to expression trees: a function for each of its rules."""
