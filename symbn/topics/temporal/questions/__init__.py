"""Questions about the long run."""
