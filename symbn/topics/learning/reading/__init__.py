"""From files, rows and frames to data, and from typed options to settings."""
