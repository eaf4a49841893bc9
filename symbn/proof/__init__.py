"""Proofs of independence and counterexamples. Search finds them, and only `kernel` is trusted."""
