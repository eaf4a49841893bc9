"""The questions whose answers are normal distributions, matrices and independences."""
