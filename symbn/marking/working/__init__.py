"""Marks a person's working: every claim that `language.prose` finds in it."""
