"""What the Explain view shows: slices of recorded passes, one module to a figure or a chapter."""
