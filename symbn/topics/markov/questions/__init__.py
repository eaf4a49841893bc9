"""The questions about Markov networks, messages and junction trees."""
