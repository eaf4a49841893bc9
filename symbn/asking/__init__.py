"""The one path from a question to its answer, and the list of topics."""
