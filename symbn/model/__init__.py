"""Variables, events, tables and models: immutable, and valid once built."""
