"""Compare singleout's listener and speakers with the people in a corpus."""
