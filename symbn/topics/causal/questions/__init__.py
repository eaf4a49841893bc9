"""The questions about causes."""
