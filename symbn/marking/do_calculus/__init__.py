"""A derivation in the do-calculus, marked line by line."""
