"""`draw`: what a picture of a model or of an answer shows."""
