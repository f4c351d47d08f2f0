"""Tasks and mixtures: what a model is taught, and in which proportions."""
