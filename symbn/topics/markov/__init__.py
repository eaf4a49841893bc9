"""Markov networks, messages on factor graphs, and junction trees."""
