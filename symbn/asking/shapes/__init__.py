"""The shapes of answers. A shape reads, compares, prints and exports itself, for all topics."""
