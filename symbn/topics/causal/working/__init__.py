"""The working of the questions about causes."""
