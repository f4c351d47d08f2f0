"""Learning from a graph and documents that nobody has paired."""
