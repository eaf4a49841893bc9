"""The questions of this topic. Each module lists its own in `KINDS`."""
