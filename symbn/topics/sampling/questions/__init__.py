"""The exact questions about sampling. Replay checks their working by `definitions`."""
