"""Triples, their spelling for a model, and the way back."""
