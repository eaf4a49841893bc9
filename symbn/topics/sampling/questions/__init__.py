"""The exact questions about sampling."""
