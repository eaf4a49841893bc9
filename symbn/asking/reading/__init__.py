"""Answers as people write them. What could mean two things is refused, not guessed."""
