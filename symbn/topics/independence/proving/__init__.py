"""`prove` and `verify`: from text to the prover and the kernel, and back to results."""
