"""The questions about the terms of a graph and about its class."""
