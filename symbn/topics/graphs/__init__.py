"""The vocabulary of graphs, equivalence classes, and the PC algorithm."""
