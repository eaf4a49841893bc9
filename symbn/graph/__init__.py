"""What a graph says by itself, whatever the numbers."""
