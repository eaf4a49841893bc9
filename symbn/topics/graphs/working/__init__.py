"""The working for the questions about graphs, as facts that replay checks."""
