"""`samplers` draws, `tallies` estimates, and `zeros` and `starts` find what zeros rule out."""
