"""`samplers` draws, `tallies` estimates, and `zeros` finds what zeros in the tables rule out."""
