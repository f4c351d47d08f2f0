"""Learning the link ranker from a run's training graph."""
