"""Independence in graphs and in distributions, and its proofs."""
