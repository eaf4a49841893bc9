"""Writing questions and values out. Nothing here knows any probability theory."""
