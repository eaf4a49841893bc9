"""Independence in a joint or a network, and what follows from being able to decide it."""
