"""The trusted part of the prover. It imports the standard library and itself, and never searches.

`derivations.check_proof` accepts a proof or raises `Rejected`. A line of a proof is a premise, an
instance of one of the five `axioms`, a `shannon` certificate, or an instance of a `cited` rule.
`tables.check_counterexample` does the same for a table that is said to refute an implication.
`do_calculus.check_derivation` does it for equations between `formulas` with `do`.
"""
