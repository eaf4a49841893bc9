"""Known mistakes. Each is a function that says what a question becomes when it is made."""
