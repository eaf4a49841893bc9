"""`prove` and `verify`: from text to the prover and the kernel, and from them to records."""
