"""The `symbn` command."""
